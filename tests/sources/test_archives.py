"""WARC files."""

import gzip
import pickle
import random
import zlib

import brotlicffi
import pytest
import zstandard

from minisearch import Source
from minisearch.errors import PageError, SourceError
from minisearch.page import LINK_NOFOLLOW
from minisearch.sources.listing import as_sources, list_sources
from minisearch.sources.warc import responses
from tests.extract.pdfs import pdf
from tests.sites import found, page, shared

SITE = "https://a.example/"
OTTER = page("Otter", "otter").encode()
PACKINGS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(gzip.compress(each, mtime=0) for each in records),
    "whole": lambda records: gzip.compress(b"".join(records), mtime=0),
}
COMPRESSORS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", brotlicffi.compress),
    ("zstd", zstandard.compress),
]


def lines(fields):
    return "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items()).encode()


def record(kind, name, block, day=1, **fields):
    address, date = name if "://" in name else SITE + name, f"2024-01-{day:02}T00:00:00Z"
    usual = {"WARC_Type": kind, "WARC_Target_URI": address, "WARC_Date": date, "Content_Length": len(block)}
    return b"WARC/1.1\r\n" + lines(usual | fields) + b"\r\n" + block + b"\r\n\r\n"


def http(body=OTTER, status=200, **headers):
    body = page(body, body).encode() if isinstance(body, str) else body
    return b"HTTP/1.1 %d X\r\n" % status + lines({"Content_Type": "text/html"} | headers) + b"\r\n" + body


def response(name, body=OTTER, status=200, day=1, **headers):
    return record("response", name, http(body, status, **headers), day)


@pytest.fixture
def archive(tmp_path):
    def write(*records, packing="by record", name="a"):
        path = tmp_path / (f"{name}.warc" if packing == "plain" else f"{name}.warc.gz")
        path.write_bytes(PACKINGS[packing](records))
        return path

    return write


def items(*sources):
    return list(list_sources(as_sources(sources)).items)


def titles(*sources):
    return {item.name.removeprefix(SITE): item.read().title for item in items(*sources)}


def titles_and_faults(path):
    listing = list_sources(as_sources(path))
    return "".join(item.read().title for item in listing.items), [reason for _, reason in listing.skipped]


@pytest.mark.parametrize("packing", PACKINGS)
def test_an_archive_becomes_an_index_whose_redirects_pass_links_on(build, archive, packing):
    path = archive(
        response("", page("Home", '<a href="old">lutra</a>').encode()),
        response("old", status=301, Location="/otter#top"),
        response("otter"),
        response("missing", status=404),
        response("logo.png", Content_Type="image/png"),
        response("robots.txt", b"otter", Content_Type="text/plain"),
        record("resource", "a.pdf", pdf("An otter"), Content_Type="application/pdf"),
        record("resource", "metadata://tool/log.txt", b"otter", Content_Type="text/plain"),
        packing=packing,
    )
    index = build(path)
    assert found(index, "otter") == {SITE + "otter", SITE + "a.pdf"}
    assert SITE + "otter" in found(index, "lutra")
    assert (SITE + "missing", "HTTP 404") in index.report.skipped


@pytest.mark.parametrize(("coding", "compress"), [*COMPRESSORS, ("gzip", bytes), ("identity", bytes)])
def test_bodies_are_unchunked_and_inflated(archive, coding, compress):
    body = compress(OTTER)
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:20], body[20:], b""))
    (item,) = items(archive(response("a", chunks, Content_Encoding=coding, transfer_encoding="Chunked")))
    assert item.read().text == b"potter\n"


@pytest.mark.parametrize(("coding", "compress"), COMPRESSORS)
def test_a_body_that_inflates_too_far_or_not_at_all_is_refused(archive, monkeypatch, coding, compress):
    monkeypatch.setattr(responses, "MAX_PAGE_BYTES", 1000)
    monkeypatch.setattr(responses, "_LIMIT", 1001)
    bodies = {"a": compress(b" " * 100_000), "b": compress(OTTER)[:3] + b"\xff" * 50}
    large, bad = items(archive(*(response(name, bodies[name], Content_Encoding=coding) for name in bodies)))
    with pytest.raises(PageError, match="larger than"):
        large.read()
    with pytest.raises(PageError, match="damaged"):
        bad.read()


def test_headers_give_the_charset_the_language_and_robots_rules(archive):
    headers = {"Content_Type": "text/html; charset=iso-8859-15", "Content_Language": "fr-CA"}
    robots = {"X_Robots_Tag": "otherbot: noindex", "x_robots_tag": "nofollow"}
    body = b'<title>\xa4</title><a href="b">b</a>'
    path = archive(response("a", body, **headers, **robots), response("b", X_Robots_Tag="noindex"))
    first, second = (item.read() for item in items(path))
    assert (first.title, first.language, first.link_flags) == ("€", "fr-ca", bytes([LINK_NOFOLLOW]))
    assert (first.noindex, second.noindex) == (False, True)


@pytest.mark.parametrize(
    ("status", "expected"),
    [(200, "New"), (404, None), (410, None), (503, "Old"), (429, "Old"), (206, "Old"), (304, "Old")],
)
def test_the_newest_capture_in_any_file_decides(archive, status, expected):
    old = archive(response("a", "Old"), response("b"), name="old")
    new = archive(response("a", "New", status, day=2), name="new")
    assert titles(new, old).get("a") == titles(old, new).get("a") == expected


def test_an_archive_whose_pages_all_have_newer_captures_is_not_an_empty_source(build, archive):
    old, new = archive(response("a", "Old"), name="old"), archive(response("a", "New", day=2), name="new")
    assert found(build([old, new]), "new") == {SITE + "a"}


