"""Finds where rank pools: pages, and groups of pages, that link only among themselves."""

import numpy as np

from minisearch.graph.links import LinkGraph
from minisearch.kernel import Array, kernel


def find_traps(graph: LinkGraph) -> list[list[int]]:
    """Groups with links but no way out. One that holds most of the pages is the site, not a trap."""
    sources = graph.sources()
    inside = ~_known_to_escape(graph)[sources]
    if not inside.any():
        return []
    import networkx

    remainder = networkx.DiGraph(zip(sources[inside].tolist(), graph.targets[inside].tolist(), strict=True))
    groups = networkx.attracting_components(remainder)
    return sorted(sorted(group) for group in groups if len(group) <= max(1, graph.page_count / 2))


def _known_to_escape(graph: LinkGraph) -> Array:
    """Pages with a path to a dangling page or into the body of the site: usually nearly all of them."""
    exits = np.diff(graph.starts) == 0
    if len(graph.targets):
        hub = np.arange(graph.page_count) == np.bincount(graph.targets).argmax()
        if reachable(graph, hub).sum() > max(1, graph.page_count / 2):
            exits |= hub
    return reachable(graph.reversed(), exits)


def reachable(graph: LinkGraph, origins: Array) -> Array:
    """A flag for each page to which a path leads from one flagged in `origins`."""
    reached = origins.copy()
    queue = np.empty(graph.page_count, np.int32)
    queue[: origins.sum()] = np.flatnonzero(origins)
    _spread(graph, reached, queue, int(origins.sum()))
    return reached


@kernel
def _spread(graph: LinkGraph, reached: Array, queue: Array, queued: int) -> None:
    while queued:
        queued -= 1
        page = queue[queued]
        for target in graph.targets[graph.starts[page] : graph.starts[page + 1]]:
            if not reached[target]:
                reached[target] = True
                queue[queued] = target
                queued += 1
