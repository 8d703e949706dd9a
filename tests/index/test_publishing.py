"""An index is whole or absent, and never damages what is not its own."""

import json
import shutil

import pytest

import minisearch
from minisearch.errors import SourceError, StorageError
from minisearch.settings import Settings
from tests.sites import found, page, write_site


@pytest.fixture
def site(tmp_path):
    return write_site(tmp_path / "site", {"a.html": page("A", "otter")})


@pytest.fixture
def path(site, tmp_path):
    minisearch.build_index(site, tmp_path / "index")
    return tmp_path / "index"


def opened(path):
    return minisearch.open_index(path, Settings())


def contents(folder):
    return {each: each.is_file() and each.read_bytes() for each in folder.rglob("*")}


def test_a_rebuild_leaves_an_open_index_as_it_was(site, path):
    old = opened(path)
    write_site(site, {"a.html": page("A", "walrus")})
    minisearch.build_index([], path)
    assert (old.search("otter").hits[0].snippet, old.is_current()) == ("otter", False)
    assert found(opened(path), "walrus -otter") == {"a.html"}
    assert len(list(path.glob("generation-*"))) == 1


@pytest.mark.parametrize("stage", ["Reading", "Indexing"])
def test_an_interrupted_build_changes_nothing(site, path, stage):
    def interrupt(current, done, total):
        assert found(opened(path), "otter") == {"a.html"}
        if current == stage and done:
            raise KeyboardInterrupt

    before = contents(path)
    write_site(site, {"a.html": page("A", "walrus")})
    with pytest.raises(KeyboardInterrupt):
        minisearch.build_index(site, path, progress=interrupt)
    assert contents(path) == before


def test_what_a_killed_build_left_is_cleared_by_the_next(site, path):
    write_site(path, {"generation-2/text.zst": "half", "minisearch.json.new": "{"})
    minisearch.build_index(site, path)
    assert found(opened(path), "otter") == {"a.html"}


def test_a_second_writer_is_turned_away(site, path):
    write_site(site, {"new.html": page("New", "so that there is something to build")})
    with pytest.raises(StorageError, match="Another process"):
        minisearch.build_index(site, path, progress=lambda *_: minisearch.build_index(site, path))


def test_a_source_that_has_gone_stops_the_build(site, path):
    shutil.rmtree(site)
    with pytest.raises(SourceError, match="no folder or file"):
        minisearch.build_index([], path)
    assert found(opened(path), "otter") == {"a.html"}


def test_dropping_a_source_needs_replace(path, tmp_path):
    other = write_site(tmp_path / "other", {"b.html": page("B", "otter")})
    with pytest.raises(SourceError, match="--replace"):
        minisearch.build_index(other, path)
    minisearch.build_index(other, path, replace=True)
    assert found(opened(path), "otter") == {"b.html"}


def test_a_source_named_again_keeps_its_exclusions(site, path):
    write_site(site, {"draft.html": page("Draft", "otter")})
    minisearch.build_index(minisearch.Source(str(site), exclude=("draft*",)), path)
    assert minisearch.build_index(site, path).pages == 1


@pytest.mark.parametrize(
    "theirs",
    [
        {"thesis.txt": "years of work"},
        {"generation-1/photo.jpg": "family"},
        {"minisearch.json": '{"documentCount": 3}', "generation-1/photo.jpg": "family"},
    ],
)
@pytest.mark.parametrize("replace", [False, True])
def test_a_folder_of_other_files_is_refused_and_untouched(site, tmp_path, theirs, replace):
    folder = write_site(tmp_path / "theirs", theirs)
    before = contents(folder)
    with pytest.raises(StorageError):
        minisearch.build_index(site, folder, replace)
    assert contents(folder) == before


def test_a_name_that_the_system_refuses_is_reported(site, tmp_path):
    with pytest.raises(StorageError, match="File name too long"):
        minisearch.build_index(site, tmp_path / ("x" * 300))


def test_an_index_from_a_later_release_is_refused(path):
    manifest = json.loads((path / "minisearch.json").read_bytes())
    (path / "minisearch.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(StorageError, match="format 99"):
        opened(path)


def test_an_index_can_be_moved_and_needs_no_source(site, path, tmp_path):
    shutil.rmtree(site)
    assert opened(path.rename(tmp_path / "moved")).search("otter").hits[0].snippet == "otter"
