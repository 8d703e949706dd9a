"""Draws an index's terms by rank and frequency as a self-contained SVG, with the fit and the cut-offs."""

import html
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from minisearch.graph.markup import xml_text
from minisearch.kernel import Array
from minisearch.keywords.vocabulary.statistics import TermStatistics, term_statistics
from minisearch.keywords.vocabulary.zipf import falling_frequencies, spaced_ranks

if TYPE_CHECKING:
    from minisearch.search.searcher import Index

_WIDTH, _HEIGHT, _LEFT, _TOP, _LEGEND_ROW = 600, 360, 96, 44, 20
_NAMED_RANKS = (1, 3, 10, 30, 100, 300, 1000)
_LONGEST_LABEL = 20
_TERMS = 'fill="none" stroke="#0072b2" stroke-width="2.5" stroke-linejoin="round"'
_LABEL = 'fill="#005a8c" stroke="white" stroke-width="3" stroke-linejoin="round" paint-order="stroke"'
_FIT = 'stroke="#222" stroke-width="1.5" stroke-dasharray="7 5"'
_LUHN = 'stroke="#009e73" stroke-opacity="0.15" stroke-width="{}"'
_GOFFMAN = 'fill="none" stroke="#d55e00" stroke-width="2" stroke-dasharray="2 4"'


class _Axes(NamedTuple):
    """Both are logarithmic, and start at 1."""

    last_rank: float
    top_frequency: float

    def x(self, rank: float) -> float:
        return round(_WIDTH * math.log(max(rank, 1), self.last_rank), 1)

    def y(self, frequency: float) -> float:
        return round(_HEIGHT * (1 - math.log(max(frequency, 1), self.top_frequency)), 1)


def plot_zipf(index: "Index") -> str:
    """Frequency against rank, as SVG."""
    statistics = term_statistics(index, _NAMED_RANKS[-1])
    frequencies = falling_frequencies(index.reader.collection.totals)
    axes = _Axes(max(statistics.terms, 10), 2 * max(frequencies[0], statistics.zipf.constant, 5))
    legend = _legend_rows(statistics)
    width, height = _LEFT + _WIDTH + 40, _TOP + _HEIGHT + 66 + _LEGEND_ROW * len(legend)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"',
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">',
        "<title>Terms by rank and frequency</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<g transform="translate({_LEFT} {_TOP})">',
        '<text y="-18" font-size="15" font-weight="bold">Terms by rank and frequency</text>',
        *_grid(axes),
        *_cutoffs(axes, statistics),
        *_curves(axes, statistics, frequencies),
    ]
    for row, (stroke, label) in enumerate(legend):
        y = _HEIGHT + 66 + row * _LEGEND_ROW
        parts.append(f'<path d="M0 {y - 4}h28" {stroke}/><text x="38" y="{y}">{label}</text>')
    return "\n".join([*parts, "</g>", "</svg>\n"])


def _grid(axes: _Axes) -> Iterator[str]:
    for frequency in _powers_of_ten(axes.top_frequency):
        yield f'<path d="M0 {axes.y(frequency)}h{_WIDTH}" stroke="#ddd"/>'
        yield f'<text x="-8" y="{axes.y(frequency)}" dy="4" text-anchor="end">{frequency:,}</text>'
    for rank in _powers_of_ten(axes.last_rank):
        yield f'<path d="M{axes.x(rank)} 0v{_HEIGHT}" stroke="#ddd"/>'
        yield f'<text x="{axes.x(rank)}" y="{_HEIGHT + 18}" text-anchor="middle">{rank:,}</text>'
    yield f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 38}" text-anchor="middle">Rank</text>'
    yield f'<text transform="translate(-76 {_HEIGHT / 2}) rotate(-90)" text-anchor="middle">Frequency</text>'


def _cutoffs(axes: _Axes, statistics: TermStatistics) -> Iterator[str]:
    luhn, goffman = statistics.luhn, statistics.goffman
    left, right = axes.x(luhn.too_common + 1), axes.x(luhn.too_common + luhn.kept)
    if luhn.kept:
        yield f'<path d="M{left} {_HEIGHT / 2}H{right}" {_LUHN.format(_HEIGHT)}/>'
    yield f'<path d="M0 {axes.y(goffman.transition)}H{axes.x(goffman.last_rank)}V{_HEIGHT}" {_GOFFMAN}/>'


def _curves(axes: _Axes, statistics: TermStatistics, frequencies: Array) -> Iterator[str]:
    fit, ranks = statistics.zipf, spaced_ranks(len(frequencies)).tolist()
    last = max(rank for rank in ranks if rank == 1 or rank**fit.exponent <= fit.constant)  # still on the plot
    end = f"{axes.x(last)} {axes.y(fit.constant / last**fit.exponent)}"
    yield f'<path d="M0 {axes.y(fit.constant)}L{end}" {_FIT}/>'
    points = " ".join(f"{axes.x(rank)},{axes.y(frequencies[rank - 1])}" for rank in ranks)
    yield f'<polyline points="{points}" {_TERMS}/>'
    for rank, term in enumerate(statistics.commonest, 1):
        if rank in _NAMED_RANKS:
            x, y = axes.x(rank), axes.y(term.frequency)
            name, anchor = html.escape(xml_text(term.name[:_LONGEST_LABEL])), "end" if rank > 1 else "start"
            yield f'<circle cx="{x}" cy="{y}" r="4" fill="#0072b2"/>'
            yield f'<text x="{x}" y="{y + 19}" text-anchor="{anchor}" {_LABEL}>{name}</text>'


def _legend_rows(statistics: TermStatistics) -> list[tuple[str, str]]:
    fit, luhn, goffman = statistics.zipf, statistics.luhn, statistics.goffman
    return [
        (_TERMS, f"Terms: {statistics.terms:,}"),
        (_FIT, f"Zipf's law: {fit.constant:,.0f} / rank^{fit.exponent:.2f}, R² {fit.r_squared:.3f}"),
        (_LUHN.format(14), f"Between Luhn's cut-offs: frequencies {luhn.lowest:,} to {luhn.highest:,}"),
        (
            _GOFFMAN,
            f"Goffman's transition, {goffman.transition:,.1f}, and region, to rank {goffman.last_rank:,}",
        ),
    ]


def _powers_of_ten(highest: float) -> list[int]:
    return [10**power for power in range(int(math.log10(highest)) + 1)]
