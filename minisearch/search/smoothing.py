"""Score smoothing: pages that resemble each other tend to answer the same queries.

Neighbours are sought only among the best results, so the cost does not grow with the collection.
"""

import numpy as np

from minisearch.kernel import Array
from minisearch.search.ranker import Ranked
from minisearch.search.vectors import PageVectors

SMOOTHED_PAGES = 100
NEIGHBOURS = 15
_LEAST_LIKENESS = 1.0  # of all neighbours together; a page with less than this gains in proportion


def neighbours_scores(vectors: PageVectors, ranked: list[Ranked]) -> Array:
    """For each page, the mean text score of those most like it. None is negative."""
    documents, _, scores = zip(*ranked, strict=True)
    pages = vectors.of(documents)
    # Renumbered, or transposing would take time for every term of the index.
    terms, columns = np.unique(pages.indices, return_inverse=True)
    pages = type(pages)((pages.data, columns, pages.indptr), (len(ranked), len(terms)))
    cosines = (pages @ pages.T).toarray()
    np.fill_diagonal(cosines, 0)
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBOURS]
    likeness = np.take_along_axis(cosines, nearest, axis=1)
    sums = (likeness * np.maximum(scores, 0)[nearest]).sum(axis=1)
    means: Array = sums / np.maximum(likeness.sum(axis=1), _LEAST_LIKENESS)
    return means
