"""The random surfer of one graph: the checked numbers that both PageRank solvers work from."""

from numbers import Real
from typing import NamedTuple

import numpy as np

from minisearch.errors import UsageError
from minisearch.graph.links import LinkGraph
from minisearch.kernel import Array, helper, kernel


class Surfer(NamedTuple):
    graph: LinkGraph
    damping: float
    leaks: bool  # whether the rank of dangling pages is lost, or goes where jumps go
    jumps: Array  # each page's chance of being jumped to
    passed_on: Array  # the part of a page's rank that a link of weight 1 carries
    returned: Array  # the part that comes straight back through the page's links to itself
    weight_step: int  # 0 when all links weigh the same, which spares reading two thirds of the graph
    unspent: Array  # the part that no link carries: all of a dangling page's


def surfer_of(
    graph: LinkGraph, damping: float, personalization: Array | None, dangling: str, full_vote: float = 0.0
) -> Surfer:
    """A page whose links together weigh less than `full_vote` passes on only that share of its rank."""
    if not (isinstance(damping, Real) and 0 <= damping <= 1):
        raise UsageError(f"Damping must be a number from 0 to 1, not {damping!r}.")
    if dangling not in ("redistribute", "leak"):
        raise UsageError(f"Dangling must be 'redistribute' or 'leak', not {dangling!r}.")
    if (link := first_bad_weight(graph.weights)) is not None:
        raise UsageError(bad_weight(f"link {link}", graph.weights[link]))
    out_weights, self_weights = np.zeros((2, graph.page_count))
    _add_weights(graph, out_weights, self_weights)
    if np.any((out_weights > 1e300) | ((out_weights > 0) & (out_weights < 1e-300))):
        raise UsageError("A page's link weights must add up to 0, or to between 1e-300 and 1e300.")
    totals = np.where(out_weights > 0, np.maximum(out_weights, full_vote), np.inf)
    passed_on, unspent = float(damping) / totals, 1 - out_weights / totals
    jumps = _jumps(graph.page_count, personalization)
    leaks = dangling == "leak"
    weight_step = int(len(graph.weights) > 0 and (graph.weights != graph.weights[0]).any())
    return Surfer(
        graph, float(damping), leaks, jumps, passed_on, self_weights * passed_on, weight_step, unspent
    )


def first_bad_weight(weights: Array) -> int | None:
    if not len(weights) or (weights.min() >= 0 and weights.max() < np.inf):
        return None
    return int(np.argmin(np.isfinite(weights) & (weights >= 0)))


def bad_weight(owner: str, weight: object) -> str:
    return f"The weight of {owner} must be a finite number that is not negative, not {weight}."


def _jumps(page_count: int, personalization: Array | None) -> Array:
    if personalization is None or not page_count:
        return np.full(page_count, 1 / max(page_count, 1))
    try:
        weights = np.asarray(personalization, np.float64)
    except (TypeError, ValueError) as error:
        raise UsageError(f"Personalization must hold numbers: {error}.") from error
    if weights.shape != (page_count,):
        raise UsageError(f"Personalization needs one weight for each of the {page_count:,} pages.")
    if (page := first_bad_weight(weights)) is not None:
        raise UsageError(bad_weight("a page in the personalization", weights[page]))
    if not weights.any():
        raise UsageError("Personalization must give some page a weight above 0.")
    weights = weights / weights.max()
    jumps: Array = weights / weights.sum()
    return jumps


@helper
def cast_votes(surfer: Surfer, page: int, rank: float, received: Array) -> None:
    graph, vote, step = surfer.graph, rank * surfer.passed_on[page], np.uint64(surfer.weight_step)
    # Unsigned indexes spare numba its test for counting from the end.
    for link in range(np.uint64(graph.starts[page]), np.uint64(graph.starts[page + 1])):
        received[np.uint32(graph.targets[link])] += vote * graph.weights[link * step]


@kernel
def _add_weights(graph: LinkGraph, out_weights: Array, self_weights: Array) -> None:
    for page in range(len(out_weights)):
        total = to_itself = 0.0
        for link in range(np.uint64(graph.starts[page]), np.uint64(graph.starts[page + 1])):
            total += graph.weights[link]
            if graph.targets[link] == page:
                to_itself += graph.weights[link]
        out_weights[page], self_weights[page] = total, to_itself
