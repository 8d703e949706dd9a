"""Takes the links from an index, a networkx graph, a sparse matrix or an edge-list file."""

import os
from typing import Any

import numpy as np

from minisearch.errors import UsageError
from minisearch.graph.edge_list import read_edge_list
from minisearch.graph.links import LinkGraph, graph_of
from minisearch.graph.mends import FULL_VOTE
from minisearch.graph.named import NamedGraph
from minisearch.graph.surfer import bad_weight, first_bad_weight


def named_graph(source: Any, weight: str | None = "weight") -> NamedGraph:
    """`weight` names the edge attribute or column that holds weights. With None, all links are equal."""
    if isinstance(source, NamedGraph):
        return source
    if isinstance(source, str | os.PathLike):
        return read_edge_list(source, weight=weight)
    if hasattr(source, "link_graph"):
        return _of_index(source.link_graph(), weight)
    named = _of_matrix(source, weight) if hasattr(source, "tocsr") else _of_networkx(source, weight)
    graph, names = named.graph, named.names
    if (link := first_bad_weight(graph.weights)) is not None:
        ends = f"{names[graph.sources()[link]]!r} to {names[graph.targets[link]]!r}"
        raise UsageError(bad_weight(f"the link from {ends}", graph.weights[link]))
    return named


def _of_index(links: Any, weight: str | None) -> NamedGraph:
    graph = links.graph if weight else _unweighted(links.graph)
    details = {"title": links.titles, "url": links.urls}
    known = links.damping, links.jumps, links.self_linking, links.broken, FULL_VOTE, links.traps
    return NamedGraph(graph, links.ids, details, *known)


def _of_matrix(matrix: Any, weight: str | None) -> NamedGraph:
    """A CSR matrix's arrays are used in place."""
    from scipy import sparse

    if matrix.shape != (matrix.shape[0],) * 2:
        raise UsageError(f"A link matrix must be square, not {' by '.join(map(str, matrix.shape))}.")
    if not np.can_cast(matrix.dtype, np.float64):
        raise UsageError(f"A link matrix must hold real numbers of up to 64 bits, not {matrix.dtype}.")
    try:
        rows = sparse.csr_array(matrix)
        rows.check_format()  # kernels do not check bounds
    except ValueError as error:
        raise UsageError(f"The link matrix is malformed: {error}.") from error
    graph = LinkGraph(rows.indptr.astype(np.int64), rows.indices, rows.data)
    return NamedGraph(graph if weight else _unweighted(graph), range(graph.page_count))


def _unweighted(graph: LinkGraph) -> LinkGraph:
    return graph._replace(weights=graph.weights != 0)


def _of_networkx(graph: Any, weight: str | None) -> NamedGraph:
    import networkx

    if not isinstance(graph, networkx.Graph):
        kinds = "an index, an edge list's path, a networkx graph or a sparse matrix"
        raise UsageError(f"PageRank needs {kinds}, not {type(graph).__name__}.")
    numbers = {name: number for number, name in enumerate(graph)}
    sources, targets, weights = [], [], []
    for source, target, attributes in graph.to_directed(as_view=True).edges(data=True):
        sources.append(numbers[source])
        targets.append(numbers[target])
        try:
            weights.append(float(attributes.get(weight, 1)))
        except (TypeError, ValueError) as error:
            owner = f"the link from {source!r} to {target!r}"
            raise UsageError(bad_weight(owner, repr(attributes[weight]))) from error
    links = graph_of(len(numbers), np.array(sources, int), np.array(targets, int), np.array(weights))
    return NamedGraph(links, list(numbers))
