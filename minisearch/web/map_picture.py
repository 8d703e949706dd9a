"""Fits a link map into a frame: discs that do not overlap, arrows, and the labels that there is room for."""

import functools
import math
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array
from minisearch.search.link_map import LinkMap
from minisearch.search.neighbourhood import RankedPage
from minisearch.web.captions import FONT_SIZE, caption, text_width

_INKED_SHARE = 0.07  # of the frame, by all the discs
_SMALLEST_RADIUS = 3.5
_MARGIN = 12
_NUDGES = 60
_ARROWHEAD = 5


class Frame(NamedTuple):
    name: str
    width: int
    height: int
    largest_radius: int
    gap: int  # between discs
    most_labels: int
    label_width: int


# Shrinking one picture to fit a phone would make its labels too small to read.
FRAMES = (Frame("wide", 720, 600, 34, 20, 26, 150), Frame("narrow", 340, 520, 24, 12, 12, 110))


class Label(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


class Disc(NamedTuple):
    page: RankedPage
    x: float
    y: float
    radius: float
    label: Label | None
    arrows: str  # those that touch it, as an SVG path


class MapPicture(NamedTuple):
    frame: Frame
    discs: list[Disc]
    arrows: str


def draw_map(chart: LinkMap) -> list[MapPicture]:
    """One picture for each frame, or none of an empty map."""
    return [_draw(chart.pages, chart.places, chart.links, frame) for frame in FRAMES if chart.pages]


@functools.lru_cache(64)
def _draw(
    pages: tuple[RankedPage, ...],
    places: tuple[tuple[float, float], ...],
    links: tuple[tuple[int, int], ...],
    frame: Frame,
) -> MapPicture:
    radii = _radii(np.array([page.rank for page in pages]), frame)
    centres = _separated(pages, np.array(places), radii, frame)
    arrows = {link: _arrow(centres[list(link)], radii[list(link)]) for link in links}
    labels = _labels(pages, centres, radii, frame)
    discs = []
    for at, (x, y) in enumerate(centres.tolist()):
        own = "".join(arrow for link, arrow in arrows.items() if at in link)
        discs.append(Disc(pages[at], x, y, float(radii[at]), labels.get(at), own))
    return MapPicture(frame, discs, "".join(arrows.values()))


def _radii(ranks: Array, frame: Frame) -> Array:
    """A disc's area follows its page's rank, down to a size that can still be seen."""
    inked = _INKED_SHARE * frame.width * frame.height
    scale = min(inked / math.pi / ranks.sum(), frame.largest_radius**2 / ranks.max())
    radii: Array = np.maximum(np.sqrt(scale * ranks), _SMALLEST_RADIUS).round(1)
    return radii


def _separated(pages: tuple[RankedPage, ...], places: Array, radii: Array, frame: Frame) -> Array:
    size, inset = np.array([frame.width, frame.height]), radii[:, None] + _MARGIN
    spread = min(1.0, 0.4 + len(places) / 30)  # a few pages would otherwise sit in the corners
    centres: Array = size / 2 + (places - 0.5) * (size - 2 * inset) * spread
    wanted = radii[:, None] + radii + frame.gap
    leaders = [caption(page.title, frame.label_width) for page in pages[: frame.most_labels // 4]]
    for _ in range(_NUDGES):
        # The strongest pages draw crowds, which must make way for their labels.
        for at, text in enumerate(leaders):
            in_the_way = _clearances(_around(text, centres[at], radii[at])[0], centres, radii) < 4
            away = centres[in_the_way] - centres[at]
            centres[in_the_way] += 3 * away / np.maximum(np.linalg.norm(away, axis=1, keepdims=True), 1)
        apart = centres[:, None] - centres
        distances = np.maximum(np.linalg.norm(apart, axis=2), 1e-6)
        pushes = np.maximum(wanted - distances, 0) / distances / 2
        centres = np.clip(centres + (apart * pushes[..., None]).sum(axis=1), inset, size - inset)
    return centres.round(1)


def _arrow(centres: Array, radii: Array) -> str:
    source, target = (complex(x, y) for x, y in centres)
    heading = (target - source) / (abs(target - source) or 1)
    tail, tip = source + heading * radii[0], target - heading * (radii[1] + 2)
    left, right = (tip - heading * _ARROWHEAD * complex(1, side) for side in (0.5, -0.5))
    points = [f"{point.real:.1f} {point.imag:.1f}" for point in (tail, tip, left, tip, right)]
    return "M{}L{}M{}L{}L{}".format(*points)


def _labels(pages: tuple[RankedPage, ...], centres: Array, radii: Array, frame: Frame) -> dict[int, Label]:
    """The strongest page of each kind has the first choice of place, and then the strongest of all."""
    kinds = [page.kind for page in pages]
    labels: dict[int, Label] = {}
    for at in dict.fromkeys([*map(kinds.index, dict.fromkeys(kinds)), *range(len(pages))]):
        texts = (caption(pages[at].title, frame.label_width * share) for share in (1, 0.65))
        options = (label for text in texts for label in _around(text, centres[at], radii[at]))
        for label in options:
            if _is_free(label, centres, radii, frame) and not any(_meet(label, o) for o in labels.values()):
                labels[at] = label
                break
        if len(labels) == frame.most_labels:
            break
    return labels


def _around(text: str, centre: Array, radius: float) -> list[Label]:
    """Below, above, right and left of a disc. At a corner, a label would seem to be a neighbour's."""
    (x, y), width, height = centre.tolist(), text_width(text), FONT_SIZE + 3
    labels = []
    for across, down in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        left = x + across * (radius + 2) + (across - 1) * width / 2
        top = y + down * (radius + 2) + (down - 1) * height / 2
        labels.append(Label(text, left, top, left + width, top + height))
    return labels


def _is_free(label: Label, centres: Array, radii: Array, frame: Frame) -> bool:
    if min(label.left, label.top, frame.width - label.right, frame.height - label.bottom) < 2:
        return False
    return bool(_clearances(label, centres, radii).min() > 1)


def _clearances(label: Label, centres: Array, radii: Array) -> Array:
    nearest = np.clip(centres, (label.left, label.top), (label.right, label.bottom))
    clearances: Array = np.linalg.norm(nearest - centres, axis=1) - radii
    return clearances


def _meet(one: Label, other: Label) -> bool:
    across = one.left < other.right + FONT_SIZE and other.left < one.right + FONT_SIZE
    return across and one.top < other.bottom and other.top < one.bottom
