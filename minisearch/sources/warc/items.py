"""The pages of all the archives in a build."""

import contextlib
import itertools
import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from minisearch.errors import SourceError
from minisearch.extract.addresses import path_of
from minisearch.extract.formats import read_document
from minisearch.extract.html import obey_robots
from minisearch.extract.robots_header import robots_directives
from minisearch.page import Page
from minisearch.sources.selection import Selection
from minisearch.sources.source import Skipped, Source
from minisearch.sources.warc.captures import Capture, Payload, list_captures, payload_digest, resolve_revisits
from minisearch.sources.warc.framing import Record, read_records
from minisearch.sources.warc.newest import choose_newest, content_type, redirect_of
from minisearch.sources.warc.responses import body_of, response_in

_CHANGED = "the archive changed while it was being read"


class Redirect(msgspec.Struct, gc=False):
    name: str
    target: str
    source: int
    size: int = 0

    @property
    def stamp(self) -> str:
        return f"{self.source} {self.name} -> {self.target}"

    def read(self) -> Page:
        return Page(self.name, self.name, self.name, self.source, redirect=self.target)

    def portable(self) -> "Redirect":
        return self


class ArchivedPage(msgspec.Struct, gc=False):
    capture: Capture
    payload: Payload
    record: Record | None = None  # carried along only when a worker could not seek to it

    @property
    def name(self) -> str:
        return self.capture.address

    @property
    def size(self) -> int:
        return self.payload.size

    @property
    def stamp(self) -> str:
        capture = self.capture
        return f"{capture.source} {self.name} {capture.status} {capture.headers!a} {self.payload.digest:x}"

    def read(self) -> Page:
        response = response_in(self.record or self._fetch())
        if payload_digest(response) != self.payload.digest:
            raise SourceError(f"Cannot read {self.payload.path}: {_CHANGED}.")
        headers = self.capture.headers
        page = Page(self.name, self.name, self.name, self.capture.source)
        page.language = headers.get("content-language", "")
        read_document(page, body_of(response), content_type(self.capture))
        return obey_robots(page, robots_directives(headers.get("x-robots-tag", "").splitlines()))

    def portable(self) -> "ArchivedPage":
        return msgspec.structs.replace(self, record=self.record or self._fetch())

    def _fetch(self) -> Record:
        with _reading(self.payload.path):
            for record in read_records(Path(self.payload.path), _reported, self.payload.place.offset):
                return record
        raise SourceError(f"Cannot read {self.payload.path}: {_CHANGED}.")


def list_archives(sources: Mapping[int, Source], skipped: list[Skipped]) -> Iterator[Redirect | ArchivedPage]:
    """`sources` are by number. They are read together, so that a page's newest capture can be in any."""
    selections = {number: Selection(source) for number, source in sources.items()}
    packed_together: defaultdict[str, list[ArchivedPage]] = defaultdict(list)
    has_pages = False
    for capture in choose_newest(_captures_oldest_first(sources, skipped), skipped):
        selection, path = selections[capture.source], path_of(capture.address)
        if target := redirect_of(capture):
            yield Redirect(capture.address, target, capture.source)
        elif capture.payload and (selection.allows(path) or selection.names(path)):
            page, has_pages = ArchivedPage(capture, capture.payload), True
            if capture.payload.place.within:
                packed_together[capture.payload.path].append(page)
            else:
                yield page
    if not has_pages:
        paths = ", ".join(source.path for source in sources.values())
        reasons = "; ".join(sorted({each.reason for each in skipped}))
        raise SourceError(f"There are no pages to index in {paths}{reasons and ': '}{reasons}.")
    for path, pages in packed_together.items():
        yield from _with_records(path, pages)


def _captures_oldest_first(sources: Mapping[int, Source], skipped: list[Skipped]) -> list[Capture]:
    captures = []
    for number, source in sources.items():
        with _reading(source.path):
            found = list_captures(Path(source.path), number, skipped)
        if not found:
            raise SourceError(f"There are no whole WARC records of GET responses in {source.path}.")
        captures += found
    captures.sort(key=operator.attrgetter("time"))
    resolve_revisits(captures)
    return captures


def _with_records(path: str, pages: list[ArchivedPage]) -> Iterator[ArchivedPage]:
    """Inflates a file that was gzipped whole once more, rather than once for each page."""
    by_place = operator.attrgetter("payload.place")
    with _reading(path):
        records = read_records(Path(path), _reported)
        for place, sharing in itertools.groupby(sorted(pages, key=by_place), by_place):
            if (record := next((each for each in records if each.place == place), None)) is None:
                raise SourceError(f"Cannot read {path}: {_CHANGED}.")
            yield from (msgspec.structs.replace(page, record=record) for page in sharing)


def _reported(offset: int, fault: str) -> None:
    """Faults were reported when the file was listed."""


@contextlib.contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror or error}.") from error
