"""Whichever write, sync or rename fails, and wherever the writer dies, the index is the old or the new."""

import contextlib
import errno
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import minisearch
from minisearch.errors import StorageError
from minisearch.index.arrays import save_arrays
from minisearch.index.generations import POINTER, read_manifest, writing
from minisearch.index.reader import open_reader
from minisearch.sources.crawler.archive import open_archive
from tests.faults import Step, watching
from tests.sites import write_site
from tests.sources.crawler.servers import Site, linking

OLD = {"index.html": linking("otter", "b.html"), "b.html": linking("beaver")}
NEW = {"index.html": linking("walrus", "b.html", "c.html"), "c.html": linking("coypu")}
OLD_TITLES, NEW_TITLES = {"otter", "beaver"}, {"walrus", "beaver", "coypu"}
# Some fifty files of a generation are written in just the same way. With this set, each is failed in turn.
EVERY_FILE = bool(os.environ.get("MINISEARCH_EVERY_FAULT"))
SAMPLED_FILES = ("pages.zst", "postings.bin", "pagerank.npy")


class Job:
    """A run that takes the index from `before` to NEW_TITLES."""

    def __init__(self, kind, folder, server):
        self.kind, self._site, self.server = kind, folder / "site", server
        self.root, self._start = folder / "disk", folder / "start"
        self.index = self.root / "indexes" / "zoo"
        self.root.mkdir()
        self._offer(OLD)
        self.before = None if kind.startswith("first") else OLD_TITLES
        if self.before:
            self.run()
        self._offer(NEW)
        shutil.copytree(self.root, self._start)

    def _offer(self, pages):
        write_site(self._site, pages)
        self.server.routes |= {f"/{name}".removesuffix("index.html"): html for name, html in pages.items()}

    def run(self):
        if self.kind.endswith("crawl"):
            minisearch.crawl(self.server.url, self.index, delay=0, accept_losses=True, jobs=1)
        else:
            minisearch.build_index(self._site, self.index, jobs=1)

    def restore(self, state=None):
        shutil.rmtree(self.root)
        shutil.copytree(state or self._start, self.root)

    def titles(self):
        try:
            return set(open_reader(self.index).catalogue.titles.all())
        except StorageError as error:
            assert "There is no index" in str(error)
            return None

    def assert_recovers(self, step):
        assert self.titles() in (self.before, NEW_TITLES), step
        for path in self.index.glob("crawls/*.warc.gz"):
            copy = shutil.copy(path, self.root.parent / "archive.warc.gz")
            with open_archive(copy) as archive:
                assert len(archive.earlier) in (len(self.before or NEW_TITLES), len(NEW_TITLES)), step
        with watching(self.root, lambda step: None):
            self.run()
        assert self.titles() == NEW_TITLES, step
        manifest = read_manifest(self.index)
        folder = manifest.folder(self.index)
        kept = {self.index / POINTER, folder, *(folder / name for name in manifest.files)}
        debris = {each.name for each in set(self.index.rglob("*")) - kept}
        assert not {name for name in debris if not name.endswith(("crawls", ".lock", ".warc.gz"))}, step

    def is_tried(self, step):
        if EVERY_FILE or not step.path.parent.name.startswith("generation-"):
            return True
        return self.kind == "update" and step.path.name in SAMPLED_FILES


@pytest.fixture(params=["first build", "update", "first crawl", "crawl"])
def job(request, tmp_path):
    server = Site({})
    yield Job(request.param, tmp_path, server)
    server.stop()


def steps_of(job):
    steps = []
    with watching(job.root, steps.append):
        job.run()
    return steps


def test_a_full_disk_at_any_step_gets_a_plain_message_and_costs_nothing(job):
    tried = [number for number, step in enumerate(steps_of(job)) if job.is_tried(step)]
    assert len(tried) > 10
    for number in tried:
        steps = []

        def fail(step, steps=steps, number=number):
            steps.append(step)
            if len(steps) == number + 1:
                raise OSError(errno.ENOSPC, "No space left on device")

        job.restore()
        try:
            with watching(job.root, fail):
                job.run()
        except StorageError as error:
            assert str(error).startswith("Cannot write") and str(error).endswith("No space left on device")
            assert not list(job.index.glob("crawls/*.new"))
        else:
            assert steps[number].kind == "delete"  # of what the next run can delete as well
        job.assert_recovers(steps[number])


