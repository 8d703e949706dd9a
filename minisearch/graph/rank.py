"""PageRank (Page, Brin, Motwani and Winograd, 1999): which solver runs, and when it stops."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real

import numpy as np

from minisearch.errors import ConvergenceError, UsageError
from minisearch.graph.links import LinkGraph
from minisearch.graph.power import power_steps
from minisearch.graph.surfer import Surfer, surfer_of
from minisearch.graph.sweeps import sweep_errors
from minisearch.kernel import Array

DAMPING = 0.85
TOLERANCE = 1e-10  # a bound on the L1 error of all ranks together
MAX_ITERATIONS = 10_000
_FINEST_TOLERANCE = 1e-14  # below this, rounding is the larger error


@dataclass(frozen=True)
class Stop:
    """After exactly `iterations` if that is given, and otherwise within `tolerance`."""

    tolerance: float = TOLERANCE
    iterations: int | None = None
    max_iterations: int = MAX_ITERATIONS

    def __post_init__(self) -> None:
        if not (isinstance(self.tolerance, Real) and _FINEST_TOLERANCE <= self.tolerance < np.inf):
            raise UsageError(
                f"Tolerance must be a number from {_FINEST_TOLERANCE} up, not {self.tolerance!r}."
            )
        for count in (self.iterations or 0, self.max_iterations):
            if not (isinstance(count, Integral) and count >= 0):
                raise UsageError(f"A count of iterations must be a whole number from 0 up, not {count!r}.")

    def failure(self, damping: float) -> ConvergenceError:
        cause = "Undamped rank can circle for ever: lower" if damping == 1 else "Lower"
        return ConvergenceError(
            f"PageRank did not converge to {self.tolerance:g} in {self.max_iterations:,} iterations "
            f"at damping {damping:g}. {cause} the damping, or allow more iterations."
        )


def rank_pages(
    graph: LinkGraph,
    damping: float = DAMPING,
    *,
    personalization: Array | None = None,
    full_vote: float = 0.0,
) -> Array:
    """Ranks that sum to 1. Jumps, and the rank of dangling pages, are shared out by `personalization`."""
    return solve(surfer_of(graph, damping, personalization, "redistribute", full_vote), Stop())


def solve(surfer: Surfer, stop: Stop) -> Array:
    ranks = np.zeros(surfer.graph.page_count)
    if stop.iterations is not None or surfer.damping == 1 or not len(ranks):
        for step in iterate(surfer, stop):
            ranks = step
        return ranks
    if not any(error <= stop.tolerance for error in islice(sweep_errors(surfer, ranks), stop.max_iterations)):
        raise stop.failure(surfer.damping)
    ranks = ranks.clip(min=0)  # rounding can leave a page that has next to no rank just below 0
    # Scaling to 1 at the end gives the same ranks as handing out dangling rank in every step.
    scaled: Array = ranks * (1 - surfer.damping) if surfer.leaks else ranks / ranks.sum()
    return scaled


def iterate(surfer: Surfer, stop: Stop) -> Iterator[Array]:
    """The ranks at the start and after each power iteration."""
    limit = stop.max_iterations if stop.iterations is None else stop.iterations
    for ranks, error in islice(power_steps(surfer), limit + 1):
        yield ranks
        if stop.iterations is None and error <= stop.tolerance:
            return
    if stop.iterations is None:
        raise stop.failure(surfer.damping)
