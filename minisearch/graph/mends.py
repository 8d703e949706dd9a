"""Mends to PageRank that act on the graph: a head start for new pages, and a limit on traps and farms."""

import datetime
import re
from collections.abc import Mapping, Sequence

import msgspec
import numpy as np

from minisearch.errors import UsageError
from minisearch.graph.links import LinkGraph
from minisearch.graph.rank import rank_pages
from minisearch.graph.traps import reachable
from minisearch.kernel import Array

# The weight of one link in the text. A page whose votes weigh less, such as one with only a menu, passes on
# only that share of its rank, or weakening all of a page's links alike would change nothing.
FULL_VOTE = 1.0

_HEAD_START = 4.0  # extra jumps to the newest page, where every page has one
_HALF_LIFE_DAYS = 30
_DATE = re.compile(r"\s*(\d{4})[-/.年](\d\d?)(?:[-/.月](\d\d?))?")

_CEILING = 0.5  # of the best rank outside all traps and farms
_ROUNDS = 8
_LEAST_REACHED = 0.2  # a home page that leads to fewer of the pages says nothing about the rest


class Mends(msgspec.Struct, frozen=True):
    """Which of plain PageRank's weaknesses a build mends. An index remembers them."""

    navigation: bool = True
    advertising: bool = True
    freshness: bool = True
    traps: bool = True

    def changed(self, switches: Mapping[str, bool]) -> "Mends":
        for name in switches.keys() - set(self.__struct_fields__):
            raise UsageError(f"Unknown mend {name!r}. The mends are {', '.join(self.__struct_fields__)}.")
        return msgspec.structs.replace(self, **{name: bool(is_on) for name, is_on in switches.items()})


def head_starts(dates: Sequence[str]) -> Array:
    """Each page's weight as the end of a random jump. Age counts from the newest date, not from today."""
    day_of = {date: _day_number(date) for date in set(dates)}
    days = np.array([day_of[date] for date in dates])
    weights: Array = 1 + _HEAD_START * (days > 0) * 0.5 ** ((days.max() - days) / _HALF_LIFE_DAYS)
    return weights


def _day_number(date: str) -> int:
    """0 for text that is not a date."""
    found = _DATE.match(date)
    try:
        return datetime.date(*map(int, found.groups("1"))).toordinal() if found else 0
    except ValueError:
        return 0


def find_enclaves(graph: LinkGraph, traps: Sequence[Sequence[int]], entrances: Array) -> Array:
    """For each page, the number of the group that feeds its own rank, or 0.

    Each trap is one group. So are, together, the pages to which no path leads from `entrances`: a link
    farm may well link out, but the site does not link in.
    """
    reached = reachable(graph, entrances)
    if reached.sum() < _LEAST_REACHED * graph.page_count or reached.sum() < 3:
        reached[:] = True
    enclaves = (~reached).astype(np.int64)
    for number, trap in enumerate(traps, 2):
        if len(trap) > 1 and 2 * reached[trap].sum() <= reached.sum():
            enclaves[trap] = number
    return enclaves


def hold_back(graph: LinkGraph, jumps: Array, enclaves: Array) -> tuple[LinkGraph, Array, Array]:
    """The votes, jumps and ranks with which no enclave comes out on top. Most graphs are left as they are.

    Jumps and links into an enclave that is too high are scaled down, which keeps the order within it.
    """
    sources = graph.sources()
    is_internal = enclaves[sources] == enclaves[graph.targets]
    ranks = rank_pages(graph, personalization=jumps, full_vote=FULL_VOTE)
    # Without links among the other pages there is no site to be on top of.
    for _ in range(_ROUNDS if np.any(is_internal & (enclaves[sources] == 0)) else 0):
        best = np.zeros(enclaves.max() + 1)
        np.maximum.at(best, enclaves, ranks)
        heights = np.append(0, best[1:] / best[0])[enclaves]
        if heights.max() <= _CEILING * 1.2:
            break
        scales = _CEILING / np.maximum(heights, _CEILING)
        graph = graph._replace(weights=graph.weights * np.where(is_internal, 1, scales[graph.targets]))
        jumps = jumps * scales
        ranks = rank_pages(graph, personalization=jumps, full_vote=FULL_VOTE)
    return graph, jumps / jumps.sum(), ranks
