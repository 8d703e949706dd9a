"""Where the rank is after each power iteration."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from minisearch.graph.diagnosis import Faults, faults_of
from minisearch.graph.problem import Options, Problem, best_first, problem_of
from minisearch.graph.rank import iterate
from minisearch.kernel import Array

TRACED_PAGES = 6


@dataclass(frozen=True)
class Step:
    ranks: list[float]  # of the traced pages
    total: float
    dangling: float  # held by all dangling pages
    trapped: float  # held by all traps


@dataclass(frozen=True)
class Trace:
    damping: float
    leaks: bool
    pages: list[Hashable]
    labels: list[str]  # each page's name, marked if it is dangling or in a trap
    steps: list[Step]  # the start, then each iteration


def trace_pagerank(
    graph: Any, damping: float | None = None, *, k: int = TRACED_PAGES, **options: Unpack[Options]
) -> Trace:
    """Follow `k` pages through plain power iteration. The other arguments are those of `pagerank`."""
    return traces_of([problem_of(graph, damping, **options)], k)[0]


def traces_of(problems: list[Problem], k: int) -> list[Trace]:
    """Trace problems on one graph, all through the pages that matter most in the first."""
    faults = faults_of(problems[0].named)
    pages = _telling_pages(problems[0].ranks(), faults, k)
    return [_trace(problem, faults, pages) for problem in problems]


def _telling_pages(ranks: Array, faults: Faults, k: int) -> list[int]:
    """The best pages, among them the best in a trap and the best that dangles."""
    order = best_first(ranks)
    wanted = [*order[faults.trapped[order]][:1], *order[faults.dangling[order]][:1], *order[:k]]
    return sorted(list(dict.fromkeys(map(int, wanted)))[:k])


def _trace(problem: Problem, faults: Faults, pages: list[int]) -> Trace:
    steps = []
    for unscaled in iterate(problem.surfer, problem.stop):
        ranks = unscaled * problem.multiplier
        held = (float(part.sum()) for part in (ranks, ranks[faults.dangling], ranks[faults.trapped]))
        steps.append(Step(ranks[pages].tolist(), *held))
    names = [problem.named.names[page] for page in pages]
    marks = np.select([faults.dangling[pages], faults.trapped[pages]], [" (dangling)", " (trap)"], "")
    labels = [f"{name}{mark}" for name, mark in zip(names, marks, strict=True)]
    return Trace(problem.surfer.damping, problem.surfer.leaks, names, labels, steps)
