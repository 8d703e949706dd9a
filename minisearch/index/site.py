"""The second stage of a build: everything that depends on more than one page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minisearch.errors import SourceError
from minisearch.graph.links import LinkGraph, starts_of
from minisearch.index.furniture import mark_furniture
from minisearch.index.identity import NO_PAGE, Directory, choose_representatives, unique_ids
from minisearch.index.survey import SiteSurvey
from minisearch.index.templates import group_by_site
from minisearch.index.titles import clean_titles
from minisearch.index.votes import Links, anchor_lines, link_graph
from minisearch.kernel import Array
from minisearch.page import CONTENT_BIT, LINK_IN_FURNITURE, Page
from minisearch.sources.source import Skipped, Source


class Documents(NamedTuple):
    """The pages that can be results. A document's number is its place in each of these."""

    pages: list[Page]
    ids: list[str]
    titles: list[str]
    anchors: list[bytes]
    text_spans: Array  # in the store's joined text
    block_spans: Array  # in `block_kinds`
    block_kinds: Array
    graph: LinkGraph
    skipped: list[Skipped]


def settle_documents(survey: SiteSurvey, sources: Sequence[Source]) -> Documents:
    summaries = survey.summaries
    pages = [summary.page for summary in summaries]
    ids = unique_ids(pages, sources)
    directory = Directory(pages)
    links = survey.links()
    targets = directory.find_all(survey.targets)[links["target"]]
    links_in = np.bincount(targets[targets != NO_PAGE], minlength=len(pages))
    representatives, skipped = choose_representatives(summaries, directory, links_in)
    _require_pages(pages, representatives, sources, survey.skipped + skipped)
    is_document = representatives == np.arange(len(pages))
    kept = np.flatnonzero(is_document)
    numbers = kept.tolist()

    sites = group_by_site(pages, numbers)
    blocks, block_starts = survey.blocks(), starts_of([summary.block_count for summary in summaries])
    mark_furniture(blocks, block_starts, sites)
    titles = clean_titles(summaries, sites)
    kinds = np.ascontiguousarray(blocks["kind"])

    document_of = np.where(representatives == NO_PAGE, NO_PAGE, np.cumsum(is_document)[representatives] - 1)
    targets = np.append(document_of, NO_PAGE)[targets]
    inside = is_document[links["page"]] & (targets != NO_PAGE)
    flags = _with_furniture(links, kinds, block_starts)
    resolved = Links(
        document_of[links["page"][inside]], targets[inside], links["text"][inside], flags[inside]
    )
    text_starts = starts_of([summary.text_size for summary in summaries])
    return Documents(
        [pages[number] for number in numbers],
        [ids[number] for number in numbers],
        [titles[number] for number in numbers],
        anchor_lines(len(kept), resolved, list(survey.link_texts)),
        np.column_stack((text_starts[kept], text_starts[kept + 1])),
        np.column_stack((block_starts[kept], block_starts[kept + 1])),
        kinds,
        link_graph(len(kept), resolved),
        skipped,
    )


def _with_furniture(links: Array, kinds: Array, block_starts: Array) -> Array:
    flags: Array = links["flags"].copy()
    in_block = np.flatnonzero(links["block"] >= 0)
    blocks = block_starts[links["page"][in_block]] + links["block"][in_block]
    flags[in_block[kinds[blocks] & CONTENT_BIT == 0]] |= LINK_IN_FURNITURE
    return flags


def _require_pages(
    pages: Sequence[Page], representatives: Array, sources: Sequence[Source], skipped: list[Skipped]
) -> None:
    fruitful = {page.source for page, kept in zip(pages, representatives != NO_PAGE, strict=True) if kept}
    archives = {number for number, source in enumerate(sources) if source.is_archive}
    if fruitful & archives:  # newer archives may hold every page of an older one
        fruitful |= archives
    for number, source in enumerate(sources):
        if number not in fruitful:
            reasons = "; ".join(sorted({each.reason for each in skipped}))
            raise SourceError(f"Every page in {source.path} was skipped: {reasons}.")
