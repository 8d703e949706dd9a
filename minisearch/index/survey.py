"""The first stage of a build: read a batch of pages, and note what the site-wide stage needs of them."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from minisearch.errors import PageError
from minisearch.extract.addresses import page_key, resolve
from minisearch.graph.links import starts_of
from minisearch.index.store import PackedPages, pack_pages
from minisearch.index.updates import stamp_number
from minisearch.kernel import Array, kernel
from minisearch.page import BLOCK_END, CONTENT_BIT, FRAGMENT_MARK, LINK_NOFOLLOW, Page
from minisearch.sources.source import Item, Skipped

BLOCK = np.dtype(
    [("hash", "u8"), ("size", "i4"), ("kind", "u1"), ("join", "u1"), ("linked", "?")], align=True
)
LINK = np.dtype([("page", "i4"), ("target", "i4"), ("text", "i4"), ("block", "i4"), ("flags", "u1")])

_MAIN_HEADING = re.compile(rb"\nm([^\t\n]{1,500})")


class RecordLink(NamedTuple):
    """A JSON Lines link: an `_id` in the same source or, failing that, an address."""

    source: int
    name: str
    key: str


Target = str | RecordLink  # a str is a page key


class Summary(msgspec.Struct, gc=False):
    page: Page  # without its text or links
    heading: str
    text_size: int
    block_count: int
    digest: int  # of its content; 0 when it has none


class Survey(NamedTuple):
    summaries: list[Summary]
    blocks: Array
    links: Array  # `target` and `text` index the next two
    targets: list[Target]
    link_texts: list[bytes]
    skipped: list[Skipped]


def numbering() -> defaultdict[Any, int]:
    """A dict that gives each new key the next number."""
    return defaultdict(itertools.count().__next__)


def number_all(numbers: defaultdict[Any, int], keys: Sequence[Hashable]) -> Array:
    return np.fromiter(map(numbers.__getitem__, keys), np.int32, len(keys))


def survey_batch(items: Sequence[Item]) -> tuple[Survey, PackedPages]:
    pages, stamps, skipped = [], [], []
    for item in items:
        try:
            page = item.read()
        except PageError as error:
            skipped.append(Skipped(item.name, str(error)))
        else:
            if page.noindex:  # nothing that such a page says is kept
                page = Page(page.id, "", page.address, page.source, redirect=page.redirect, noindex=True)
            pages.append(page)
            stamps.append(stamp_number(item))
    text = b"".join(page.text for page in pages)
    block_starts = starts_of([len(page.joins) for page in pages])
    blocks, digests = np.zeros(block_starts[-1], BLOCK), np.zeros(len(pages), np.uint64)
    _hash_blocks(np.frombuffer(text, np.uint8), block_starts, blocks, digests)
    blocks["join"] = np.frombuffer(b"".join(page.joins for page in pages), np.uint8)
    links, targets, link_texts = _gather_links(pages)
    in_block = links[links["block"] >= 0]
    blocks["linked"][block_starts[in_block["page"]] + in_block["block"]] = True
    summaries = list(map(_summarise, pages, digests.tolist()))
    return Survey(summaries, blocks, links, targets, link_texts, skipped), pack_pages(pages, text, stamps)


def _summarise(page: Page, digest: int) -> Summary:
    found = None if page.verbatim else _MAIN_HEADING.search(b"\n" + page.text)
    heading = " ".join(found[1].decode(errors="ignore").split()) if found else ""
    bare = msgspec.structs.replace(page, text=b"", joins=b"", links=b"", link_blocks=b"", link_flags=b"")
    return Summary(bare, heading, len(page.text), len(page.joins), digest)


@kernel
def _hash_blocks(text: Array, block_starts: Array, blocks: Array, digests: Array) -> None:
    prime = np.uint64(0x100000001B3)  # FNV-1a
    at = 0
    for page in range(len(digests)):
        for block in blocks[block_starts[page] : block_starts[page + 1]]:
            start = at
            value = np.uint64(0xCBF29CE484222325)
            while text[at] != BLOCK_END and text[at] != FRAGMENT_MARK:
                value = (value ^ np.uint64(text[at])) * prime
                at += 1
            block.hash, block.size, block.kind = value, at - start - 1, text[start]
            if block.kind & CONTENT_BIT:
                digests[page] = (digests[page] ^ value) * prime
            while text[at] != BLOCK_END:
                at += 1
            at += 1


class _Resolved(dict[bytes, int]):
    """The target numbers of hrefs from one folder. Its pages repeat each other's links many times over."""

    def __init__(self, base: str, targets: defaultdict[Target, int]) -> None:
        self._base, self._targets = base, targets
        self._above = [resolve(base, "../" * steps + "./") for steps in range(min(base.count("/"), 16))]

    def __missing__(self, href: bytes) -> int:
        base, rest = self._base, href
        # From the folder that it climbs to, a link is the same as many from other folders.
        if steps := (len(href) - len(href.lstrip(b"./"))) // 3:
            if steps < len(self._above) and href.startswith(b"../" * steps):
                base, rest = self._above[steps], href[3 * steps - 2 :]
        elif href.startswith((b"/", b"https://", b"http://")) and self._above:
            base = self._above[-1]
        self[href] = number = self._targets[_target_key(base, rest)]
        return number


