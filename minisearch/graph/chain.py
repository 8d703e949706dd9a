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
    cells = np.ones(len(graph.targets)), graph.targets.copy(), graph.starts.copy()
    links = sparse.csr_matrix(cells, (graph.page_count,) * 2)
    links.sum_duplicates()
    group_count, groups = csgraph.connected_components(links, connection="strong")
    links.data[:] = np.repeat(groups, np.diff(links.indptr)) == groups[links.indices]
    links.eliminate_zeros()  # which leaves the links within groups
    roots = np.unique(groups, return_index=True)[1]
    depths = csgraph.dijkstra(links, indices=roots, min_only=True).astype(np.int32)
    # A group's period divides each link's departure from going one level deeper (Denardo, 1977).
    sizes = np.diff(links.indptr)
    departures, owners = np.repeat(depths + 1, sizes) - depths[links.indices], np.repeat(groups, sizes)
    periods = np.zeros(group_count, np.int32)
    periods[owners[departures == 1]] = 1  # that settles nearly every real group, and a gcd is slow
    unsettled = periods[owners] == 0
    np.gcd.at(periods, owners[unsettled], departures[unsettled])
    return Chain(bool(np.diff(graph.starts).all()), bool(group_count == 1), bool(periods.max() <= 1))
