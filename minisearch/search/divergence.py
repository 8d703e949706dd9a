"""Ranks by In_expB2, a model of divergence from randomness (Amati and van Rijsbergen, 2002).

Its saturation is BM25's with a k1 of 1, so only the terms' weights and the length normalisation differ.
"""

import numpy as np

from minisearch.search.cursors import Query
from minisearch.search.ranker import Ranker


class DivergenceRanker(Ranker):
    express = None

    def weighed(self, query: Query) -> Query:
        reader, clauses = self.ground.reader, query.clauses.copy()
        pages, holders = reader.document_count, clauses["holders"]
        # A term's uses in other languages and in links are taken to be one to a page.
        uses = (
            reader.collection.totals[clauses["term"]] + holders - reader.term_text_documents[clauses["term"]]
        )
        expected_holders = pages * (1 - ((pages - 1) / pages) ** uses)
        clauses["weight"] = (
            clauses["count"] * (uses + 1) / holders * np.log2((pages + 1) / (expected_holders + 0.5))
        )
        return query._replace(clauses=clauses)
