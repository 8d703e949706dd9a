"""Three classic ways to choose a collection's index terms."""

import math
from collections.abc import Callable

import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array
from minisearch.ranking.collection import Collection

# Luhn left his thresholds to judgement.
_COMMON_SHARE = 1 / 3  # of all occurrences, which in English is about what the function words take
_FEWEST_OCCURRENCES = 2


def luhn_cutoffs(totals: Array) -> tuple[int, int]:
    """The lowest and highest collection frequency to keep."""
    ordered = np.sort(totals)[::-1]
    kept = ordered[np.cumsum(ordered) - ordered >= _COMMON_SHARE * ordered.sum()]
    return _FEWEST_OCCURRENCES, max(int(kept[0]) if len(kept) else 0, _FEWEST_OCCURRENCES)


def goffman_transition(singletons: int) -> float:
    """The frequency that parts frequent words from rare ones, given how many words occur once."""
    return (math.sqrt(1 + 8 * singletons) - 1) / 2


def goffman_region(totals: Array) -> Array:
    """Its terms, most frequent first: as many ranks below the transition as there are above it.

    Terms as frequent as the last of those are in it too, as nothing tells them apart.
    """
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    above = np.count_nonzero(totals[order] > goffman_transition(int(np.count_nonzero(totals == 1))))
    lowest = totals[order[: 2 * above + 1]].min(initial=totals.max(initial=0))
    region: Array = order[totals[order] >= lowest]
    return region


def _by_luhn(collection: Collection) -> Array:
    lowest, highest = luhn_cutoffs(collection.totals)
    return (lowest <= collection.totals) & (collection.totals <= highest)


def _by_goffman(collection: Collection) -> Array:
    chosen = np.zeros(collection.term_count, np.bool_)
    chosen[goffman_region(collection.totals)] = True
    chosen[collection.stop_terms] = False
    return chosen


def _by_discrimination(collection: Collection) -> Array:
    return (collection.discrimination_values > 0) & (collection.totals > 0)


SELECTIONS: dict[str, Callable[[Collection], Array]] = {
    "luhn": _by_luhn,
    "goffman": _by_goffman,
    "discrimination": _by_discrimination,
}


def check_selection(name: str) -> None:
    if name not in SELECTIONS:
        raise UsageError(f"Unknown term selection {name!r}. There are: {', '.join(SELECTIONS)}.")


def select_terms(name: str, collection: Collection) -> Array:
    """A flag for each term."""
    check_selection(name)
    return SELECTIONS[name](collection)
