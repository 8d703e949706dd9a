"""An evaluation's figures as rows of text, for the terminal and the report alike."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from minisearch.lab.statistics import SIGNIFICANCE, Comparison
from minisearch.messages import aligned

if TYPE_CHECKING:
    from minisearch.lab.results import CollectionResult, Evaluation

Table = list[list[str]]  # the first row has the headings

LEGEND = f"p: paired t-test with Holm's correction; * under {SIGNIFICANCE}. ms: the median for a query."


def quality_table(result: "CollectionResult") -> Table:
    rows = [["System", *result.measures, "ms"]]
    for system in result.systems.values():
        time = "" if system.median_ms is None else f"{system.median_ms:.2f}"
        rows.append([system.name, *(f"{mean:.4f}" for mean in system.means.values()), time])
    return rows


def comparison_table(result: "CollectionResult", measure: str) -> Table:
    rows = [[f"Against {result.baseline}", measure, "95% interval", "Wins", "Losses", "p"]]
    for system in result.systems.values():
        if each := system.comparisons.get(measure):
            counts = f"{each.wins:,}", f"{each.losses:,}"
            rows.append([system.name, f"{each.difference:+.4f}", interval(each), *counts, p_value(each)])
    return rows


def summary_table(evaluation: "Evaluation") -> Table:
    measure, results = evaluation.measures[0], evaluation.collections
    rows = [[measure, *(result.name for result in results), "Mean"]]
    for name in results[0].systems:
        means = [*(result.systems[name].means[measure] for result in results), evaluation.mean(name)]
        rows.append([name, *(f"{mean:.4f}" for mean in means)])
    return rows


def interval(comparison: Comparison) -> str:
    return "" if math.isnan(comparison.low) else f"{comparison.low:+.4f} to {comparison.high:+.4f}"


def p_value(comparison: Comparison) -> str:
    figure = "<0.001" if comparison.p_corrected < 0.001 else f"{comparison.p_corrected:.3f}"
    return figure + ("*" if comparison.is_significant else " ")


def text_lines(evaluation: "Evaluation") -> Iterator[str]:
    is_comparison = len(evaluation.collections[0].systems) > 1
    for result in evaluation.collections:
        yield from (f"{result.name}: {result.size}", "", *aligned(quality_table(result)), "")
        if is_comparison:
            yield from (*aligned(comparison_table(result, evaluation.measures[0])), "")
    if len(evaluation.collections) > 1:
        yield from (*aligned(summary_table(evaluation)), "")
    if is_comparison:
        yield LEGEND
