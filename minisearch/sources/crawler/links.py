"""Where a fetched page leads."""

import functools
import re
from typing import NamedTuple

from minisearch.extract.addresses import resolve
from minisearch.extract.formats import read_document
from minisearch.extract.html import obey_robots
from minisearch.extract.robots_header import robots_directives
from minisearch.page import LINK_NOFOLLOW, Page
from minisearch.sources.crawler.response import Response
from minisearch.sources.crawler.spelling import tidy

_NAMES_A_PATH = re.compile(rb"(?:https?:)?+[\w./]")


class Exits(NamedTuple):
    links: list[str]
    unfollowed: list[str]  # marked nofollow
    refresh: str  # the target of a meta refresh
    text: bytes


def read_exits(address: str, response: Response) -> Exits:
    """Raises PageError for a body that is not what its type says."""
    page = read_document(Page(address, address, address), response.body, response.header("Content-Type"))
    obey_robots(page, robots_directives(response.all_headers("X-Robots-Tag")))
    # An index page names each target hundreds of times, with different fragments.
    hrefs = dict.fromkeys(
        (line.partition(b"\t")[0].partition(b"#")[0], flags & LINK_NOFOLLOW)
        for line, flags in zip(page.links.split(b"\n"), page.link_flags, strict=False)
    )
    exits = Exits([], [], page.redirect and tidy(page.redirect), page.text)
    base = page.base or address
    folder = resolve(base, ".")
    for href, is_nofollow in hrefs:
        # Most links lead to the same place from any page of a folder, so they share a cache entry.
        if target := _target(folder if _NAMES_A_PATH.match(href) else base, href):
            (exits.unfollowed if is_nofollow else exits.links).append(target)
    if page.canonical:
        exits.links.append(tidy(page.canonical))
    return exits


@functools.lru_cache(maxsize=1 << 14)
def _target(base: str, href: bytes) -> str:
    return tidy(resolve(base, href.decode(errors="replace")))
