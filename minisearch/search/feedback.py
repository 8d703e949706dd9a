"""Pseudo-relevance feedback, after Rocchio: the best pages' shared terms join the query."""

import numpy as np

from minisearch.search.cursors import Query
from minisearch.search.plan import scoring_clauses
from minisearch.search.ranker import Ranker
from minisearch.search.vectors import PageVectors

FEEDBACK_PAGES = 10
FEEDBACK_TERMS = 30


def with_feedback(ranker: Ranker, vectors: PageVectors, query: Query) -> Query:
    """The added terms only score, so the same pages match."""
    best = [(document, score) for document, score, _ in ranker.top(query, 0.0, FEEDBACK_PAGES) if score > 0]
    if not best:
        return query
    documents, scores = zip(*best, strict=True)
    pages = vectors.of(documents)
    terms, places, sharers = np.unique(pages.indices, return_inverse=True, return_counts=True)
    trust = np.repeat(np.square(scores), np.diff(pages.indptr))
    centroid = np.bincount(places, pages.data * trust, len(terms)) * (sharers > 1)
    chosen = np.argsort(-centroid, kind="stable")[: min(FEEDBACK_TERMS, np.count_nonzero(centroid))]
    in_all = ranker.scorer.feedback * np.abs(query.clauses["weight"]).sum()
    added = scoring_clauses(terms[chosen], centroid[chosen] / centroid[chosen].sum() * in_all)
    return query._replace(clauses=np.concatenate([query.clauses, added]))
