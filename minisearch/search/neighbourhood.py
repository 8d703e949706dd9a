"""Where a page's rank comes from, and where it goes."""

import weakref
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from minisearch.graph.mends import FULL_VOTE
from minisearch.graph.rank import DAMPING
from minisearch.kernel import Array
from minisearch.search.order import highest
from minisearch.search.searcher import Index

MOST_NEIGHBOURS = 7

Kind = Literal["page", "dangling", "trap"]


class RankedPage(NamedTuple):
    id: str
    title: str
    rank: float
    kind: Kind


class Neighbour(NamedTuple):
    page: RankedPage
    passed: float  # the rank that the link carries


class Neighbourhood(NamedTuple):
    """What `sources` pass and the three `from_` parts add up to the page's rank."""

    page: RankedPage
    sources: list[Neighbour]
    other_sources: int
    from_other_sources: float
    from_jumps: float
    from_dead_ends: float  # the rank that no vote carries is shared as jumps are
    targets: list[Neighbour]
    other_targets: int


class RankFlow:
    """The rank that each link of an index carries."""

    def __init__(self, index: Index) -> None:
        self._catalogue, standing = index.reader.catalogue, index.reader.standing
        self.ranks, self.jumps, self.traps = self._catalogue.pagerank, standing.jumps, standing.traps()
        graph = self._catalogue.graph
        votes = csr_matrix((graph.weights, graph.targets, graph.starts), (graph.page_count,) * 2)
        cast = votes @ np.ones(graph.page_count)
        self._per_weight = DAMPING * self.ranks / np.maximum(cast, FULL_VOTE)
        self.dead_end_rank = float((self.ranks * np.maximum(1 - cast / FULL_VOTE, 0)).sum())
        self.trapped, self.dangling = np.zeros((2, graph.page_count), np.bool_)
        self.trapped[[page for trap in self.traps for page in trap]] = True
        self.dangling[standing.dangling()] = True
        self.dangling &= ~self.trapped

    def page(self, number: int) -> RankedPage:
        kind: Kind = "trap" if self.trapped[number] else "dangling" if self.dangling[number] else "page"
        name = self._catalogue.ids[number]
        return RankedPage(name, self._catalogue.titles[number] or name, float(self.ranks[number]), kind)

    def into(self, page: int) -> tuple[Array, Array]:
        """The pages that vote for this one, and the rank that each passes."""
        sources, votes = self._catalogue.links.into(page)
        return sources, self._per_weight[sources] * self._catalogue.graph.weights[votes]

    def out_of(self, page: int) -> tuple[Array, Array]:
        """The pages that this one votes for, and the rank that each gets."""
        graph = self._catalogue.graph
        votes = slice(graph.starts[page], graph.starts[page + 1])
        return graph.targets[votes], self._per_weight[page] * graph.weights[votes]


_flows: weakref.WeakKeyDictionary[Index, RankFlow] = weakref.WeakKeyDictionary()


def rank_flow(index: Index) -> RankFlow:
    if index not in _flows:
        _flows[index] = RankFlow(index)
    return _flows[index]


def neighbourhood(index: Index, id: str, most: int = MOST_NEIGHBOURS) -> Neighbourhood | None:
    """The page with this id, and the `most` links in and out that carry the most rank."""
    page = index.reader.catalogue.numbers.get(id)
    if page is None:
        return None
    flow = rank_flow(index)
    sources, other_sources = _heaviest(flow, *flow.into(page), most)
    targets, other_targets = _heaviest(flow, *flow.out_of(page), most)
    jumps = float(flow.jumps[page])
    return Neighbourhood(
        page=flow.page(page),
        sources=sources,
        other_sources=len(other_sources),
        from_other_sources=float(other_sources.sum()),
        from_jumps=jumps * (1 - DAMPING),
        from_dead_ends=jumps * DAMPING * flow.dead_end_rank,
        targets=targets,
        other_targets=len(other_targets),
    )


def _heaviest(flow: RankFlow, pages: Array, passed: Array, most: int) -> tuple[list[Neighbour], Array]:
    """Also gives the rank that each of the other links carries."""
    best = highest(passed, most, flow.ranks[pages])
    return [Neighbour(flow.page(pages[at]), float(passed[at])) for at in best], np.delete(passed, best)
