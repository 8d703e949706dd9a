"""`serve` and `demo` as real processes."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from minisearch.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@contextlib.contextmanager
def running(*arguments, **environment):
    process = subprocess.Popen(
        [sys.executable, "-m", "minisearch", *map(str, arguments), "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
    )
    with process:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/", said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            yield process, address[0]
        finally:
            process.terminate()


def fetch(address):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=60) as response:
        return response.read().decode()


def test_the_demo_opens_on_tfidf_logs_no_query_and_cleans_up(tmp_path):
    with running("demo", TMPDIR=str(tmp_path)) as (process, address):
        opening = fetch(address)
        assert re.search(r'value="tfidf"[^>]* checked', opening)
        assert ">LeBron</a>" in opening and ">勒布朗</a>" in opening
        best = json.loads(fetch(f"{address}api/search?q=LeBron"))["hits"][0]
        assert list(tmp_path.glob("minisearch-*"))
        process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=60)[0] == ""
    assert process.returncode == 0
    assert not list(tmp_path.glob("minisearch-*"))
    assert best["title"] == "LeBron James"


def test_workers_follow_rebuilds_without_dropping_a_request(publish):
    rebuilt = threading.Event()

    def total(address):
        return json.loads(fetch(f"{address}api/search?q=otter"))["total"]

    def keep_asking(address):
        totals = [total(address)]
        while not rebuilt.is_set():
            totals.append(total(address))
        return totals

    with (
        running("serve", "--index", publish("otter"), "--workers", 2) as (_, address),
        ThreadPoolExecutor() as pool,
    ):
        totals = pool.submit(keep_asking, address)
        try:
            for count in (2, 3):
                publish(*["otter"] * count)
                assert [total(address) for _ in range(4)] == [count] * 4
        finally:
            rebuilt.set()
        assert totals.result() == sorted(totals.result())


def test_a_busy_port_gets_one_line(web_index):
    # Shareable, as another minisearch's port would be.
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", "--index", str(web_index), "--port", str(port)])
    assert result.exit_code == 1
    assert re.fullmatch(rf"Error: Cannot listen on 127.0.0.1:{port}: .*in use.*--port\.\n", result.output)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "no index"),
        (["nowhere"], "nowhere"),
        (["--base-url", "https://docs.example/"], "SOURCE"),
        (["nowhere", "--allow-origin", "docs.example"], "origin"),
        (["nowhere", "--public-url", "/find"], "public URL"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["serve", "--port", "0", *arguments])
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert complaint in result.output
