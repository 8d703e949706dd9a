"""The three conditions under which an undamped surfer settles on one answer."""

from typing import NamedTuple

import numpy as np

from minisearch.graph.links import LinkGraph


class Chain(NamedTuple):
    stochastic: bool  # every page passes its rank on
    irreducible: bool  # every page can reach every other
    aperiodic: bool  # in each group of pages that reach one another, the cycles' lengths share no factor


def chain_of(graph: LinkGraph) -> Chain:
    """Every link counts, whatever its weight. scipy walks millions of links where networkx would not."""
    from scipy import sparse
    from scipy.sparse import csgraph

    if not graph.page_count:
        return Chain(True, True, True)
    sources, targets, shape = graph.sources(), graph.targets, (graph.page_count,) * 2
    links = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), shape)
    group_count, groups = csgraph.connected_components(links, connection="strong")
    inner = groups[sources] == groups[targets]
    sources, targets = sources[inner], targets[inner]
    inner_links = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), shape)
    roots = np.unique(groups, return_index=True)[1]
    depths = csgraph.dijkstra(inner_links, indices=roots, unweighted=True, min_only=True).astype(np.int32)
    # A group's period divides each link's departure from going one level deeper (Denardo, 1977).
    periods = np.zeros(group_count, np.int32)
    np.gcd.at(periods, groups[sources], depths[sources] + 1 - depths[targets])
    return Chain(bool(np.diff(graph.starts).all()), bool(group_count == 1), bool(periods.max() <= 1))
