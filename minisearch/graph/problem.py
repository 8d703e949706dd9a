"""`minisearch.pagerank`, and the options that it shares with traces and exports."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np

from minisearch.errors import UsageError
from minisearch.graph.inputs import named_graph
from minisearch.graph.named import NamedGraph
from minisearch.graph.rank import MAX_ITERATIONS, TOLERANCE, Stop, solve
from minisearch.graph.surfer import Surfer, surfer_of
from minisearch.kernel import Array


class Options(TypedDict, total=False):
    tolerance: float
    iterations: int | None
    max_iterations: int
    personalization: Any
    weight: str | None
    scale: str
    dangling: str


class Problem(NamedTuple):
    named: NamedGraph
    surfer: Surfer
    stop: Stop
    multiplier: int  # takes ranks that sum to 1 to the scale that was asked for

    def ranks(self) -> Array:
        return solve(self.surfer, self.stop) * self.multiplier

    def best(self, k: int | None) -> list[dict[str, Any]]:
        """The top `k` pages, or all, each with its id, its rank and whatever else is known of it."""
        ranks, columns = self.ranks(), {"id": self.named.names, **self.named.details}
        return [
            {heading: column[page] for heading, column in columns.items()} | {"pagerank": float(ranks[page])}
            for page in best_first(ranks)[:k].tolist()
        ]


def pagerank(graph: Any, damping: float | None = None, **options: Unpack[Options]) -> Any:
    """The share of time that a random surfer spends on each page: V = d T V + (1 - d) jumps.

    An index, a networkx graph or an edge list's path gives a dict. A sparse matrix, in which a row links
    to a column, gives an array. Self-links count as given. Not converging raises `ConvergenceError`.

    damping: the chance of following a link, from 0 to 1. By default 0.85, or what an index was built with.
    tolerance: a bound on the L1 error of all ranks together, before scaling. By default 1e-10.
    iterations: run exactly this many power iterations, whatever the error.
    max_iterations: when to give up. By default 10,000.
    personalization: where jumps land, as a dict of pages and weights or a weight for every page.
    weight: the edge attribute or column of weights, or None for equal links. By default "weight".
    scale: "sum" for ranks that sum to 1 (the default), or "average" for ranks that average 1.
    dangling: "redistribute" sends dangling pages' rank where jumps go (the default); "leak" loses it.
    """
    problem = problem_of(graph, damping, **options)
    ranks, names = problem.ranks(), problem.named.names
    return ranks if isinstance(names, range) else dict(zip(names, ranks.tolist(), strict=True))


def problem_of(
    graph: Any,
    damping: float | None = None,
    *,
    tolerance: float = TOLERANCE,
    iterations: int | None = None,
    max_iterations: int = MAX_ITERATIONS,
    personalization: Any = None,
    weight: str | None = "weight",
    scale: str = "sum",
    dangling: str = "redistribute",
) -> Problem:
    if scale not in ("sum", "average"):
        raise UsageError(f"Scale must be 'sum' or 'average', not {scale!r}.")
    stop, named = Stop(tolerance, iterations, max_iterations), named_graph(graph, weight)
    damping = named.damping if damping is None else damping
    surfer = surfer_of(named.graph, damping, _jump_weights(named, personalization), dangling, named.full_vote)
    return Problem(named, surfer, stop, len(named.names) if scale == "average" else 1)


def _jump_weights(named: NamedGraph, personalization: Any) -> Array | None:
    if not isinstance(personalization, Mapping):
        return named.jumps if personalization is None else personalization
    if unknown := personalization.keys() - named.names:
        raise UsageError(
            f"Personalization names {min(map(repr, unknown))}, which is not a page of the graph."
        )
    return np.array([personalization.get(name, 0) for name in named.names], object)


def best_first(ranks: Array | Sequence[float]) -> Array:
    """Page numbers by falling rank. Ranks that differ only by the solver's error keep the pages' order."""
    return np.argsort(-np.asarray(ranks, np.float32), kind="stable")
