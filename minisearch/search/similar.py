"""Pages like a given one: a search for its weightiest terms finds candidates, and cosines order them."""

import numpy as np

from minisearch.search.plan import any_term
from minisearch.search.ranker import Ranker, best_of
from minisearch.search.results import SimilarPage
from minisearch.search.vectors import PageVectors

_TERMS_SOUGHT = 40
_SPARE_CANDIDATES = 30


def similar_pages(ranker: Ranker, vectors: PageVectors, document: int, count: int) -> list[SimilarPage]:
    reader = ranker.ground.reader
    own = vectors.of([document])
    weights = own.data * (reader.term_text_documents[own.indices] > 1)  # a term of its own finds nothing
    sought = np.argsort(-weights, kind="stable")[: min(_TERMS_SOUGHT, np.count_nonzero(weights))]
    query = any_term(own.indices[sought], text_only=True, weights=weights[sought])
    found = [other for other, _, _ in ranker.top(query, 0.0, 2 * count + _SPARE_CANDIDATES)]
    others = np.array([other for other in found if other != document])
    if not (count and len(others)):
        return []
    theirs = vectors.of(others.tolist())
    # A sparse product would take time for every term of the index.
    places = np.minimum(np.searchsorted(own.indices, theirs.indices), own.nnz - 1)
    products = theirs.data * own.data[places] * (own.indices[places] == theirs.indices)
    rows = np.repeat(np.arange(len(others)), np.diff(theirs.indptr))
    cosines = np.minimum(np.bincount(rows, products, len(others)), 1.0)
    catalogue = reader.catalogue
    return [
        SimilarPage(catalogue.ids[other], catalogue.urls[other], catalogue.titles[other], cosine)
        for other, cosine, _ in best_of(others, cosines, cosines, count)
    ]
