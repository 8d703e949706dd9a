"""Builds on a real Dask scheduler with worker processes, all on loopback."""

import json
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

import minisearch
from minisearch.cli import main
from minisearch.errors import MinisearchError
from minisearch.index import reading
from minisearch.index.generations import read_manifest
from tests.sites import page, write_records, write_site
from tests.sources.test_archives import http, record

distributed = pytest.importorskip("distributed")

from minisearch.index import cluster as cluster_module  # noqa: E402

# It cannot open the tests' files, as if it were on another machine.
WORKER = """
import asyncio, sys
from distributed import Worker

def refuse(event, arguments):
    if event == "open" and "out-of-reach" in str(arguments[0]):
        raise FileNotFoundError(arguments[0])

async def work():
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Worker(sys.argv[1], nthreads=1, **local) as worker:
        await worker.finished()

sys.addaudithook(refuse)
asyncio.run(work())
"""


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    scheduling = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs=scheduling, **options) as local:
        command = [sys.executable, "-c", WORKER, local.scheduler_address]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(local, set_as_default=False) as client:
                client.wait_for_workers(2, 60)
            yield local.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def home(tmp_path):
    (tmp_path / "out-of-reach").mkdir()
    return tmp_path / "out-of-reach"


@pytest.fixture
def sources(home, monkeypatch):
    monkeypatch.setattr(reading, "_BATCH_BYTES", 500)
    pages = {
        f"p{at}.html": page(
            f"Quay {at}", f'cranes 港口 berth{at} <a href="p{at * 7 % 40}.html">ferry {at}</a>'
        )
        for at in range(40)
    }
    (home / "old.warc").write_bytes(record("response", "otter.html", http()))
    records = write_records(home / "faq.jsonl", [{"_id": "tides", "text": "Twice a day"}])
    return [write_site(home / "site", pages), home / "old.warc", records]


def files(index):
    return {name: file for name, file in read_manifest(index).files.items() if "report" not in name}


def test_a_cluster_gives_the_files_of_a_local_build_and_of_an_update(cluster, sources, home):
    arguments = ["index", *map(str, sources), "--index", str(home / "far"), "--cluster", cluster[0], "--json"]
    for parsed in (42, 2):
        outcome = CliRunner().invoke(main, arguments)
        assert json.loads(outcome.stdout)["parsed"] == parsed
        minisearch.build_index(sources, home / "near", jobs=1)
        assert files(home / "far") == files(home / "near")
        write_site(sources[0], {"p3.html": page("Edited", "lighthouse")})


def test_a_faulty_record_gets_its_usual_message(cluster, home):
    (home / "bad.jsonl").write_text("{oops\n")
    with pytest.raises(MinisearchError, match="line 1"):
        minisearch.build_index(home / "bad.jsonl", home / "index", cluster=cluster[0])


def test_workers_with_other_code_are_refused(cluster, sources, home, monkeypatch):
    monkeypatch.setattr(cluster_module, "recipe", lambda: "of another release")
    with pytest.raises(MinisearchError, match="same release"):
        minisearch.build_index(sources, home / "index", cluster=cluster[0])
    assert not (home / "index").exists()


def test_a_worker_that_is_killed_in_mid_build_costs_nothing(cluster, sources, home):
    address, workers = cluster

    def kill_one(stage, done, total):
        if done and workers[0].poll() is None:
            assert stage == "Reading" and done < 20
            workers[0].kill()
            workers[0].wait()

    minisearch.build_index(sources, home / "far", cluster=address, progress=kill_one)
    minisearch.build_index(sources, home / "near", jobs=1)
    assert workers[0].returncode
    assert files(home / "far") == files(home / "near")


def test_a_scheduler_that_is_not_there_is_named(sources, home, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(MinisearchError, match=f"Cannot reach a Dask scheduler at {address}"):
            minisearch.build_index(sources, home / "index", cluster=address)
