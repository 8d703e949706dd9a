"""The first stage of a build: read a batch of pages, and note what the site-wide stage needs of them."""

import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from minisearch.errors import PageError
from minisearch.graph.links import starts_of
from minisearch.index.link_table import LinkTable, Target, resolve_links
from minisearch.index.link_texts import PackedTexts, TextCollector, pack_texts
from minisearch.index.numbering import number_all, numbering
from minisearch.index.spool import Spool
from minisearch.index.store import PackedPages, pack_pages
from minisearch.index.updates import CarriedPage, StoredPage, stamp_number
from minisearch.index.votes import mark_wording
from minisearch.kernel import Array, kernel
from minisearch.page import BLOCK_END, CONTENT_BIT, FRAGMENT_MARK, LINK_NOFOLLOW, Page
from minisearch.sources.source import Item, Skipped

BLOCK = np.dtype(
    [("hash", "u8"), ("size", "i4"), ("kind", "u1"), ("join", "u1"), ("linked", "?")], align=True
)
LINK = np.dtype([("page", "i4"), ("target", "i4"), ("text", "i4"), ("block", "i4"), ("flags", "u1")])

_MAIN_HEADING = re.compile(rb"\nm([^\t\n]{1,500})")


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
    link_texts: PackedTexts
    skipped: list[Skipped]


def survey_batch(items: Sequence[Item]) -> tuple[Survey, PackedPages]:
    pages, known_links, stamps, skipped = [], [], [], []
    for item in items:
        try:
            page = item.read()
        except PageError as error:
            skipped.append(Skipped(item.name, str(error)))
        else:
            if page.noindex:  # nothing that such a page says is kept
                page = Page(page.id, "", page.address, page.source, redirect=page.redirect, noindex=True)
            pages.append(page)
            known_links.append(item.links() if isinstance(item, StoredPage | CarriedPage) else None)
            stamps.append(stamp_number(item))
    text = b"".join(page.text for page in pages)
    block_starts = starts_of([len(page.joins) for page in pages])
    blocks, digests = np.zeros(block_starts[-1], BLOCK), np.zeros(len(pages), np.uint64)
    _hash_blocks(np.frombuffer(text, np.uint8), block_starts, blocks, digests)
    blocks["join"] = np.frombuffer(b"".join(page.joins for page in pages), np.uint8)
    table = resolve_links(pages, known_links)
    links = _link_rows(pages, table)
    places = block_places(links, block_starts)
    blocks["linked"][places[places < len(blocks)]] = True
    text_sizes = np.fromiter(map(len, table.texts), np.int64, len(table.texts))
    linked_sizes = np.bincount(places, text_sizes[links["text"]], len(blocks) + 1)
    mark_wording(links, (np.append(blocks["size"], 0) - linked_sizes)[places], table.texts, table.targets)
    summaries = list(map(_summarise, pages, digests.tolist()))
    survey = Survey(summaries, blocks, links, table.targets, pack_texts(table.texts), skipped)
    return survey, pack_pages(pages, text, table, stamps)


def block_places(links: Array, block_starts: Array) -> Array:
    """Each link's block among those of its batch; one past the last if it has none."""
    places: Array = block_starts[links["page"]] + links["block"]
    places[links["block"] < 0] = block_starts[-1]
    return places


def _summarise(page: Page, digest: int) -> Summary:
    found = None if page.verbatim else _MAIN_HEADING.search(b"\n" + page.text)
    heading = " ".join(found[1].decode(errors="ignore").split()) if found else ""
    bare = msgspec.structs.replace(page, text=b"", joins=b"", links=b"", link_blocks=b"", link_flags=b"")
    bare.language = sys.intern(page.language)  # the build holds every summary, so equal strings are shared
    heading = page.title if heading == page.title else heading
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


def _link_rows(pages: Sequence[Page], table: LinkTable) -> Array:
    links = np.empty(len(table.numbers), LINK)
    links["page"] = np.repeat(np.arange(len(pages)), [len(page.link_flags) for page in pages])
    links["target"], links["text"] = table.numbers.T
    links["block"] = np.frombuffer(b"".join(page.link_blocks for page in pages), "<i4")
    links["flags"] = np.frombuffer(b"".join(page.link_flags for page in pages), np.uint8)
    return links


class SurveyedBatch(NamedTuple):
    pages: slice
    block_starts: Array
    blocks: Array
    links: Array  # `page` counts from the batch's first


class SiteSurvey:
    """The surveys of all batches, joined. Blocks and links are many, so they wait in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.summaries: list[Summary] = []
        self.skipped: list[Skipped] = []
        self.targets: defaultdict[Target, int] = numbering()
        self.link_texts = TextCollector()
        self._blocks, self._links = Spool(folder, BLOCK), Spool(folder, LINK)
        self._first_pages, self._first_links = [0], [0]

    @property
    def link_count(self) -> int:
        return self._first_links[-1]

    def add(self, survey: Survey) -> None:
        links = survey.links
        links["target"] = number_all(self.targets, survey.targets)[links["target"]]
        links["text"] += self.link_texts.add(survey.link_texts)
        self._blocks.append(survey.blocks)
        self.summaries += survey.summaries
        self.skipped += survey.skipped
        self._first_pages.append(len(self.summaries))
        self._first_links.append(self._links.append(links) + len(links))

    def target_uses(self, ignoring: int = 0) -> Array:
        """How many links lead to each target, other than those with a flag of `ignoring`."""
        uses = np.zeros(len(self.targets), np.int64)
        for span in itertools.pairwise(self._first_links):
            links = self._links.read(*span)
            np.add.at(uses, links["target"][links["flags"] & ignoring == 0], 1)
        return uses

    def followed_keys(self) -> set[str]:
        """The keys of the pages that links lead to, other than `nofollow` ones."""
        followed = itertools.compress(self.targets, self.target_uses(LINK_NOFOLLOW).tolist())
        return {target for target in followed if isinstance(target, str)}

    def blocks(self, start: int, end: int) -> Array:
        return self._blocks.read(start, end)

    def batches(self, block_starts: Array) -> Iterator[SurveyedBatch]:
        """`block_starts` has every page's."""
        page_spans, link_spans = map(itertools.pairwise, (self._first_pages, self._first_links))
        for (first, end), link_span in zip(page_spans, link_spans, strict=True):
            starts = block_starts[first : end + 1]
            blocks, links = self.blocks(starts[0], starts[-1]), self._links.read(*link_span)
            yield SurveyedBatch(slice(first, end), starts - starts[0], blocks, links)
