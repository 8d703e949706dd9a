"""Draws a page between its neighbours: rank flows down from those above it, and on to those below."""

import math
from typing import NamedTuple

from minisearch.search.neighbourhood import Neighbourhood, RankedPage
from minisearch.web.captions import caption

_WIDTH, _ROW, _GAP = 340, 28, 22
_PAGE_X, _NEIGHBOUR_X = 22, 112
_LARGEST_RADIUS, _SMALLEST_RADIUS = 13, 3
_THICKEST, _THINNEST = 9, 0.8


class Row(NamedTuple):
    page: RankedPage
    x: float
    y: float
    radius: float
    label: str
    label_x: float


class Stream(NamedTuple):
    direction: str  # "in" or "out"
    path: str
    thickness: float


class NeighbourhoodPicture(NamedTuple):
    width: int
    height: int
    rows: list[Row]  # the page's own comes first
    streams: list[Stream]


def draw_neighbourhood(around: Neighbourhood) -> NeighbourhoodPicture:
    neighbours = around.sources + around.targets
    highest = max([around.page.rank, *(each.page.rank for each in neighbours)])
    heaviest = max((each.passed for each in neighbours), default=0) or 1

    def row(page: RankedPage, x: int, y: int) -> Row:
        radius = max(_LARGEST_RADIUS * math.sqrt(page.rank / highest), _SMALLEST_RADIUS)
        label_x = x + _LARGEST_RADIUS + 7
        return Row(page, x, y, round(radius, 1), caption(page.title, _WIDTH - label_x - 8), label_x)

    middle = _ROW * (len(around.sources) + 1) + _GAP * bool(around.sources)
    rows, streams = [row(around.page, _PAGE_X, middle)], []
    for direction, side, first in (
        ("in", around.sources, _ROW),
        ("out", around.targets, middle + _GAP + _ROW),
    ):
        for place, (page, passed) in enumerate(side):
            y = first + place * _ROW
            rows.append(row(page, _NEIGHBOUR_X, y))
            path = f"M{_NEIGHBOUR_X} {y}Q{_PAGE_X} {y} {_PAGE_X} {middle}"
            streams.append(Stream(direction, path, round(max(_THICKEST * passed / heaviest, _THINNEST), 1)))
    return NeighbourhoodPicture(_WIDTH, int(max(each.y for each in rows)) + _ROW, rows, streams)
