"""Past a limit in docs/limits.md there is a quick refusal, and just within one an answer."""

import gzip
import sys
import zlib
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import brotlicffi
import pytest
import zstandard
from click.testing import CliRunner

import minisearch
from minisearch.cli import main
from minisearch.extract.formats import read_document
from minisearch.page import Page
from minisearch.sources.listing import as_sources, list_sources
from minisearch.sources.warc.responses import Response, body_of
from tests.capped import outcomes_of, run_capped
from tests.extract.pdfs import pdf

MEGABYTE = b" " * (1 << 20)
BOMB_MEGABYTES = 420  # more than the cap leaves room for
LONG = "otter " * 700


def gzip_bomb():
    return gzip.compress(MEGABYTE) * BOMB_MEGABYTES


def deflate_bomb():
    """After a full flush, one megabyte's blocks can be repeated."""
    packer = zlib.compressobj()
    first, again = (packer.compress(MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * BOMB_MEGABYTES


def brotli_bomb():
    packer = brotlicffi.Compressor(quality=0)
    return b"".join(packer.process(MEGABYTE) for _ in range(BOMB_MEGABYTES)) + packer.finish()


def zstd_bomb():
    packer = zstandard.ZstdCompressor(1).compressobj()
    return b"".join(packer.compress(MEGABYTE) for _ in range(BOMB_MEGABYTES)) + packer.flush()


def inflate(coding, body):
    return len(body_of(Response(200, {"content-encoding": coding}, body)))


def read(name, data):
    return read_document(Page(name), data, "").text[-20:]


def pdf_bomb():
    before, _, after = pdf("otter").partition(b" >>\nstream\n")
    stream = deflate_bomb()
    opening = b"/Length %d /Filter /FlateDecode >>\nstream\n" % len(stream)
    return before.rpartition(b"/Length")[0] + opening + stream + after[after.index(b"\nendstream") :]


def saved(given, name, data):
    (given.folder / name).write_bytes(data)
    return given.folder / name


def read_source(given, name, data):
    listing = list_sources(as_sources(saved(given, name, data)))
    return [item.read() for item in listing.items]


def warc_bomb():
    size = BOMB_MEGABYTES << 20
    fields = "WARC-Type: resource\r\nWARC-Target-URI: https://a.example/\r\nContent-Type: text/html\r\n"
    header = f"WARC/1.1\r\nWARC-Date: 2024-01-01T00:00:00Z\r\n{fields}Content-Length: {size}\r\n\r\n".encode()
    packer = zlib.compressobj(wbits=-15)
    parts = (header, MEGABYTE, b"\r\n\r\n")
    first, again, last = (packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in parts)
    check = zlib.crc32(header)
    for _ in range(BOMB_MEGABYTES):
        check = zlib.crc32(MEGABYTE, check)
    sums = zlib.crc32(parts[2], check), len(header) + size + 4
    ending = packer.flush() + b"".join(number.to_bytes(4, "little") for number in sums)
    return gzip.compress(b"")[:10] + first + again * BOMB_MEGABYTES + last + ending


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.output


def search_command(given, *arguments):
    return command("search", *arguments, "--index", given.folder / "index")


def request(given, **parameters):
    answer = given.client.get("/api/search", query_string=parameters)
    return answer.status_code, answer.text


def several(form, count):
    return " ".join(form.format(number) for number in range(count))


# Each case's name, what it does, and some words of the outcome.
CASES = {
    "tags": (lambda _: read("a.html", b"<td>" * 10_000_000), "more than 2,000,000 tags"),
    "links": (lambda _: read("a.html", b"<a href=x>y" * 500_001), "more than 500,000 links"),
    "nesting": (lambda _: read("a.html", b"<div>" * 200_000 + b"otter"), "potter"),
    "markdown": (lambda _: read("a.md", b"*a " * 1_400_000), "more than 4,000,000 characters"),
    "markdown's links": (lambda _: read("a.md", b"[a]: %b\n\n" % (b"x" * 99_999) + b"[a] " * 9999), "64 MB"),
    "pdf": (lambda _: read("a.pdf", pdf_bomb()), "inflates to more than 64 MB"),
    "gzip": (lambda _: inflate("gzip", gzip.compress(b"")[:10] + deflate_bomb()[2:]), "larger than 64 MB"),
    "deflate": (lambda _: inflate("deflate", deflate_bomb()), "larger than 64 MB"),
    "brotli": (lambda _: inflate("br", brotli_bomb()), "larger than 64 MB"),
    "zstd": (lambda _: inflate("zstd", zstd_bomb()), "larger than 64 MB"),
    "warc": (lambda it: read_source(it, "a.warc.gz", warc_bomb()), "larger than 64 MB"),
    "record": (lambda it: read_source(it, "a.jsonl.gz", gzip_bomb()), "larger than 64 MB"),
    "edge list": (lambda it: command("pagerank", saved(it, "a.txt.gz", gzip_bomb())), "inflates over 100"),
    "judgements": (
        lambda it: command("eval", saved(it, "a.csv.gz", gzip_bomb()), "--index", it.folder / "index"),
        "line 1: the line is longer than 64 MB",
    ),
    "text": (lambda it: command("keywords", saved(it, "a.txt", MEGABYTE * 65)), "larger than 64 MB"),
    "query": (lambda it: it.index.rank("+a " * 10_000_000), "may have 4,096 characters"),
    "query by command": (lambda it: search_command(it, LONG), "may have 4,096 characters"),
    "query by request": (lambda it: request(it, q=LONG), "length <= 4096"),
    "longest query": (lambda it: it.index.search(several("a{}", 840)).total, "answered: 840"),
    "wildcard": (lambda it: it.index.search("a*"), "may fit 50,000 words"),
    "wildcards together": (lambda it: it.index.search(several("a{}*", 10)), "may fit 50,000 words"),
    "wildcard by request": (lambda it: request(it, q="title:a*"), "may fit 50,000 words"),
    "widest wildcards": (lambda it: it.index.search("a1* a2* title:a3* a4*").total, "answered: 0"),
    "patterns": (lambda it: search_command(it, several("b{}~", 65)), "64 words with * or ~, not 65"),
    "most patterns": (lambda it: it.index.search(several("a1{:02}*", 64)).total, "answered: 1000"),
    "filters": (lambda it: request(it, q=several("-path:{}", 65)), "64 filters, not 65"),
    "most filters": (lambda it: it.index.search(several("-path:x{}", 64)).total, "answered: 1000"),
    "k": (lambda it: it.index.rank_many(["a1"], 10**30), "k must be a whole number from 0 to 1,000,000"),
    "largest k": (lambda it: len(it.index.rank("otter", 1_000_000)), "answered: 1000"),
    "k by command": (lambda it: search_command(it, "a1", "-k", 10_001), "from 0 to 10,000"),
    "k by request": (lambda it: request(it, q="a1", k=101), "<= 100"),
    "offset": (lambda it: search_command(it, "a1", "--offset", 10**30), "from 0 to 1,000,000"),
    "offset by request": (lambda it: request(it, q="a1", offset=10_001), "<= 10000"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    texts = (" ".join(f"a{word}" for word in range(first, 51_000, 1000)) for first in range(1000))
    records = ({"_id": number, "title": "otter", "text": text} for number, text in enumerate(texts))
    minisearch.build_index(records, folder / "index", jobs=1)
    return outcomes_of(__name__, folder)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", CASES)
def test_the_limit_holds_under_a_cap_on_memory_and_time(outcomes, name):
    assert CASES[name][1] in outcomes.get(name, "the process was stopped")


def _run(folder):
    index, app = minisearch.open_index(folder / "index"), minisearch.create_app(folder / "index")
    # Compiling kernels is not what is capped.
    index.search("title:ot*")
    index.rank("otter")
    read("a.html", b"<p>otter")
    given = SimpleNamespace(folder=folder, index=index, client=app.test_client())
    run_capped({name: partial(case, given) for name, (case, _) in CASES.items()})


if __name__ == "__main__":
    _run(Path(sys.argv[1]))
