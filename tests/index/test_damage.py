"""Damage to any file is named by `check`, and never reaches a search."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

import minisearch
from minisearch.cli import main
from minisearch.errors import StorageError
from minisearch.index import integrity
from minisearch.settings import Settings
from tests.sites import found, page, write_site

SITE = {
    "a.html": page("A", '<p>An otter, <a href="b.html">a walrus</a> and <a href="gone.html">a dodo</a>.'),
    "b.html": page("B", "<p>Tusks."),
}


def flipped(data, at, bit=1):
    return data[:at] + bytes([data[at] ^ bit]) + data[at + 1 :]


HARMS = {
    "missing": lambda file: file.unlink(),
    "truncated": lambda file: os.truncate(file, file.stat().st_size - 1),
    "changed": lambda file: file.write_bytes(flipped(file.read_bytes(), file.stat().st_size // 2)),
}


@pytest.fixture
def path(tmp_path):
    site = minisearch.Source(str(write_site(tmp_path / "site", SITE)), "https://zoo.example/")
    minisearch.build_index(site, tmp_path / "index")
    return tmp_path / "index"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def opened(path):
    return minisearch.open_index(path, Settings())


@pytest.mark.parametrize("harm", HARMS)
def test_each_file_in_turn_is_named_by_check_and_by_search(path, harm):
    files = [path / "minisearch.json", *path.glob("generation-1/*")]
    assert len(files) > 30
    for file in files:
        whole = file.read_bytes()
        HARMS[harm](file)
        checked, searched = run("check", "--index", path), run("search", "otter", "--index", path)
        named, verdict = checked.stdout.splitlines()
        assert checked.exit_code == searched.exit_code == 1
        assert named.startswith(f"{file} ") and harm in named
        assert "1 damaged file" in verdict and "copy" in verdict
        assert f"The index is damaged: {file} " in searched.stderr and not searched.stdout
        file.write_bytes(whole)
    assert run("check", "--index", path).exit_code == 0


def test_every_byte_of_the_pointer_is_guarded(path):
    pointer = path / "minisearch.json"
    whole = pointer.read_bytes()
    for at in [*range(200), *range(200, len(whole), 13)]:
        pointer.write_bytes(flipped(whole, at, 1 << at % 8))
        assert [damage.path for damage in minisearch.check_index(path).damage] == [pointer]
    pointer.write_bytes(whole.replace(b'"format": 1', b'"format": 3'))
    assert minisearch.check_index(path).damage


def test_check_lists_all_the_damage_and_its_advice_mends_it(path):
    (path / "generation-1/keys.npy").unlink()
    (path / "generation-1/text.zst").write_bytes(b"")
    verdict = json.loads(run("check", "--index", path, "--json").stdout)
    assert not verdict["ok"] and "`minisearch index`" in verdict["advice"]
    assert [Path(each["file"]).name for each in verdict["damage"]] == ["keys.npy", "text.zst"]
    assert run("index", "--index", path).exit_code == 0
    assert json.loads(run("check", "--index", path, "--json").stdout)["ok"]


def test_a_build_leaves_an_index_without_its_pointer_alone(path, tmp_path):
    (path / "minisearch.json").unlink()
    with pytest.raises(StorageError, match="is missing"):
        minisearch.build_index(tmp_path / "site", path, replace=True)
    assert (path / "generation-1/text.zst").exists()


@pytest.mark.parametrize("command", ["check", "stats"])
def test_no_index_is_not_a_whole_index(tmp_path, command):
    result = run(command, "--index", tmp_path)
    assert result.exit_code == 1 and "There is no index" in result.stderr


def test_stats_agree_with_the_site_and_the_disk(path, tmp_path):
    stats = json.loads(run("stats", "--index", path, "--json").stdout)
    assert (stats["pages"], stats["links"], sum(stats["languages"].values())) == (2, 1, 2)
    assert stats["sources"] == [str(tmp_path / "site")]
    on_disk = sum(file.stat().st_size for file in path.glob("generation-1/*"))
    assert stats["bytes"] == sum(stats["bytes_by_part"].values()) == on_disk
    assert run("stats", "--index", path).stdout.split()[:4] == ["Pages", "2", "Terms", str(stats["terms"])]


class TestFilesBeyondTheBudget:
    @pytest.fixture
    def reads(self, path, tmp_path, monkeypatch):
        """The files that are read in full from here on, after one opening."""
        monkeypatch.setattr(integrity, "ALWAYS_READ_BYTES", 0)
        monkeypatch.setattr(integrity.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
        settle()
        opened(path)
        reads, checksum = [], integrity._checksum
        monkeypatch.setattr(integrity, "_checksum", lambda file: reads.append(file.name) or checksum(file))
        return reads

    def test_are_read_once_and_once_more_in_a_copy(self, path, tmp_path, reads):
        assert found(opened(path), "otter") == {"a.html"} and not reads
        copy = shutil.copytree(path, tmp_path / "copy")
        settle()
        opened(copy)
        opened(copy)
        assert sorted(reads) == sorted(file.name for file in copy.glob("generation-1/*"))

    @pytest.mark.parametrize("harm", HARMS)
    def test_are_not_trusted_after_a_write_that_hides_its_time(self, path, reads, harm):
        file = path / "generation-1/postings.bin"
        before = file.stat()
        HARMS[harm](file)
        if file.exists():
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        settle()
        with pytest.raises(StorageError, match=f"postings.bin .*{harm}"):
            opened(path)

    def test_are_not_trusted_again_once_check_finds_decay(self, path, reads, monkeypatch):
        file = path / "generation-1/postings.bin"
        states = {each: integrity._state(each) for each in file.parent.iterdir()}
        monkeypatch.setattr(integrity, "_state", states.get)
        HARMS["changed"](file)
        assert [damage.path for damage in minisearch.check_index(path).damage] == [file]
        with pytest.raises(StorageError, match="damaged"):
            opened(path)

    def test_are_read_every_time_when_nothing_can_be_remembered(self, path, tmp_path, reads):
        shutil.rmtree(tmp_path / "cache")
        (tmp_path / "cache").write_text("not a folder")
        opened(path)
        opened(path)
        assert reads.count("postings.bin") == 2


def settle():
    time.sleep(1.2 * integrity._SETTLED_NANOSECONDS / 1e9)
