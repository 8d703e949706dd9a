"""One scorer's view of one index: what it needs prepared, and its best pages for a planned query."""

import functools
from typing import NamedTuple

import numpy as np

from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.ranking.scorers import Scorer
from minisearch.search.cursors import RESULT, Query, ScratchKeeper
from minisearch.search.express import Express
from minisearch.search.impacts import Impacts, prepare_impacts
from minisearch.search.matching import mark_matches
from minisearch.search.plan import Scales
from minisearch.search.top import find_top, score_parts
from minisearch.search.wording import Thesaurus

Ranked = tuple[int, float, float]  # a document, its score and its text score


class Ground(NamedTuple):
    """What all of an index's rankers share."""

    reader: Reader
    standings: Array
    scratch: ScratchKeeper
    thesaurus: Thesaurus

    def matches(self, query: Query) -> Array:
        matches = np.zeros(self.reader.document_count, np.uint8)
        mark_matches(self.reader.postings, query, self.scratch.for_query(query), matches)
        return matches.view(np.bool_)


class Ranker:
    """For the scorers whose whole formula is in the kernels."""

    def __init__(self, ground: Ground, scorer: Scorer) -> None:
        self.ground, self.scorer = ground, scorer
        self.scales = Scales(ground.reader, scorer)

    @functools.cached_property
    def impacts(self) -> Impacts:
        reader = self.ground.reader
        scales = self.scorer.field_scales(reader.lengths)
        return prepare_impacts(reader, self.scorer, scales, self.ground.standings)

    @functools.cached_property
    def express(self) -> Express | None:
        """Made on first use: only `rank` needs its kernel, which is slow to compile."""
        if self.scorer.feedback or self.scorer.smoothing:
            return None
        reader, _, scratch, thesaurus = self.ground
        return Express(reader, self.scales, self.impacts, scratch, thesaurus)

    def link_scale(self, query: Query) -> float:
        """The most that PageRank adds at a link weight of 1."""
        return self.scorer.link_scale

    def weighed(self, query: Query) -> Query:
        """A plan's weights are BM25's. Another model works out its own from the clauses' counts."""
        return query

    def top(self, query: Query, link_score: float, count: int) -> list[Ranked]:
        """For a weighed query. `link_score` is what a page with a standing of 1 would gain."""
        reader, scratch = self.ground.reader, self.ground.scratch
        best: Array = np.empty(min(count, reader.document_count), RESULT)
        find_top(reader.postings, self.impacts, query, scratch.for_query(query), link_score, best)
        ranked: list[Ranked] = best.tolist()
        return ranked if ranked[-1][1] >= 0 else [each for each in ranked if each[1] >= 0]

    def parts(self, query: Query, document: int) -> Array:
        """Each clause's score, then each pair's."""
        reader, scratch = self.ground.reader, self.ground.scratch
        parts = np.zeros(len(query.clauses) + len(query.neighbours))
        score_parts(reader.postings, self.impacts, query, scratch.for_query(query), document, parts)
        return parts


def best_of(documents: Array, scores: Array, text_scores: Array, count: int) -> list[Ranked]:
    """Highest score first, and ties by document."""
    if count < len(scores):
        good = scores >= np.partition(scores, -count)[-count]
        documents, scores, text_scores = documents[good], scores[good], text_scores[good]
    order = np.lexsort((documents, -scores))[:count]
    return list(zip(*(column[order].tolist() for column in (documents, scores, text_scores)), strict=True))
