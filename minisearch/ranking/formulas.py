"""The weighting formulas that kernels share."""

import math

from minisearch.kernel import helper

_SHORT_QUERY_WORDS = 3


@helper
def idf(holders: float, documents: float, k1: float) -> float:
    """BM25's, with its constant factor of k1 + 1."""
    return (k1 + 1) * math.log(1 + (documents - holders + 0.5) / (holders + 0.5))


@helper
def about_share(about: float, query_words: float) -> float:
    """A short query names a page. A long one describes a subject, and says less about any title."""
    return about * _SHORT_QUERY_WORDS / max(query_words, _SHORT_QUERY_WORDS)
