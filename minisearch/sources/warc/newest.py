"""Which capture stands for each page."""

from collections import defaultdict
from collections.abc import Iterable

from minisearch.extract.addresses import page_key, path_of, resolve
from minisearch.extract.formats import Format, format_of
from minisearch.sources.selection import is_source_copy
from minisearch.sources.source import Skipped
from minisearch.sources.warc.captures import Capture

_SUCCESSES = (200, 203)
_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)


def redirect_of(capture: Capture) -> str:
    location = capture.headers.get("location", "").partition("\n")[0]
    return resolve(capture.address, location) if location and capture.status in _REDIRECTS else ""


def format_in(capture: Capture) -> Format | None:
    """None unless the capture is a page that can be read."""
    return format_of(content_type(capture), capture.address) if _succeeded(capture) else None


def content_type(capture: Capture) -> str:
    return capture.headers.get("content-type", "").rpartition("\n")[2]


def choose_newest(captures: Iterable[Capture], skipped: list[Skipped]) -> list[Capture]:
    """One page or redirect for each page key, in the keys' order. `captures` are oldest first."""
    by_key = defaultdict(list)
    for capture in captures:
        if path_of(capture.address) != "robots.txt":
            by_key[page_key(capture.address)].append(capture)
    chosen = {}
    for key, history in sorted(by_key.items()):
        if current := _current(key, history):
            chosen[key] = current
        elif not _succeeded(last := history[-1]):
            reason = (
                f"HTTP {last.status}" if last.payload else "revisit of a capture that is not in the archive"
            )
            skipped.append(Skipped(last.address, reason))
    html_keys = {key for key, capture in chosen.items() if format_in(capture) is Format.HTML}

    def is_copy(capture: Capture) -> bool:
        is_text = format_in(capture) in (Format.MARKDOWN, Format.TEXT)
        return is_text and is_source_copy(capture.address, lambda address: page_key(address) in html_keys)

    return [capture for capture in chosen.values() if not (html_keys and is_copy(capture))]


def _current(key: str, history: list[Capture]) -> Capture | None:
    # A server may answer `dir` with a 404 and `dir/` with the page, so each spelling has its own fate.
    fates: dict[str, Capture] = {}
    for capture in history:
        target = redirect_of(capture)
        # Other answers, such as a 503 or a redirect from http to https, say nothing of the page.
        if _succeeded(capture) or capture.status in _GONE or (target and page_key(target) != key):
            spelling = capture.address.partition("://")[2]
            fates.pop(spelling, None)
            fates[spelling] = capture
    if pages := [capture for capture in fates.values() if format_in(capture)]:
        # The id must not depend on which spelling a crawl happened to fetch last.
        copies = [page for page in pages if _content(page) == _content(pages[-1])]
        return min(copies, key=lambda page: len(page.address))
    return next(filter(redirect_of, reversed(fates.values())), None)


def _succeeded(capture: Capture) -> bool:
    return capture.status in _SUCCESSES and capture.payload is not None


def _content(capture: Capture) -> object:
    return capture.payload and capture.payload.digest, capture.headers
