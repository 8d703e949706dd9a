"""Chooses the pages and links that a map of a site has room for, and lays them out."""

import functools
import weakref
from collections.abc import Callable, Mapping
from typing import NamedTuple

import networkx as nx
import numpy as np

from minisearch.index.catalogue import Catalogue
from minisearch.kernel import Array
from minisearch.search.facets import chosen_pages, count_facets, narrowed
from minisearch.search.neighbourhood import RankedPage, RankFlow, rank_flow
from minisearch.search.order import highest
from minisearch.search.searcher import Index

MOST_PAGES = 80
_MOST_DANGLING = 6
_MOST_TRAPS, _MOST_OF_A_TRAP = 4, 4
_KEPT_MAPS = 64
_SEED = 0
_PULL_TO_CENTRE = 0.08  # against a link's pull of 1
_EVENNESS = 0.6


class LinkMap(NamedTuple):
    pages: tuple[RankedPage, ...]  # strongest first
    places: tuple[tuple[float, float], ...]  # in the unit square
    links: tuple[tuple[int, int], ...]  # from and to, as positions in `pages`
    # The rest describe all the pages that were asked for, shown or not.
    total: int
    dangling: int
    trapped: int
    facets: dict[str, dict[str, int]]


Choices = frozenset[tuple[str, str]]
_mappers: weakref.WeakKeyDictionary[Index, Callable[[Choices], LinkMap]] = weakref.WeakKeyDictionary()


def link_map(index: Index, within: Mapping[str, str] | None = None) -> LinkMap:
    """A map of the pages with these values of the facets. It is laid out once for each open index."""
    if index not in _mappers:
        mapper = functools.partial(_make_map, rank_flow(index), index.reader.catalogue)
        _mappers[index] = functools.lru_cache(_KEPT_MAPS)(mapper)
    return _mappers[index](frozenset((within or {}).items()))


def _make_map(flow: RankFlow, catalogue: Catalogue, within: Choices) -> LinkMap:
    everywhere, choices = np.ones(len(flow.ranks), np.bool_), chosen_pages(catalogue, dict(within))
    wanted = narrowed(everywhere, choices)
    pages = _choose_pages(flow, wanted)
    links = _choose_links(flow, pages)
    return LinkMap(
        pages=tuple(map(flow.page, pages)),
        places=_lay_out(len(pages), links),
        links=links,
        total=int(wanted.sum()),
        dangling=int((wanted & flow.dangling).sum()),
        trapped=int((wanted & flow.trapped).sum()),
        facets=count_facets(catalogue, everywhere, choices),
    )


def _choose_pages(flow: RankFlow, wanted: Array) -> list[int]:
    """The strongest, with places kept for traps and dangling pages, which are seldom among them."""
    ranks = flow.ranks

    def strongest(pages: Array, count: int) -> list[int]:
        best: list[int] = pages[highest(ranks[pages], count, -pages)].tolist()
        return best

    traps = [np.array(trap)[wanted[trap]] for trap in flow.traps]
    traps.sort(key=lambda trap: -ranks[trap].sum())
    chosen = [page for trap in traps[:_MOST_TRAPS] for page in strongest(trap, _MOST_OF_A_TRAP)]
    chosen += strongest(np.flatnonzero(wanted & flow.dangling), _MOST_DANGLING)
    chosen += strongest(np.flatnonzero(wanted), MOST_PAGES)
    return strongest(np.array(list(dict.fromkeys(chosen))[:MOST_PAGES], np.int64), MOST_PAGES)


def _choose_links(flow: RankFlow, pages: list[int]) -> tuple[tuple[int, int], ...]:
    """Each page's heaviest link in and out. With menus, all the links would be a solid mass."""
    passed = np.zeros((len(pages), len(pages)))
    positions = np.full(len(flow.ranks), -1)
    positions[pages] = np.arange(len(pages))
    for source, page in enumerate(pages):
        targets, amounts = flow.out_of(page)
        shown = positions[targets] >= 0
        passed[source, positions[targets[shown]]] = amounts[shown]
    outward = {(at, int(passed[at].argmax())) for at in range(len(pages))}
    inward = {(int(passed[:, at].argmax()), at) for at in range(len(pages))}
    # Those alone would show two pages that favour each other as an island.
    forest = nx.maximum_spanning_edges(nx.from_numpy_array(np.maximum(passed, passed.T)), data=False)
    joining = {(a, b) if passed[a, b] >= passed[b, a] else (b, a) for a, b in forest}
    return tuple(sorted(link for link in outward | inward | joining if passed[link]))


def _lay_out(count: int, links: tuple[tuple[int, int], ...]) -> tuple[tuple[float, float], ...]:
    if count < 2:
        return ((0.5, 0.5),) * count
    graph = nx.empty_graph(count)
    graph.add_edges_from(links)
    # Without an unseen centre to hold them, unlinked pages fly off and squeeze the rest into a dot.
    graph.add_edges_from(((count, page) for page in range(count)), weight=_PULL_TO_CENTRE)
    found = nx.spring_layout(graph, iterations=200, seed=_SEED)
    places = np.array([found[page] for page in range(count)])
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    # Moving towards evenly spaced coordinates opens up the crowds, and keeps their order.
    even = places.argsort(axis=0).argsort(axis=0) / (count - 1)
    return tuple((x, y) for x, y in (places + _EVENNESS * (even - places)).tolist())
