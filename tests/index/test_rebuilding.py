import shutil

import pytest

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.errors import StorageError
from minisearch.index import reading
from minisearch.index.build import rebuild_from_store
from minisearch.index.generations import read_manifest
from minisearch.index.votes import NamedLink
from tests.sites import found, page, write_site

SITE = {
    "a.html": page("A", '<p>We keep <a href="b.html">striped horses</a> and <a href="c.html">gnus</a>.'),
    "b.html": page("B", "<p>Zebras."),
    "c.html": page("C", '<p>Wildebeest run with <a href="b.html">quaggas</a>.'),
}


def files_of(index):
    return {name: value for name, value in read_manifest(index).files.items() if name != "report.json.zst"}


@pytest.fixture
def index(tmp_path):
    minisearch.build_index(write_site(tmp_path / "site", SITE), tmp_path / "index")
    return tmp_path / "index"


@pytest.mark.parametrize("mends", [{}, {"navigation": False, "advertising": False, "traps": False}])
def test_a_rebuild_writes_the_same_files_as_a_build(tmp_path, monkeypatch, mends):
    monkeypatch.setattr(reading, "_BATCH_BYTES", 20_000)
    site = shutil.copytree(FIXTURES, tmp_path / "site")
    minisearch.build_index(site, tmp_path / "origin", jobs=1)
    built = minisearch.build_index(site, tmp_path / "built", mends=mends, jobs=1)
    shutil.rmtree(site)
    before = read_manifest(tmp_path / "origin")
    rebuilt = rebuild_from_store(tmp_path / "origin", tmp_path / "rebuilt", mends=mends, jobs=2)
    assert files_of(tmp_path / "rebuilt") == files_of(tmp_path / "built")
    assert (rebuilt.pages, rebuilt.skipped, rebuilt.parsed) == (built.pages, built.skipped, 0)
    assert read_manifest(tmp_path / "origin") == before


def test_a_rebuild_in_place_needs_only_the_store(index, tmp_path):
    whole = files_of(index)
    for name in ("pagerank.npy", "length_text.npy", "report.json.zst"):
        (read_manifest(index).folder(index) / name).unlink()
    rebuild_from_store(index)
    assert files_of(index) == whole
    write_site(tmp_path / "site", {"d.html": page("D", "<p>Okapis.")})
    assert minisearch.build_index([], index).parsed == 1


def test_a_withheld_link_gives_no_words_and_no_vote_until_the_next_build(index):
    report = rebuild_from_store(index, withheld=[NamedLink("a.html", "b.html", b"striped horses")])
    without = minisearch.open_index(index)
    assert (found(without, "striped"), found(without, "quaggas")) == ({"a.html"}, {"b.html", "c.html"})
    assert report.links == 2
    assert minisearch.build_index([], index).links == 3


def test_a_damaged_or_missing_store_is_refused(index, tmp_path):
    (read_manifest(index).folder(index) / "pages.zst").write_bytes(b"junk")
    with pytest.raises(StorageError, match="stored pages are damaged"):
        rebuild_from_store(index, tmp_path / "new")
    with pytest.raises(StorageError, match="no index at"):
        rebuild_from_store(tmp_path / "absent", tmp_path / "new")
    assert not (tmp_path / "new").exists()