@functools.lru_cache(1 << 17)
def _target_key(base: str, href: bytes) -> str:
    return page_key(resolve(base, href.decode(errors="replace")))


def _gather_links(pages: Sequence[Page]) -> tuple[Array, list[Target], list[bytes]]:
    targets, texts = numbering(), numbering()
    folders: dict[str, _Resolved] = {}
    target_numbers: list[int] = []
    text_numbers: list[int] = []
    for page in pages:
        if not page.links:
            continue
        cells = page.links.replace(b"\n", b"\t").split(b"\t")
        hrefs, base = cells[:-1:2], page.base or page.address
        text_numbers += map(texts.__getitem__, cells[1::2])
        if page.verbatim:
            target_numbers += (targets[_record_link(page, href.decode())] for href in hrefs)
            continue
        # Only an href like ?page=2 depends on more than the folder.
        if not (page.links.startswith(b"?") or b"\n?" in page.links):
            base = base.partition("?")[0].rpartition("/")[0] + "/"
        if base not in folders:
            folders[base] = _Resolved(base, targets)
        target_numbers += map(folders[base].__getitem__, hrefs)
    links = np.empty(len(target_numbers), LINK)
    links["page"] = np.repeat(np.arange(len(pages)), [len(page.link_flags) for page in pages])
    links["target"], links["text"] = target_numbers, text_numbers
    links["block"] = np.frombuffer(b"".join(page.link_blocks for page in pages), "<i4")
    links["flags"] = np.frombuffer(b"".join(page.link_flags for page in pages), np.uint8)
    return links, list(targets), list(texts)


def _record_link(page: Page, name: str) -> RecordLink:
    base = page.address or (name if "://" in name else "")
    return RecordLink(page.source, name, base and page_key(resolve(base, name)))


class SiteSurvey:
    """The surveys of all batches, joined."""

    def __init__(self) -> None:
        self.summaries: list[Summary] = []
        self.skipped: list[Skipped] = []
        self.targets: defaultdict[Target, int] = numbering()
        self.link_texts: defaultdict[bytes, int] = numbering()
        self._blocks: list[Array] = []
        self._links: list[Array] = []

    def add(self, survey: Survey) -> None:
        links = survey.links
        links["page"] += len(self.summaries)
        links["target"] = number_all(self.targets, survey.targets)[links["target"]]
        links["text"] = number_all(self.link_texts, survey.link_texts)[links["text"]]
        self._links.append(links)
        self._blocks.append(survey.blocks)
        self.summaries += survey.summaries
        self.skipped += survey.skipped

    def followed_keys(self) -> set[str]:
        """The keys of the pages that links lead to, other than `nofollow` ones."""
        links, targets = self.links(), list(self.targets)
        followed = np.flatnonzero(np.bincount(links["target"][links["flags"] & LINK_NOFOLLOW == 0]))
        return {target for number in followed.tolist() if isinstance(target := targets[number], str)}

    def blocks(self) -> Array:
        return np.concatenate([np.empty(0, BLOCK), *self._blocks], dtype=BLOCK)

    def links(self) -> Array:
        return np.concatenate([np.empty(0, LINK), *self._links])
