"""PageRank by Gauss-Seidel sweeps, in the residual form of McSherry (2005).

The ranks solve x = jumps + damping * T x. A page's residual is what it is still owed under that equation.
Settling a page passes its residual along its own links, so the graph is never transposed or copied, pages
that are nearly right can be passed over, and the residual that is left bounds the error.
"""

from collections.abc import Iterator

from minisearch.graph.surfer import Surfer, cast_votes
from minisearch.kernel import Array, kernel

# A page is settled when its residual for each link is over this part of the whole graph's.
_WORTH_SETTLING = 0.9
_LINKS_IN_A_VISIT = 4  # what a page costs to settle apart from its links


def sweep_errors(surfer: Surfer, ranks: Array) -> Iterator[float]:
    """Improve `ranks`, which start as zeros. After each sweep, yield a bound on their L1 error."""
    residuals, threshold = surfer.jumps.copy(), 0.0
    full_cost = len(surfer.graph.targets) + _LINKS_IN_A_VISIT * len(ranks)
    while True:
        _sweep(surfer, ranks, residuals, threshold)
        owed, total = _balance(surfer.jumps, ranks, residuals, residuals.sum())
        threshold = _WORTH_SETTLING * owed / full_cost
        # Scaling the ranks to sum to 1 can double their error.
        yield 2 * owed / (1 - surfer.damping) / total


@kernel
def _sweep(surfer: Surfer, ranks: Array, residuals: Array, threshold: float) -> None:
    graph = surfer.graph
    for page in range(len(ranks)):
        cost = graph.starts[page + 1] - graph.starts[page] + _LINKS_IN_A_VISIT
        if abs(residuals[page]) > threshold * cost:
            gain = residuals[page] / (1 - surfer.returned[page])
            ranks[page] += gain
            cast_votes(graph, page, gain * surfer.passed_on[page], residuals)
            residuals[page] = 0.0


@kernel
def _balance(jumps: Array, ranks: Array, residuals: Array, net_residual: float) -> tuple[float, float]:
    """Scale the ranks so that the residuals cancel, which removes the slowest part of the error."""
    growth = net_residual / (1 - net_residual)
    owed = total = 0.0
    for page in range(len(ranks)):
        ranks[page] += growth * ranks[page]
        residuals[page] += growth * (residuals[page] - jumps[page])
        owed += abs(residuals[page])
        total += ranks[page]
    return owed, total
