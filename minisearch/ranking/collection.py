"""Statistics of a collection's terms and documents, each found in a pass over its counts."""

import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from minisearch.kernel import Array
from minisearch.ranking.weighting import DISCRIMINATION, Weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Counts(NamedTuple):
    """Some cells of the matrix of documents by terms. No count is 0."""

    documents: Array
    terms: Array
    counts: Array


class Collection:
    """`chunks` yields every cell once, a few at a time, so that an index is never unpacked whole.

    `stop_terms` are the numbers of its function words.
    """

    def __init__(
        self,
        document_count: int,
        term_count: int,
        chunks: Callable[[], Iterable[Counts]],
        stop_terms: Iterable[int] = (),
    ) -> None:
        self.document_count, self.term_count, self.chunks = document_count, term_count, chunks
        self.stop_terms = list(stop_terms)

    @classmethod
    def of_matrix(cls, counts: "csr_array", stop_terms: Iterable[int] = ()) -> "Collection":
        documents = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        cells = Counts(documents, counts.indices, counts.data.astype(np.float64))
        return cls(counts.shape[0], counts.shape[1], lambda: [cells], stop_terms)

    @functools.cached_property
    def holders(self) -> Array:
        """For each term, how many documents have it."""
        return self._by_term(lambda cells: np.ones(len(cells.terms))).astype(np.int64)

    @functools.cached_property
    def totals(self) -> Array:
        """For each term, how often it occurs."""
        return self._by_term(lambda cells: cells.counts).astype(np.int64)

    @functools.cached_property
    def lengths(self) -> Array:
        return self._by_document(lambda cells: cells.counts)

    @functools.cached_property
    def maxima(self) -> Array:
        """For each document, its largest count."""
        return self._by_document(lambda cells: cells.counts, np.maximum)

    @functools.cached_property
    def discrimination_values(self) -> Array:
        """How much closer the documents would be to their centroid without each term (Salton's DV).

        Taking a term away changes the centroid's length for every document, which is one factor, and
        the rest of the cosine only for those that have it. So all terms take time linear in the cells.
        """
        centroid = self.totals.astype(np.float64)  # a cosine ignores its scale
        products = self._by_document(lambda cells: cells.counts * centroid[cells.terms])
        squares = self._by_document(lambda cells: cells.counts**2)
        projections = _over_root(products, squares)

        def change(cells: Counts) -> Array:
            documents, terms, counts = cells
            rest = _over_root(products[documents] - counts * centroid[terms], squares[documents] - counts**2)
            changes: Array = rest - projections[documents]
            return changes

        total, centroid_square = projections.sum(), centroid @ centroid
        without = _over_root(total + self._by_term(change), centroid_square - centroid**2)
        values: Array = (without - _over_root(total, centroid_square)) / max(self.document_count, 1)
        return values

    def rarities(self, weighting: Weighting) -> Array:
        """Each term's idf, or what stands in for it."""
        if weighting.idf == DISCRIMINATION:
            return self.discrimination_values
        return weighting.rarities(self.holders, self.document_count)

    def divisors(self, weighting: Weighting) -> Array:
        if not weighting.is_relative:
            return np.ones(self.document_count)
        return weighting.divisors(self.lengths, self.maxima)

    def squared_lengths(self, weighting: Weighting, rarities: Array) -> Array:
        """Of the documents' vectors, before they are normalised."""
        divisors = self.divisors(weighting)

        def squared_weights(cells: Counts) -> Array:
            frequencies = weighting.frequencies(cells.counts, divisors[cells.documents])
            squares: Array = (frequencies * rarities[cells.terms]) ** 2
            return squares

        return self._by_document(squared_weights)

    def _by_term(self, value: Callable[[Counts], Array]) -> Array:
        sums = np.zeros(self.term_count)
        for cells in self.chunks():
            np.add.at(sums, cells.terms, value(cells))
        return sums

    def _by_document(self, value: Callable[[Counts], Array], operation: np.ufunc = np.add) -> Array:
        results = np.zeros(self.document_count)
        for cells in self.chunks():
            operation.at(results, cells.documents, value(cells))
        return results


def _over_root(values: Array, squares: Array) -> Array:
    """An empty vector has a cosine of 0 with any other."""
    quotients: Array = values / np.sqrt(np.where(squares > 0, squares, np.inf))
    return quotients
