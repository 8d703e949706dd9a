"""The second stage of a build: everything that depends on more than one page."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from minisearch.errors import SourceError
from minisearch.extract.addresses import host_of
from minisearch.graph.links import LinkGraph, starts_of
from minisearch.graph.mends import Mends
from minisearch.index.broken import broken_links
from minisearch.index.furniture import mark_furniture
from minisearch.index.identity import NO_PAGE, Directory, choose_representatives, unique_ids
from minisearch.index.link_table import Target
from minisearch.index.numbering import number_all, numbering
from minisearch.index.survey import SiteSurvey
from minisearch.index.templates import group_by_site
from minisearch.index.titles import clean_titles
from minisearch.index.votes import (
    Links,
    NamedLink,
    anchor_lines,
    counted_links,
    link_graph,
    mark_promotional,
    mark_prose,
    without,
)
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
    hosts: Array  # a number for each site
    graph: LinkGraph  # with self-links
    links: Links  # all of them, whether they count or not
    link_texts: list[bytes]
    broken: list[tuple[int, str]]
    skipped: list[Skipped]


def settle_documents(
    survey: SiteSurvey, sources: Sequence[Source], mends: Mends, withheld: Collection[NamedLink] = ()
) -> Documents:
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

    document_of = np.where(representatives == NO_PAGE, NO_PAGE, np.cumsum(is_document)[representatives] - 1)
    linking, linked = (
        np.where(is_document, document_of, NO_PAGE)[links["page"]],
        np.append(document_of, NO_PAGE)[targets],
    )
    inside, lost = (linking != NO_PAGE) & (linked != NO_PAGE), (linking != NO_PAGE) & (targets == NO_PAGE)
    texts, addresses = list(survey.link_texts), list(survey.targets)
    flags = _link_flags(links, blocks, block_starts, texts, addresses)
    document_ids = [ids[number] for number in numbers]
    between = Links(linking[inside], linked[inside], links["text"][inside], flags[inside])
    counted = counted_links(without(between, withheld, document_ids, texts), mends)
    host_numbers = numbering()
    hosts = number_all(host_numbers, [host_of(pages[number].address) for number in numbers])
    text_starts = starts_of([summary.text_size for summary in summaries])
    return Documents(
        [pages[number] for number in numbers],
        document_ids,
        [titles[number] for number in numbers],
        anchor_lines(len(kept), counted, texts),
        np.column_stack((text_starts[kept], text_starts[kept + 1])),
        np.column_stack((block_starts[kept], block_starts[kept + 1])),
        np.ascontiguousarray(blocks["kind"]),
        hosts,
        link_graph(counted, hosts, np.array(list(map(bool, texts)), np.bool_), mends),
        between,
        texts,
        broken_links(linking[lost], links["target"][lost], addresses, set(host_numbers)),
        skipped,
    )


def _link_flags(
    links: Array, blocks: Array, block_starts: Array, texts: list[bytes], targets: list[Target]
) -> Array:
    """With what the site as a whole shows added to what the markup said."""
    in_block = links["block"] >= 0
    places = np.where(in_block, block_starts[links["page"]] + links["block"], len(blocks))
    is_furniture = np.append(blocks["kind"] & CONTENT_BIT == 0, False)[places]
    flags: Array = links["flags"] | is_furniture * np.uint8(LINK_IN_FURNITURE)
    linked_sizes = np.bincount(places, np.array(list(map(len, texts)))[links["text"]], len(blocks) + 1)
    mark_prose(flags, (np.append(blocks["size"], 0) - linked_sizes)[places])
    mark_promotional(links, flags, texts, targets)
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
