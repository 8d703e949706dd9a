"""Worker processes that die or are interrupted, and builds that are cut into many small pieces."""

import contextlib
import multiprocessing
import os
import random
import signal
import subprocess
import sys

import pytest

import minisearch
from minisearch.errors import MinisearchError
from minisearch.index import build, merge, reading, runs, spool, votes
from minisearch.index.generations import read_manifest
from minisearch.sources import folder
from tests.sites import found, page, write_site

forks = pytest.mark.skipif(sys.platform != "linux", reason="only forked workers see a patch")
WORDS = ["harbour", "pilot", "pilots", "tides", "crane", "cranes", "ferry", "港口", "cargo_hold", "Share"]

# Its workers say when they have a page, and then hang on it.
STUCK_BUILD = """
import os, sys, time
from minisearch.cli import main
from minisearch.sources import folder

def hang(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)

folder.read_document = hang
main(["index", sys.argv[1], "--index", sys.argv[2], "--jobs", "2"])
"""


@pytest.fixture
def site(tmp_path):
    chance = random.Random(0)

    def body(number):
        links = (f'<a href="p{chance.randrange(45)}.html">{chance.choice(WORDS)}</a> ' for _ in range(4))
        words = " ".join(chance.choices(WORDS, k=20))
        return f'<div><a href="p0.html">Home</a></div><p>berth{number} {words}<p>{"".join(links)}'

    return write_site(tmp_path / "site", {f"p{at}.html": page(f"Quay {at}", body(at)) for at in range(40)})


def die_on(monkeypatch, module, name, is_fatal):
    original, parent = getattr(module, name), os.getpid()

    def dying(*arguments):
        if os.getpid() != parent and is_fatal(*arguments):
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments)

    monkeypatch.setattr(module, name, dying)


@forks
@pytest.mark.parametrize("batch_bytes", [2000, 1 << 20])
def test_a_page_that_kills_its_worker_costs_only_itself(site, tmp_path, monkeypatch, batch_bytes):
    monkeypatch.setattr(reading, "_BATCH_BYTES", batch_bytes)
    die_on(monkeypatch, folder, "read_document", lambda page, *_: page.id in ("p7.html", "p8.html"))
    report = minisearch.build_index(site, tmp_path / "index", jobs=2)
    assert report.skipped == [(f"p{at}.html", "the process that was reading it died") for at in (7, 8)]
    survivors = {f"p{at}.html" for at in range(40) if at not in (7, 8)}
    assert found(minisearch.open_index(tmp_path / "index"), "quay") == survivors
    assert not multiprocessing.active_children()


@forks
@pytest.mark.parametrize(("module", "name"), [(folder, "read_document"), (runs, "find_occurrences")])
def test_a_worker_that_is_killed_once_costs_nothing(site, tmp_path, monkeypatch, module, name):
    minisearch.build_index(site, tmp_path / "calm", jobs=1)
    died = tmp_path / "died"
    die_on(monkeypatch, module, name, lambda *_: not died.exists() and not died.touch())
    minisearch.build_index(site, tmp_path / "index", jobs=2)
    assert died.exists()
    assert read_manifest(tmp_path / "index").files == read_manifest(tmp_path / "calm").files


@forks
def test_workers_that_die_on_anything_stop_the_build(site, tmp_path, monkeypatch):
    minisearch.build_index(site, tmp_path / "index")
    (site / "p1.html").unlink()
    die_on(monkeypatch, sys.modules[reading.survey_batch.__module__], "pack_pages", lambda *_: True)
    with pytest.raises(MinisearchError, match="keeps dying"):
        minisearch.build_index(site, tmp_path / "index", jobs=2)
    assert len(minisearch.open_index(tmp_path / "index")) == 40


@forks
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_a_build_that_is_stopped_leaves_no_process_and_no_lock(site, tmp_path, stop):
    command = [sys.executable, "-c", STUCK_BUILD, site, tmp_path / "index"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            assert int(process.stdout.readline()) != process.pid
            if stop == "Ctrl-C":
                os.killpg(process.pid, signal.SIGINT)
            else:
                process.kill()
            # The pipes close only when the workers too have gone.
            assert b"Traceback" not in process.communicate(timeout=20)[1]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert minisearch.build_index(site, tmp_path / "index").pages == 40


def test_the_index_does_not_depend_on_the_size_of_the_pieces(site, tmp_path, monkeypatch):
    minisearch.build_index(site, tmp_path / "whole", jobs=1)
    monkeypatch.setattr(build, "_FEWEST_BATCH_BYTES", 1)
    monkeypatch.setattr(merge, "_SLICE_BYTES", 200)
    monkeypatch.setattr(votes, "_LINKS_AT_A_TIME", 7)
    monkeypatch.setattr(spool, "_MOST_IN_MEMORY", 100)
    minisearch.build_index(site, tmp_path / "pieces", jobs=2)
    assert read_manifest(tmp_path / "pieces").files == read_manifest(tmp_path / "whole").files
