"""The second stage of a build: everything that depends on more than one page."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from minisearch.errors import SourceError
from minisearch.extract.addresses import host_of
from minisearch.graph.links import LinkGraph, starts_of
from minisearch.graph.mends import Mends
from minisearch.index.broken import broken_links
from minisearch.index.furniture import Furniture
from minisearch.index.identity import NO_PAGE, Directory, choose_representatives, unique_ids
from minisearch.index.link_texts import LinkTexts
from minisearch.index.numbering import number_all, numbering
from minisearch.index.survey import SiteSurvey, block_places
from minisearch.index.templates import group_by_site
from minisearch.index.titles import clean_titles
from minisearch.index.votes import (
    AnchorText,
    Links,
    NamedLink,
    anchor_text,
    counted_links,
    link_graph,
    settle_flags,
    without,
)
from minisearch.kernel import Array
from minisearch.page import CONTENT_BIT, Page
from minisearch.sources.source import Skipped, Source


class Documents(NamedTuple):
    """The pages that can be results. A document's number is its place in each of these."""

    pages: list[Page]
    ids: list[str]
    titles: list[str]
    anchors: AnchorText
    text_spans: Array  # in the store's joined text
    block_spans: Array  # in `block_kinds`
    block_kinds: Array
    hosts: Array  # a number for each site
    graph: LinkGraph  # with self-links
    links: Links  # all of them, whether they count or not
    link_texts: LinkTexts
    broken: list[tuple[int, str]]
    skipped: list[Skipped]


def settle_documents(
    survey: SiteSurvey, sources: Sequence[Source], mends: Mends, withheld: Collection[NamedLink] = ()
) -> Documents:
    """Uses `survey` up: its largest parts are let go as soon as they have served."""
    summaries = survey.summaries
    pages = [summary.page for summary in summaries]
    ids = unique_ids(pages, sources)
    addresses, address_uses = list(survey.targets), survey.target_uses()
    survey.targets.clear()
    directory = Directory(pages)
    targets = directory.find_all(addresses)
    links_in = np.bincount(targets[targets != NO_PAGE], address_uses[targets != NO_PAGE], len(pages))
    representatives, skipped = choose_representatives(summaries, directory, links_in)
    _require_pages(pages, representatives, sources, survey.skipped + skipped)
    del directory
    kept = np.flatnonzero(representatives == np.arange(len(pages)))
    numbers = kept.tolist()
    document_ids, host_numbers = [ids[number] for number in numbers], numbering()
    hosts = number_all(host_numbers, [host_of(pages[number].address) for number in numbers])

    sites = group_by_site(pages, numbers)
    titles = clean_titles(summaries, sites)
    text_starts = starts_of([summary.text_size for summary in summaries])
    block_starts = starts_of([summary.block_count for summary in summaries])
    furniture = Furniture(
        sites,
        len(pages),
        lambda page: survey.blocks(*block_starts[page : page + 2].tolist())["hash"].tolist(),
    )
    texts, first_texts = survey.link_texts.finish()
    block_kinds, links, lost = _sweep(survey, block_starts, furniture, representatives, targets, first_texts)
    broken = broken_links(lost[0], lost[1], addresses, set(host_numbers))
    del addresses, sites, first_texts, lost
    summaries.clear()

    counted = counted_links(without(links, withheld, document_ids, texts), mends)
    return Documents(
        [pages[number] for number in numbers],
        document_ids,
        [titles[number] for number in numbers],
        anchor_text(len(kept), counted, texts),
        np.column_stack((text_starts[kept], text_starts[kept + 1])),
        np.column_stack((block_starts[kept], block_starts[kept + 1])),
        block_kinds,
        hosts,
        link_graph(counted, hosts, texts.has_wording(), mends),
        links,
        texts,
        broken,
        skipped,
    )


def _sweep(
    survey: SiteSurvey,
    block_starts: Array,
    furniture: Furniture,
    representatives: Array,
    targets: Array,
    first_texts: Array,
) -> tuple[Array, Links, Array]:
    """Goes through the blocks and links, a batch at a time. `targets` has the page of each target.

    Returns every block's kind, the links between documents, and two rows for the links that lead to no
    page: their documents and their targets.
    """
    is_document = representatives == np.arange(len(representatives))
    document_of = np.where(representatives == NO_PAGE, NO_PAGE, np.cumsum(is_document)[representatives] - 1)
    linkers, linkables = np.where(is_document, document_of, NO_PAGE), np.append(document_of, NO_PAGE)[targets]
    between = Links(*(np.empty(survey.link_count, kind) for kind in ("i4", "i4", "i4", "u1")))
    kinds, lost, filled = np.empty(block_starts[-1], np.uint8), [], 0
    for pages, starts, blocks, links in survey.batches(block_starts):
        furniture.mark(pages, blocks, starts)
        kinds[block_starts[pages.start] : block_starts[pages.stop]] = blocks["kind"]
        in_furniture = np.append(blocks["kind"] & CONTENT_BIT == 0, False)[block_places(links, starts)]
        linking, linked = linkers[pages][links["page"]], linkables[links["target"]]
        inside = np.flatnonzero((linking != NO_PAGE) & (linked != NO_PAGE))
        columns = linking, linked, first_texts[links["text"]], settle_flags(links["flags"], in_furniture)
        for whole, own in zip(between, columns, strict=True):
            whole[filled : filled + len(inside)] = own[inside]
        filled += len(inside)
        astray = (linking != NO_PAGE) & (targets[links["target"]] == NO_PAGE)
        lost.append(np.array([linking[astray], links["target"][astray]], np.int32))
    return kinds, Links(*(column[:filled] for column in between)), np.hstack(lost)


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
