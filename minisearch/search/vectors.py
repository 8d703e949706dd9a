"""Pages as unit TF-IDF vectors, for comparing them with each other."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.content import terms_of
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.ranking.weighting import Weighting

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_WEIGHTING = Weighting.named("ltc")
_REMEMBERED_PAGES = 1 << 13


class PageVectors:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.counts = functools.lru_cache(_REMEMBERED_PAGES)(functools.partial(terms_of, reader))

    @functools.cached_property
    def _rarities(self) -> Array:
        """Counted as if there were one more page, so that a word on every page still weighs something."""
        reader = self._reader
        rarities = _WEIGHTING.rarities(reader.term_text_documents, reader.document_count + 1)
        rarities[reader.collection.stop_terms] = 0
        return rarities

    def of(self, documents: Sequence[int]) -> "csr_array":
        """A row for each of one or more documents."""
        from scipy.sparse import csr_array

        terms, counts = zip(*map(self.counts, documents), strict=True)
        cells = np.concatenate(counts), np.concatenate(terms), starts_of(list(map(len, terms)))
        return _WEIGHTING.weigh(csr_array(cells, (len(documents), len(self._rarities))), self._rarities)
