"""Ranks an index's pages, and keeps what explains their ranks."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from minisearch.extract.addresses import page_key
from minisearch.graph.links import LinkGraph, starts_of
from minisearch.graph.mends import Mends, find_enclaves, head_starts, hold_back
from minisearch.graph.rank import DAMPING
from minisearch.graph.traps import find_traps
from minisearch.index.arrays import (
    Strings,
    map_array,
    map_column,
    pack_arrays,
    save_arrays,
    save_columns,
    save_strings,
)
from minisearch.index.catalogue import Catalogue
from minisearch.kernel import Array

if TYPE_CHECKING:  # a search need not load the build
    from minisearch.index.site import Documents


class RankedGraph(NamedTuple):
    """An index's link graph. Pages go by number: their place in `ids`."""

    graph: LinkGraph  # the weighted votes, without self-links
    ids: list[str]
    titles: list[str]
    urls: list[str]
    ranks: Array
    jumps: Array  # each page's share of the random jumps
    self_linking: Array
    traps: list[list[int]]
    dangling: Array
    broken: list[tuple[int, str]]  # a page, and where it links within the indexed sites to no page
    damping: float


class Standing(NamedTuple):
    link_count: int
    dangling: Array
    traps: list[list[int]]


def write_standing(folder: Path, documents: "Documents", mends: Mends) -> Standing:
    linked, count = documents.graph, len(documents.ids)
    sources = linked.sources()
    other = sources != linked.targets
    graph = linked.keeping(other)
    standing = Standing(len(graph.targets), np.flatnonzero(np.diff(linked.starts) == 0), find_traps(linked))
    jumps = head_starts([page.date for page in documents.pages]) if mends.freshness else np.ones(count)
    enclaves = np.zeros(count, np.int64)
    if mends.traps:
        enclaves = find_enclaves(graph, standing.traps, _entrances(documents, graph))
    graph, jumps, ranks = hold_back(graph, jumps, enclaves)
    save_strings(folder, "broken_targets", (address for _, address in documents.broken))
    save_columns(
        folder,
        pagerank=ranks,
        jumps=jumps,
        link_counts=np.diff(graph.starts),
        is_dangling=np.diff(linked.starts) == 0,
    )
    pack_arrays(folder, link_weights=graph.weights)
    save_arrays(
        folder,
        link_targets=graph.targets,
        self_linking=sources[~other],
        trap_pages=np.array([page for trap in standing.traps for page in trap], np.int32),
        trap_starts=starts_of(list(map(len, standing.traps))),
        broken_sources=np.array([page for page, _ in documents.broken], np.int32),
    )
    return standing


def _entrances(documents: "Documents", graph: LinkGraph) -> Array:
    """The home pages of the sites that other sites link to or, if there are none such, of all."""
    hosts = documents.hosts
    homes = np.array([bool(page.address) and _is_home(page.address) for page in documents.pages])
    vouched_for = np.zeros(hosts.max() + 1, np.bool_)
    vouched_for[hosts[graph.targets[hosts[graph.sources()] != hosts[graph.targets]]]] = True
    return homes & vouched_for[hosts] if vouched_for.any() else homes


def _is_home(address: str) -> bool:
    return address.count("/") <= 3 and "/" not in page_key(address)


class StandingReader:
    def __init__(self, folder: Path, count: int) -> None:
        names = "self_linking", "trap_pages", "trap_starts", "broken_sources"
        self._arrays = {name: map_array(folder, name) for name in names}
        self.jumps, self._is_dangling = (map_column(folder, name, count) for name in ("jumps", "is_dangling"))
        self._broken_targets = Strings(folder, "broken_targets", len(self._arrays["broken_sources"]))

    def dangling(self) -> Array:
        return np.flatnonzero(self._is_dangling)

    def traps(self) -> list[list[int]]:
        pages, starts = (self._arrays[name].tolist() for name in ("trap_pages", "trap_starts"))
        return [pages[start:end] for start, end in itertools.pairwise(starts)]

    def ranked_graph(self, catalogue: Catalogue) -> RankedGraph:
        arrays, ids = self._arrays, catalogue.ids.all()
        return RankedGraph(
            catalogue.graph,
            ids,
            catalogue.titles.all(),
            catalogue.urls.all(ids),
            np.ascontiguousarray(catalogue.pagerank),
            np.ascontiguousarray(self.jumps),
            arrays["self_linking"],
            self.traps(),
            self.dangling(),
            list(zip(arrays["broken_sources"].tolist(), self._broken_targets.all(), strict=True)),
            DAMPING,
        )
