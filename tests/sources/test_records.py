"""JSON Lines."""

import gzip

import pytest

from minisearch.errors import SourceError
from tests.sites import found, write_records, write_site

LINES = '{"_id": 1, "title": "Café", "text": "海獭\u2028otter", "extra": {}}\n{"_id": "b", "text": "otter"}\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", LINES.encode()),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("A.JSONL", LINES.replace("\n", "\r\n\r\n").rstrip().encode("utf-8-sig")),
        ("a.ndjson", LINES.encode("utf-16")),
    ],
    ids=["plain", "gzipped", "from Notepad", "from PowerShell"],
)
def test_records_are_read_however_they_were_saved(build, tmp_path, name, data):
    index = build(write_site(tmp_path, {name: data}) / name)
    assert found(index, "otter") == {"1", "b"}
    assert index.search("海獭").hits[0].title == "Café"


def test_links_name_an_id_or_an_address(build, tmp_path):
    records = [
        {"_id": "a", "text": "x", "links": [2, "https://c.example/", "absent", "a", 2, ""]},
        {"_id": 2, "text": "x", "url": None, "links": None},
        {"_id": "c", "text": "otter", "url": "https://c.example/index.html"},
    ]
    index = build(write_records(tmp_path / "a.jsonl", records))
    assert {link.id for link in index.page("a").links_out} == {"2", "c"}
    assert index.report.dangling == ["2", "c"]
    assert index.search("otter").hits[0].url == "https://c.example/index.html"


def test_records_without_words_make_an_index_that_finds_nothing(index_texts):
    index = index_texts({"a": "", "b": "…"})
    assert [index.search("otter", scorer=scorer).total for scorer in ("bm25f", "tfidf")] == [0, 0]


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("a.jsonl", LINES + "{broken", "line 3"),
        ("a.jsonl", '{"id": 1, "text": "x"}', "line 1.*_id"),
        ("a.jsonl", '{"_id": 1, "body": "x"}', "neither `title` nor `text`"),
        ("a.jsonl", '{"_id": 1, "text": ["x"]}', "line 1.*text"),
        ("a.jsonl", '{"_id": 1, "text": "x", "extra": ' + "[" * 100_000, "line 1"),
        ("a.jsonl", LINES + '{"_id": "1", "text": "x"}', "2 records with the _id '1'"),
        ("a.jsonl", "\n", "no records"),
        ("a.jsonl", '{"_id": 1, "text": "é"}'.encode("cp1252"), "not UTF-8"),
        ("a.json", '[\n{"_id": 1, "text": "x"}\n]', "one JSON record"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-12], "Cannot read"),
        ("a.jsonl.gz", LINES, "Cannot read"),
        ("a.csv", "id,text", "give a folder"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 32 else "",
)
def test_a_malformed_file_stops_the_build_and_says_where(build, tmp_path, name, data, complaint):
    with pytest.raises(SourceError, match=complaint):
        build(write_site(tmp_path, {name: data}) / name)
