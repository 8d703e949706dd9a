"""Whether one system's lead over another is more than the luck of the queries."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array

SIGNIFICANCE = 0.05
_ROUNDING = 1e-9


class Comparison(NamedTuple):
    """Of a system with a baseline, query by query."""

    difference: float
    low: float  # the ends of its 95% confidence interval; NaN for a single query
    high: float
    wins: int
    losses: int
    ties: int
    p: float  # two-sided
    p_corrected: float  # for the other systems that were compared with the same baseline

    @property
    def is_significant(self) -> bool:
        return self.p_corrected < SIGNIFICANCE


def comparison_fields(comparison: Comparison | None) -> dict[str, float | None]:
    """For JSON and CSV, which have no NaN."""
    if comparison is None:
        return dict.fromkeys(Comparison._fields)
    return {name: None if math.isnan(value) else value for name, value in comparison._asdict().items()}


def differences(values: Array, baseline: Array) -> Array:
    changes: Array = np.where(np.abs(values - baseline) > _ROUNDING, values - baseline, 0.0)
    return changes


def standard_error(changes: Array) -> float:
    return float(changes.std(ddof=1)) / math.sqrt(len(changes)) if len(changes) > 1 else math.nan


def compare(values: Array, baseline: Array) -> Comparison:
    """Student's paired t-test."""
    from scipy.special import stdtr, stdtrit

    changes = differences(values, baseline)
    count, mean, error = len(changes), float(changes.mean()), standard_error(changes)
    wins, losses = int((changes > 0).sum()), int((changes < 0).sum())
    if error > _ROUNDING:
        p = float(2 * stdtr(count - 1, -abs(mean) / error))
    else:  # with no spread t is infinite, however few the queries: this is the sign test's p
        p = min(1.0, 2 * 0.5 ** (wins + losses))
    reach = float(stdtrit(count - 1, 1 - SIGNIFICANCE / 2)) * error
    return Comparison(mean, mean - reach, mean + reach, wins, losses, count - wins - losses, p, p)


def corrected(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Holm's step-down correction (1979)."""
    adjusted, floor = list(comparisons), 0.0
    for place, number in enumerate(np.argsort([each.p for each in comparisons])):
        floor = max(floor, min(1.0, (len(comparisons) - place) * comparisons[number].p))
        adjusted[number] = comparisons[number]._replace(p_corrected=floor)
    return adjusted