def test_other_spellings_of_an_address_neither_hide_nor_double_its_page(archive):
    path = archive(
        *(response(name) for name in ("a/", "a/index.html", "b/", "c")),
        response("a", status=301, day=2, Location="a/"),
        response("b", status=404, day=2),
        response("http://a.example/c", status=301, day=2, Location=SITE + "c"),
    )
    assert titles(path) == dict.fromkeys(["a/", "b/", "c"], "Otter")


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_revisit_repeats_an_earlier_capture(archive, packing):
    first = record("response", "a", http("First"), WARC_Payload_Digest="sha1:A", WARC_Record_ID="<urn:1>")
    old = archive(response("z", "Z"), first, response("a", "Second", day=2), name="old", packing=packing)
    by_date = {"WARC_Refers_To_Target_URI": SITE + "a", "WARC_Refers_To_Date": "2024-01-02T00:00:00Z"}
    new = archive(
        record("revisit", "a", http(b""), 3, WARC_Payload_Digest="sha1:A"),
        record("revisit", "b", b"", 3, WARC_Refers_To="<urn:1>"),
        record("revisit", "c", http(b""), 3, **by_date),
        record("revisit", "z", http(b""), 3, WARC_Payload_Digest="sha1:ELSEWHERE"),
    )
    assert titles(new, old) == {"a": "First", "b": "First", "c": "Second", "z": "Z"}


def test_the_answer_to_a_post_is_not_the_page(archive):
    answer = record("response", "a", http("Thanks"), 2, WARC_Record_ID="<urn:1>")
    request = record("request", "a", b"POST /a HTTP/1.1\r\n\r\n", 2, WARC_Concurrent_To="<urn:1>")
    assert titles(archive(response("a"), answer, request)) == {"a": "Otter"}


def test_source_copies_and_excluded_paths_are_left_out(archive):
    texts = (response(name, b"Own", Content_Type="text/plain") for name in ("a.md", "_sources/a.txt", "b.md"))
    path = archive(response("a.html"), response("drafts/c.html"), *texts)
    assert titles(Source(str(path), exclude=("drafts",))).keys() == {"a.html", "b.md"}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize(
    "bad",
    [
        *(record("response", "b", http("B"), Content_Length=size) for size in (90, 400, 10**9, -1, "many")),
        record("response", "b", http("B"), WARC_Date="yesterday"),
        record("response", "b", b"not HTTP"),
        response("b", "B").replace(b"WARC/", b"????"),
        response("b", "B")[:-30],
    ],
    ids=range(9),
)
def test_one_bad_record_costs_only_itself(archive, packing, bad):
    path = archive(response("a", "A"), bad, response("c", "C"), response("d", "D"), packing=packing)
    assert titles_and_faults(path) == ("ACD", ["damaged WARC record"])


def test_a_flipped_byte_in_gzip_costs_one_record(archive):
    path = archive(*(response(name, name) for name in "ABC"))
    data, size = path.read_bytes(), len(gzip.compress(response("A", "A")))
    for at in random.Random(1).sample(range(size + 12, 2 * size - 12), 40):
        path.write_bytes(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :])
        read, faults = titles_and_faults(path)
        assert (read, len(faults)) == ("AC", 1)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_truncated_file_is_reported_and_gives_no_half_page(archive, packing):
    noise = random.Random(1).randbytes(500).hex()
    path = archive(response("a", "A"), response("b", page("B", noise).encode()), packing=packing)
    data = path.read_bytes()
    for lost in range(20, 500, 37):
        path.write_bytes(data[:-lost])
        assert titles_and_faults(path) == ("A", ["truncated WARC file"])


@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>\n", response("a", status=500)])
def test_an_archive_without_pages_stops_the_build(build, archive, content):
    with pytest.raises(SourceError, match=r"There are no .*a\.warc"):
        build(archive(content, packing="plain"))


def test_an_item_points_into_the_file_and_notices_if_that_changes(archive):
    _, item = items(archive(response("a"), response("b", OTTER * 1000)))
    assert len(pickle.dumps(item)) < 1000
    archive(response("a"), response("b"))
    with pytest.raises(SourceError, match="changed"):
        item.read()


def test_a_stamp_follows_the_page_and_not_the_capture(archive):
    def stamp(*records):
        return items(archive(*records))[0].stamp

    assert stamp(response("a")) == stamp(response("b"), response("a", day=2, Server="other"))
    changed = [response("a"), response("b"), response("a", "Eel"), response("a", X_Robots_Tag="none")]
    assert len(set(map(stamp, changed))) == len(changed)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("cc.warc.gz", "Common Crawl"),
        ("dupes.warc.gz", "Example Domain"),
        ("example-iana.org-chunked.warc", "Internet Assigned Numbers Authority"),
        ("example-resource.warc.gz", "Example Domain"),
        ("example-wget-1-14.warc.gz", "Example Domain"),
        ("example-wpull.warc.gz", "Example Domain"),
        ("example.warc", "Example Domain"),
        ("example.warc.gz", "Example Domain"),
        ("example2.warc.gz", "Example Domain"),
        ("whirlwind.warc.gz", "Escopete"),
    ],
)
def test_archives_from_real_tools_are_read_without_fault(name, title):
    read, faults = titles_and_faults(shared(f"warc/{name}"))
    assert read.startswith(title)
    assert not [fault for fault in faults if "WARC" in fault]


def test_a_real_crawl_is_searchable(build):
    index = build([shared("warc/iana.warc.gz"), shared("warc/dupes.warc.gz")])
    assert index.search("time zone database").hits[0].id == "http://www.iana.org/time-zones"
