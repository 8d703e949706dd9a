"""Lays out a line chart for the report's template to draw."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 520, 320
LEFT, RIGHT, TOP, BOTTOM = 56, WIDTH - 14, 12, HEIGHT - 46
_MOST_STEPS = 6


class Point(NamedTuple):
    x: float
    y: float
    label: str


class Chart(NamedTuple):
    x_ticks: list[Point]
    y_ticks: list[Point]
    lines: dict[str, list[Point]]
    frame: tuple[int, ...] = (WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM)


def line_chart(steps: Sequence[float], lines: Mapping[str, Sequence[float]], from_zero: bool) -> Chart:
    """The steps along the bottom are evenly spaced, whatever their values."""
    values = [value for line in lines.values() for value in line]
    levels = _levels(0 if from_zero else min(values), max(values))
    xs = [round(LEFT + (RIGHT - LEFT) * place / (len(steps) - 1), 1) for place in range(len(steps))]

    def height(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - levels[0]) / (levels[-1] - levels[0]), 1)

    return Chart(
        [Point(x, BOTTOM, f"{step:g}") for x, step in zip(xs, steps, strict=True)],
        [Point(LEFT, height(level), f"{level:g}") for level in levels],
        {
            name: [Point(x, height(value), f"{value:.4f}") for x, value in zip(xs, line, strict=True)]
            for name, line in lines.items()
        },
    )


def _levels(lowest: float, highest: float) -> list[float]:
    """Round numbers that span the values."""
    step = next(
        (step for step in (0.01, 0.02, 0.05, 0.1) if highest - lowest <= step * _MOST_STEPS),
        0.2,
    )
    first, last = math.floor(lowest / step), math.ceil(round(highest / step, 9))
    if first == last:
        first, last = (first - 1, last) if first else (0, 1)
    return [round(number * step, 2) for number in range(first, last + 1)]