def test_sudden_death_at_any_step_costs_nothing(job, tmp_path):
    """A copy of the folder, taken in the middle of a step, is what a killed process would have left."""
    remains = []

    def copy(step):
        if job.is_tried(step) and not copy.is_busy:
            copy.is_busy = True
            remains.append((step, shutil.copytree(job.root, tmp_path / f"remains-{len(remains)}")))
            copy.is_busy = False

    copy.is_busy = False
    with watching(job.root, copy):
        job.run()
    assert {"write", "sync", "rename"} <= {step.kind for step, _ in remains}
    for step, state in remains:
        job.restore(state)
        job.assert_recovers(step)


def assert_outlasts_a_power_cut(steps):
    """A cut may undo any write to a file, or new name in a folder, that has not been synced since."""
    unsynced_bytes, unsynced_names = set(), set()
    for step in steps:
        kind, path, target = step
        if path.suffix == ".lock" or (path.suffix == ".journal" and kind != "delete"):
            continue  # what a journal loses is fetched again
        if kind == "write":
            unsynced_bytes.add(path)
        elif kind in ("create", "mkdir"):
            unsynced_names.add(path)
        elif kind == "sync":
            unsynced_bytes.discard(path)
            unsynced_names -= {name for name in unsynced_names if name.parent == path}
        else:  # a rename or a deletion gives up something old, so all that is new must be safe
            assert not unsynced_bytes and unsynced_names <= {path}, step
            unsynced_names = {target} if target else set()
    assert not unsynced_bytes and not unsynced_names


def test_the_order_of_syncs_outlasts_a_power_cut(job):
    steps = steps_of(job)
    assert_outlasts_a_power_cut(steps)
    manifest = read_manifest(job.index)
    # Nothing was written behind the watcher's back, as it would be through a memory map.
    written = {step.path.name for step in steps if step.kind == "write"}
    assert written >= {name for name, seal in manifest.files.items() if seal.size}


@pytest.mark.parametrize("job", ["update"], indirect=True)
def test_the_old_generation_stays_until_the_pointer_is_synced(job):
    steps = []

    def fail_after_rename(step):
        if steps and steps[-1].kind == "rename":
            steps.append(Step("write", step.path.with_suffix(".lock")))  # a step of no consequence
            raise OSError(errno.EIO, "Input/output error")
        steps.append(step)

    with watching(job.root, fail_after_rename), pytest.raises(StorageError, match="Input/output"):
        job.run()
    assert_outlasts_a_power_cut(steps)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_an_array_that_the_system_cuts_short_is_noticed(tmp_path):
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="too large"), contextlib.ExitStack() as limited:
        limited.callback(resource.setrlimit, resource.RLIMIT_FSIZE, usual)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, usual[1]))
        save_arrays(tmp_path, ranks=np.zeros(300))


@pytest.mark.parametrize("job", ["crawl"], indirect=True)
def test_a_build_is_turned_away_during_a_crawl(job):
    def build(stage, done, total):
        assert stage == "Crawling"
        minisearch.build_index([], job.index)

    with pytest.raises(StorageError, match="Another process is writing"):
        minisearch.crawl(job.server.url, job.index, delay=0, progress=build)
    job.assert_recovers("a second writer")


DYING_WRITER = """
import os, signal, sys
from pathlib import Path
from minisearch.index.generations import writing
from minisearch.sources.crawler.archive import open_archive

index = Path(sys.argv[1])
with writing(index), open_archive(index / "crawls/zoo.warc.gz"):
    if os.fork():
        signal.pause()
    print(flush=True)
    sys.stdin.read()
    os._exit(0)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_dead_writer_leaves_no_lock_though_its_worker_lives(tmp_path):
    index, pipes = tmp_path / "index", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", DYING_WRITER, index], **pipes) as writer:
        try:
            assert writer.stdout.readline()
            with pytest.raises(StorageError, match="Another process is writing"):
                writing(index).__enter__()
            with pytest.raises(StorageError, match="Another process is crawling"):
                open_archive(index / "crawls/zoo.warc.gz").__enter__()
        finally:
            writer.kill()
        assert writer.wait() == -signal.SIGKILL
        with writing(index), open_archive(index / "crawls/zoo.warc.gz"):
            pass
