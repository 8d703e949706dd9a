"""The first few of many values, without sorting the rest."""

import numpy as np

from minisearch.kernel import Array


def highest(values: Array, count: int, tie_breaks: Array | None = None) -> Array:
    """The places of the `count` highest, falling. Ties go to the higher of `tie_breaks`, then the earlier."""
    places = np.arange(len(values))
    if 0 < count < len(values):
        places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    keys = (values,) if tie_breaks is None else (tie_breaks, values)
    return places[np.lexsort([-key[places] for key in keys])[:count]]
