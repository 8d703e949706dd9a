"""Turns results into the pieces that templates show."""

from collections.abc import Sequence
from urllib.parse import unquote

import ada_url
from markupsafe import Markup, escape

from minisearch.search.results import Span

_MOST_CRUMBS = 5


def marked(text: str, spans: Sequence[Span]) -> Markup:
    """`text`, escaped, with its spans highlighted."""
    pieces, done = [], 0
    for start, end in spans:
        start = max(start, done)
        if start < end:
            pieces.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
            done = end
    return Markup("".join(pieces)) + text[done:]


def web_address(url: str) -> ada_url.URL | None:
    """`url` as a browser would read it, if that is an http(s) address. No other may become a link."""
    try:
        address = ada_url.URL(url)
    except ValueError:
        return None
    return address if address.protocol in ("http:", "https:") else None


def breadcrumb(url: str) -> list[str]:
    address = web_address(url)
    path = address.host + address.pathname if address else url.partition("#")[0]
    crumbs = [unquote(crumb) for crumb in path.split("/") if crumb]
    if len(crumbs) > 1 and crumbs[-1] in ("index.html", "index.htm"):
        crumbs.pop()
    return crumbs if len(crumbs) <= _MOST_CRUMBS else [crumbs[0], "…", *crumbs[2 - _MOST_CRUMBS :]]


def page_numbers(current: int, last: int) -> list[int | None]:
    """The first, the last and those around the current one, with None for each gap."""
    shown = sorted(number for number in {1, last, current - 1, current, current + 1} if 1 <= number <= last)
    numbers: list[int | None] = []
    for before, number in zip([0, *shown], shown, strict=False):
        numbers += [number] if number == before + 1 else [None, number]
    return numbers
