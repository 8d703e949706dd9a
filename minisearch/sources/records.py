"""Records, from JSON Lines (gzipped or not) or Python, with `_id`, `title`, `text`, `url` and `links`."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from minisearch.errors import PageError, SourceError
from minisearch.extract.addresses import resolve
from minisearch.extract.html import check_link_count, language_tag, one_line
from minisearch.extract.plain import read_plain_text
from minisearch.page import MAX_PAGE_BYTES, Page
from minisearch.sources.source import unknown_site

SUFFIXES = tuple(kind + packing for kind in (".jsonl", ".ndjson", ".json") for packing in ("", ".gz"))
_NO_BLOCK = (-1).to_bytes(4, "little", signed=True)


class _Record(msgspec.Struct, gc=False):
    id: str | int = msgspec.field(name="_id")
    title: str | None = None
    text: str | None = None
    url: str | None = None
    links: list[str | int] | None = None
    lang: str | None = None
    date: str | int | None = None


_decoder = msgspec.json.Decoder(_Record)


class RecordLine(msgspec.Struct, gc=False):
    name: str
    line: str
    source: int
    stamp: str = ""

    @property
    def size(self) -> int:
        return len(self.line)

    def portable(self) -> "RecordLine":
        return self

    def read(self) -> Page:
        if self.size > MAX_PAGE_BYTES:
            raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MB")
        try:
            record = _decoder.decode(self.line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise SourceError(f"{self.name}: {error}. Each line must be one JSON record.") from error
        if record.title is None and record.text is None:
            raise SourceError(f"{self.name}: the record has neither `title` nor `text`.")
        check_link_count(len(record.links or ()))
        page = Page(str(record.id), record.url or "", source=self.source, verbatim=True)
        page.address = page.url and resolve(unknown_site(self.source), page.url)
        page.title = one_line(record.title or "")
        page.language = language_tag(record.lang) if record.lang else ""
        page.date = str(record.date or "")
        if record.links:
            page.links = "".join(f"{link_name(str(link))}\t\n" for link in record.links).encode()
            page.link_blocks, page.link_flags = _NO_BLOCK * len(record.links), bytes(len(record.links))
        return read_plain_text(page, record.text or "")


def link_name(record_id: str) -> str:
    """An id as it stands in `Page.links`, where tabs and newlines are taken."""
    return record_id.replace("\t", "%09").replace("\n", "%0A")


def list_given_records(records: Iterable[object], name: str, source_number: int) -> Iterator[RecordLine]:
    number = 0
    for number, record in enumerate(records, 1):
        place = f"{name}, record {number}"
        try:  # copied at once: the caller may reuse one dict, and its other keys need not be JSON
            line = msgspec.json.encode(msgspec.convert(record, _Record)).decode()
        except (msgspec.ValidationError, UnicodeEncodeError) as error:
            raise SourceError(f"{place}: {error}.") from error
        yield RecordLine(place, line, source_number)
    if not number:
        raise SourceError(f"There are no records in {name}. An iterator can be read only once.")


def _cut_lines(file: io.TextIOWrapper) -> Iterator[str]:
    """Of a line that is too long, only enough to tell: a small gzipped file can hold an enormous one."""
    while line := file.readline(MAX_PAGE_BYTES + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = file.readline(1 << 20)
        # Joined files keep each one's BOM.
        yield line if len(line) > MAX_PAGE_BYTES else line.lstrip("\ufeff").strip()


def list_records(path: Path, source_number: int) -> Iterator[RecordLine]:
    number, found = 0, False
    try:
        with (
            gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file,
            io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4])) as text,
        ):
            for number, line in enumerate(_cut_lines(text), 1):
                if line:
                    found = True
                    yield RecordLine(f"{path.name}, line {number}", line, source_number)
    except UnicodeDecodeError as error:
        raise SourceError(f"{path} is not UTF-8 after line {number}. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise SourceError(f"Cannot read {path} after line {number}: {error}") from error
    if not found:
        raise SourceError(f"There are no records in {path}.")
