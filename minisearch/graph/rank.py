"""PageRank (Page, Brin, Motwani and Winograd, 1999), solved by Gauss-Seidel sweeps."""

from typing import Any

import numpy as np

from minisearch.errors import ConvergenceError, UsageError
from minisearch.graph.links import LinkGraph, graph_of
from minisearch.kernel import Array, kernel

DAMPING = 0.85
TOLERANCE = 1e-10  # a bound on the L1 error of all ranks together
_MAX_SWEEPS = 10_000


def pagerank(graph: Any, damping: float = DAMPING) -> Any:
    """The share of time that a random surfer spends on each page. The ranks sum to 1.

    With probability `damping` the surfer follows a link, and otherwise jumps to any page, as they also do
    from a page without links. A networkx graph gives a dict. A sparse matrix, in which a row links to a
    column, gives an array.
    """
    if hasattr(graph, "tocoo"):
        matrix = graph.tocoo()
        if matrix.shape[0] != matrix.shape[1]:
            raise UsageError(f"A link matrix must be square, not {matrix.shape[0]} by {matrix.shape[1]}.")
        return rank_pages(graph_of(matrix.shape[0], matrix.row, matrix.col, matrix.data), damping)
    import networkx

    if not isinstance(graph, networkx.Graph):
        raise UsageError(f"PageRank needs a networkx graph or a sparse matrix, not {type(graph).__name__}.")
    ranks = pagerank(networkx.to_scipy_sparse_array(graph), damping).tolist() if len(graph) else []
    return dict(zip(graph, ranks, strict=True))


def rank_pages(graph: LinkGraph, damping: float = DAMPING, *, personalization: Array | None = None) -> Array:
    """Solve x = jumps + damping * T x, then scale x to sum to 1.

    Scaling at the end gives the same ranks as handing out the rank of dangling pages in every step.
    """
    if not 0 <= damping < 1:
        raise UsageError(f"Damping must be at least 0 and below 1, not {damping}.")
    if not np.all(np.isfinite(graph.weights) & (graph.weights >= 0)):
        raise UsageError("A link's weight must be a number that is not negative.")
    count = graph.page_count
    out_weights = np.bincount(graph.sources(), graph.weights, count)
    passed_on = np.divide(damping, out_weights, out=np.zeros(count), where=out_weights > 0)
    spent = np.where(out_weights > 0, 1 - damping, 1.0)
    jumps = np.ones(count) if personalization is None else np.asarray(personalization, np.float64)
    incoming, ranks = graph.reversed(), jumps.copy()
    for _ in range(_MAX_SWEEPS):
        change = _sweep(incoming, jumps, passed_on, ranks, ranks * passed_on)
        if 2 * change * damping / (1 - damping) <= TOLERANCE * ranks.sum():
            return ranks / ranks.sum() if count else ranks
        # At the solution, jumps bring in as much rank as they take out. Enforcing that now removes the
        # part of the error that shrinks most slowly.
        ranks *= jumps.sum() / (ranks * spent).sum()
    raise ConvergenceError(f"PageRank did not converge in {_MAX_SWEEPS:,} sweeps at damping {damping}.")


@kernel
def _sweep(incoming: LinkGraph, jumps: Array, passed_on: Array, ranks: Array, votes: Array) -> float:
    change = 0.0
    for page in range(len(ranks)):
        rank = jumps[page]
        for link in range(incoming.starts[page], incoming.starts[page + 1]):
            rank += votes[incoming.targets[link]] * incoming.weights[link]
        change += abs(rank - ranks[page])
        ranks[page] = rank
        votes[page] = rank * passed_on[page]
    return change
