"""Zipf's law: a term's frequency falls as a power of its rank."""

import msgspec
import numpy as np

from minisearch.kernel import Array

_RANKS_PER_DECADE = 40


class ZipfFit(msgspec.Struct):
    """frequency = constant / rank ** exponent. Zipf's own exponent is 1."""

    exponent: float
    constant: float
    r_squared: float


def falling_frequencies(totals: Array) -> Array:
    """That of rank r is at r - 1."""
    return np.sort(totals[totals > 0])[::-1]


def spaced_ranks(term_count: int) -> Array:
    """Evenly spread on a logarithmic scale, from the first to the last."""
    steps = int(_RANKS_PER_DECADE * np.log10(term_count)) + 1
    return np.unique(np.geomspace(1, term_count, steps).round().astype(np.int64))


def fit_zipf(frequencies: Array) -> ZipfFit:
    """Least squares on logarithms. Over all ranks, the rarest terms would decide it alone."""
    if frequencies[0] == frequencies[-1]:
        return ZipfFit(0.0, float(frequencies[0]), 1.0)
    ranks = spaced_ranks(len(frequencies))
    log_ranks, log_frequencies = np.log(ranks), np.log(frequencies[ranks - 1])
    slope, intercept = np.polyfit(log_ranks, log_frequencies, 1)
    correlation = np.corrcoef(log_ranks, log_frequencies)[0, 1]
    return ZipfFit(float(-slope), float(np.exp(intercept)), float(correlation**2))
