"""Ranks by the inner product of a page's TF-IDF vector and the query's, under any scheme."""

import functools

import numpy as np

from minisearch.index.counts import counts_of
from minisearch.kernel import Array
from minisearch.ranking.collection import Counts
from minisearch.ranking.scorers import Scorer
from minisearch.ranking.weighting import DISCRIMINATION, Scheme, Weighting
from minisearch.search.cursors import Query
from minisearch.search.impacts import Impacts, prepare_impacts
from minisearch.search.ranker import Ground, Ranked, Ranker, best_of


class VectorRanker(Ranker):
    """Prunes where weights are positive and in proportion to counts, and otherwise scores every match."""

    express = None

    def __init__(self, ground: Ground, scorer: Scorer, scheme: Scheme) -> None:
        super().__init__(ground, scorer)
        self._pages, self._queries = scheme
        self._collection = collection = ground.reader.collection
        self._divisors = collection.divisors(self._pages)
        rarities = self._rarities(self._pages, np.arange(collection.term_count), self.scales.holders)
        squares = collection.squared_lengths(self._pages, rarities * (self.scales.holders > 0))
        self._norms = self._pages.scales(squares)
        lengths = (np.sqrt(squares) * self._norms)[squares > 0]
        self._typical_length = float(np.median(lengths)) if len(lengths) else 1.0

    @functools.cached_property
    def impacts(self) -> Impacts:
        scales = [self._norms / self._divisors]
        return prepare_impacts(self.ground.reader, self.scorer, scales, self.ground.standings)

    def link_scale(self, query: Query) -> float:
        """That of a cosine, times the lengths that a cosine would have divided by."""
        length = 1.0 if self._queries.norm == "c" else float(np.linalg.norm(self._query_vector(query)))
        return self.scorer.link_scale * self._typical_length * (length or 1.0)

    def weighed(self, query: Query) -> Query:
        """A clause's weight is all of its product that is the same for every page."""
        clauses = query.clauses.copy()
        rarities = self._rarities(self._pages, clauses["term"], clauses["holders"])
        clauses["weight"] = self._query_vector(query) * rarities
        return query._replace(clauses=clauses)

    def top(self, query: Query, link_score: float, count: int) -> list[Ranked]:
        weights = query.clauses["weight"]
        if self._pages.is_linear and (weights[query.clauses["count"] > 0] > 0).all():
            return super().top(query, link_score, count)
        cells = counts_of(self.ground.reader.postings, query.clauses["term"])
        documents = np.flatnonzero(self.ground.matches(query))
        sums = np.bincount(cells.documents, self._products(cells, weights), len(self._norms))[documents]
        return best_of(documents, sums + link_score * self.ground.standings[documents], sums, count)

    def parts(self, query: Query, document: int) -> Array:
        cells = counts_of(self.ground.reader.postings, query.clauses["term"])
        own = Counts(*(column[cells.documents == document] for column in cells))
        return np.bincount(own.terms, self._products(own, query.clauses["weight"]), len(query.clauses))

    def _products(self, cells: Counts, weights: Array) -> Array:
        frequencies = self._pages.frequencies(cells.counts, self._divisors[cells.documents])
        products: Array = weights[cells.terms] * frequencies * self._norms[cells.documents]
        return products

    def _query_vector(self, query: Query) -> Array:
        weighting, counts = self._queries, query.clauses["count"]
        divisor = weighting.divisors(counts.sum(), counts.max(initial=0))
        # A synonym counts for less than one occurrence, and an excluded word for none.
        frequencies = weighting.frequencies(np.maximum(counts, 1), divisor) * np.minimum(counts, 1)
        vector = frequencies * self._rarities(weighting, query.clauses["term"], query.clauses["holders"])
        normalised: Array = vector * weighting.scales(vector @ vector)
        return normalised

    def _rarities(self, weighting: Weighting, terms: Array, holders: Array) -> Array:
        if weighting.idf != DISCRIMINATION:
            return weighting.rarities(holders, self._collection.document_count)
        values: Array = self._collection.discrimination_values[terms]
        return values
