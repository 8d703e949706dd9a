import os
import random
import shutil

import pytest

import minisearch
from minisearch.index import reading
from minisearch.index.generations import read_manifest, writing

WORDS = ["harbour", "pilot", "tides", "crane", "cranes", "ferry", "港口", "cargo", "lighthouse", "buoy"]


def write_page(site, number, chance):
    words = " ".join(chance.choices(WORDS, k=chance.randint(3, 40)))
    links = "".join(f'<a href="p{chance.randrange(40)}.html">{chance.choice(WORDS)}</a> ' for _ in range(3))
    head = chance.choice(
        ["", "", "", '<meta name="robots" content="noindex">', '<link rel="canonical" href="p1.html">']
    )
    html = (
        f"<title>{chance.choice(WORDS)} - Port</title>{head}<p>{words}<p>{links}<div>The port authority</div>"
    )
    (site / f"p{number}.html").write_text(html, encoding="utf-8")


@pytest.fixture
def site(tmp_path):
    folder, chance = tmp_path / "site", random.Random(0)
    folder.mkdir()
    for number in range(30):
        write_page(folder, number, chance)
    return folder


@pytest.mark.parametrize("jobs", [1, 2])
def test_any_series_of_updates_gives_the_files_of_a_fresh_build(site, tmp_path, monkeypatch, jobs):
    monkeypatch.setattr(reading, "_BATCH_BYTES", 3000)
    chance, index = random.Random(jobs), tmp_path / "index"
    minisearch.build_index(site, index, jobs=jobs)
    for step in range(5):
        written = set(chance.sample(range(40), 3))
        removed, copied = chance.sample(sorted(site.glob("p*.html")), 2)
        shutil.copy(copied, site / f"copy{step}.html")
        removed.unlink()
        for number in written:
            write_page(site, number, chance)
        updated = minisearch.build_index([], index, jobs=jobs)
        fresh = minisearch.build_index(site, tmp_path / f"fresh{step}", jobs=jobs)
        assert updated.parsed == len(written) + 1 < fresh.parsed
        ours, theirs = (read_manifest(each).files for each in (index, tmp_path / f"fresh{step}"))
        assert {name for name in theirs if ours[name] != theirs[name]} == {"report.json.zst"}


def test_with_no_change_nothing_is_written_and_the_report_stands(site, tmp_path):
    first = minisearch.build_index(site, tmp_path / "index")
    index = minisearch.open_index(tmp_path / "index")
    again = minisearch.build_index([], tmp_path / "index")
    assert (again.parsed, again.pages, again.skipped) == (0, first.pages, first.skipped)
    assert index.is_current()


def test_an_edit_that_keeps_the_size_and_the_date_is_noticed(site, tmp_path):
    page = site / "notice.html"
    page.write_text("<p>Closed on Monday")
    before = page.stat()
    minisearch.build_index(site, tmp_path / "index")
    page.write_text("<p>Closed on Friday")
    os.utime(page, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert minisearch.build_index([], tmp_path / "index").parsed == 1
    assert [name for name, _ in minisearch.open_index(tmp_path / "index").rank("friday")] == ["notice.html"]


def test_a_new_base_url_reaches_unchanged_pages(site, tmp_path):
    minisearch.build_index(site, tmp_path / "index")
    minisearch.build_index(minisearch.Source(str(site), "https://port.example/"), tmp_path / "index")
    hits = minisearch.open_index(tmp_path / "index").search("harbour").hits
    assert {hit.url.rpartition("/")[0] for hit in hits} == {"https://port.example"}


@pytest.mark.parametrize("name", ["text.zst", "postings.bin", "stamps.npy.zst"])
def test_a_refresh_mends_a_damaged_index(site, tmp_path, name):
    first = minisearch.build_index(site, tmp_path / "index")
    (tmp_path / "index/generation-1" / name).write_bytes(b"damaged")
    assert minisearch.build_index([], tmp_path / "index").parsed == first.parsed
    assert len(minisearch.open_index(tmp_path / "index")) == first.pages


def test_an_index_that_holds_its_own_source_can_be_moved(tmp_path):
    with writing(tmp_path / "here"):
        (tmp_path / "here/crawls").mkdir()
    (tmp_path / "here/crawls/kept.jsonl").write_text('{"_id": "a", "text": "ferry"}')
    minisearch.build_index(tmp_path / "here/crawls/kept.jsonl", tmp_path / "here")
    (tmp_path / "here").rename(tmp_path / "there")
    assert minisearch.build_index([], tmp_path / "there").pages == 1
