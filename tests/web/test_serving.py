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

import psutil
import pytest
from click.testing import CliRunner

from minisearch.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

PAGES = ("", "search?q=otter", "page?id=0", "map?q=otter", "api/suggest?q=ot", "api/health")


@contextlib.contextmanager
def running(*arguments, **environment):
    process = subprocess.Popen(
        [sys.executable, "-m", "minisearch", *map(str, arguments), "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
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


def footprint(worker):
    generations = {re.search(r"generation-\d+|$", each.path)[0] for each in worker.memory_maps()} - {""}
    return len(generations), worker.num_fds(), worker.num_threads(), worker.memory_info().rss


@pytest.mark.skipif(sys.platform != "linux", reason="reads a process's memory maps")
def test_twenty_rebuilds_under_load_drop_no_request_and_leave_nothing_behind(publish):
    rebuilt = threading.Event()

    def total(address):
        return json.loads(fetch(f"{address}api/search?q=otter"))["total"]

    def keep_asking(address):
        totals = [total(address)]
        while not rebuilt.is_set():
            totals.append(total(address))
        return totals

    with running("serve", "--index", publish("otter")) as (process, address), ThreadPoolExecutor() as pool:
        loads, footprints = [pool.submit(keep_asking, address) for _ in range(2)], []
        try:
            for count in range(2, 22):
                publish(*["otter"] * count)
                assert total(address) == count
                for page in PAGES:
                    fetch(address + page)
                (worker,) = workers_of(process)
                footprints.append(footprint(worker))
        finally:
            rebuilt.set()
        for load in loads:
            assert load.result() == sorted(load.result())
        assert os.getpgid(worker.pid) != process.pid  # so that it is signalled only once
        os.killpg(process.pid, signal.SIGINT)
        assert_all_gone(process, [worker])
    assert process.returncode == 0
    generations, descriptors, threads, memory = zip(*footprints[2:], strict=True)
    assert set(generations) == {1}
    assert max(descriptors) <= descriptors[0] + 4  # connections come and go
    assert max(threads) <= threads[0] + 1
    assert memory[-1] < memory[0] + (4 << 20)


def workers_of(process):
    return [each for each in psutil.Process(process.pid).children() if "spawn_main" in str(each.cmdline())]


def assert_all_gone(process, workers):
    """The pipe closes only when the workers too have gone."""
    try:
        assert "Traceback" not in process.communicate(timeout=20)[0]
    finally:
        for worker in workers:
            with contextlib.suppress(psutil.NoSuchProcess):
                worker.kill()


def test_every_worker_follows_a_rebuild_and_none_outlives_a_killed_server(publish):
    with running("serve", "--index", publish("otter"), "--workers", 2) as (process, address):
        publish("otter", "sea otter")
        assert [json.loads(fetch(f"{address}api/search?q=otter"))["total"] for _ in range(4)] == [2] * 4
        first, second = workers_of(process)
        process.kill()
        assert_all_gone(process, [first, second])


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
