"""Draws a trace as a self-contained SVG, beside the same graph with or without PageRank's repairs."""

import html
import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any, Unpack

from minisearch.graph.markup import xml_text
from minisearch.graph.problem import Options, problem_of
from minisearch.graph.rank import DAMPING, Stop, iterate
from minisearch.graph.surfer import surfer_of
from minisearch.graph.trace import TRACED_PAGES, Trace, traces_of

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#d55e00", "#009e73", "#cc79a7", "#56b4e9")
# Pages often have equal ranks, and dashes let one line show through another.
_DASHES = ("none", "7 5", "none", "2 5", "10 4 2 4")
_PANEL_WIDTH, _PANEL_HEIGHT, _LEFT, _TOP, _LEGEND_ROW = 380, 260, 70, 44, 20
_LONGEST_LABEL = 44

_Series = tuple[str, str, list[float]]  # a label, its stroke's attributes, and a value for each step


def plot_pagerank(
    graph: Any, damping: float | None = None, *, k: int = TRACED_PAGES, **options: Unpack[Options]
) -> str:
    """Two traces as SVG: undamped and leaking, then as asked, or with the defaults if that is the same."""
    asked = problem_of(graph, damping, **options)
    links, jumps = asked.named.graph, asked.surfer.jumps
    stop = Stop(iterations=sum(1 for _ in iterate(asked.surfer, asked.stop)) - 1)
    bare = asked._replace(surfer=surfer_of(links, 1, jumps, "leak"), stop=stop)
    is_bare = asked.surfer.damping == 1 and asked.surfer.leaks
    mended = (
        surfer_of(links, DAMPING, jumps, "redistribute", asked.named.full_vote) if is_bare else asked.surfer
    )
    return _figure(traces_of([asked._replace(surfer=mended, stop=stop), bare], k)[::-1])


def _figure(traces: list[Trace]) -> str:
    panels = [_series(trace) for trace in traces]
    highest = max(max(values) for panel in panels for _, _, values in panel) or 1
    legend_top = _TOP + _PANEL_HEIGHT + 62
    width, height = len(traces) * (_LEFT + _PANEL_WIDTH) + 30, legend_top + _LEGEND_ROW * len(panels[0])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"',
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">',
        "<title>PageRank after each iteration</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for place, (trace, panel) in enumerate(zip(traces, panels, strict=True)):
        parts.append(f'<g transform="translate({_LEFT + place * (_LEFT + _PANEL_WIDTH)} {_TOP})">')
        parts += [*_panel(trace, panel, highest), *_legend(panel, legend_top - _TOP), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _series(trace: Trace) -> list[_Series]:
    sums = {
        ("All pages", "#222", "none"): [step.total for step in trace.steps],
        ("All traps", "#777", "7 5"): [step.trapped for step in trace.steps],
        ("All dangling pages", "#777", "2 5"): [step.dangling for step in trace.steps],
    }
    pages = {
        look: [step.ranks[place] for step in trace.steps]
        for place, look in enumerate(zip(trace.labels, cycle(_COLOURS), cycle(_DASHES)))
    }
    return [
        (label, f'fill="none" stroke-width="2" stroke="{colour}" stroke-dasharray="{dashes}"', values)
        for (label, colour, dashes), values in (sums | pages).items()
        if values[0] or label == "All pages"
    ]


def _panel(trace: Trace, panel: list[_Series], highest: float) -> Iterator[str]:
    last = max(len(trace.steps) - 1, 1)

    def x(iteration: float) -> float:
        return round(_PANEL_WIDTH * iteration / last, 1)

    def y(rank: float) -> float:
        return round(_PANEL_HEIGHT * (1 - rank / highest), 1)

    heading = f"Damping {trace.damping:g}, dangling rank {'leaks' if trace.leaks else 'redistributed'}"
    yield f'<text y="-18" font-size="15" font-weight="bold">{heading}</text>'
    for rank in _ticks(highest, 0):
        yield f'<path d="M0 {y(rank)}h{_PANEL_WIDTH}" stroke="#ddd"/>'
        yield f'<text x="-8" y="{y(rank)}" dy="4" text-anchor="end">{rank:g}</text>'
    for iteration in _ticks(last, 1):
        yield f'<text x="{x(iteration)}" y="{_PANEL_HEIGHT + 18}" text-anchor="middle">{iteration:g}</text>'
    yield f'<text x="{_PANEL_WIDTH / 2}" y="{_PANEL_HEIGHT + 38}" text-anchor="middle">Iteration</text>'
    yield f'<text transform="translate(-48 {_PANEL_HEIGHT / 2}) rotate(-90)" text-anchor="middle">Rank</text>'
    for _, stroke, values in panel:
        points = " ".join(f"{x(iteration)},{y(rank)}" for iteration, rank in enumerate(values))
        yield f'<polyline points="{points}" {stroke}/>'


def _legend(panel: list[_Series], top: int) -> Iterator[str]:
    """Each line's label, after the value that it ends on."""
    for row, (label, stroke, values) in enumerate(panel):
        shown = label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]
        y = top + row * _LEGEND_ROW
        yield f'<path d="M0 {y - 4}h28" {stroke}/>'
        yield f'<text x="84" y="{y}" text-anchor="end">{values[-1]:.4f}</text>'
        yield f'<text x="94" y="{y}">{html.escape(xml_text(shown))}</text>'


def _ticks(highest: float, smallest_step: float) -> list[float]:
    """About five round values from 0 up."""
    unit = 10 ** math.floor(math.log10(highest / 6))
    step = max(smallest_step, next(unit * size for size in (1, 2, 5, 10) if unit * size * 6 >= highest))
    return [step * count for count in range(int(highest / step + 1e-6) + 1)]
