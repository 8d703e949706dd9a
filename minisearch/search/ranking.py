"""One query's ranking, through every stage that its scorer has."""

import numpy as np

from minisearch.kernel import Array
from minisearch.search.cursors import Query
from minisearch.search.feedback import with_feedback
from minisearch.search.ranker import Ranked, Ranker
from minisearch.search.smoothing import SMOOTHED_PAGES, neighbours_scores
from minisearch.search.vectors import PageVectors


class Ranking:
    def __init__(self, ranker: Ranker, vectors: PageVectors, query: Query, link_weight: float) -> None:
        self._ranker, self._vectors, self._own_clauses = ranker, vectors, len(query.clauses)
        self._link_score = link_weight and link_weight * ranker.link_scale(query)
        self._query = ranker.weighed(query)
        if ranker.scorer.feedback:
            self._query = with_feedback(ranker, vectors, self._query)
        self._gains: dict[int, float] = {}

    def top(self, count: int, pinned: list[int]) -> list[Ranked]:
        if not count:
            return []
        if self._ranker.scorer.smoothing:
            ranked = self._smoothed(count)
        else:
            ranked = self._ranker.top(self._query, self._link_score, count)
        if pinned:
            ranked = [*map(self._scored, pinned), *(each for each in ranked if each[0] not in pinned)]
        return ranked[:count]

    def parts(self, document: int) -> tuple[Array, dict[str, float]]:
        """The scores of the query's own clauses and pairs, and what each later stage added."""
        parts = self._ranker.parts(self._query, document)
        added = slice(self._own_clauses, len(self._query.clauses))
        stages = {"feedback": float(parts[added].sum()), "smoothing": self._gains.get(document, 0.0)}
        return np.delete(parts, added), stages

    def _smoothed(self, count: int) -> list[Ranked]:
        """Pages only gain, so those after the smoothed ones keep their places, whatever `count` is."""
        ranked = self._ranker.top(self._query, self._link_score, max(count, SMOOTHED_PAGES))
        best, rest = ranked[:SMOOTHED_PAGES], ranked[SMOOTHED_PAGES:]
        if best:
            gains = (self._ranker.scorer.smoothing * neighbours_scores(self._vectors, best)).tolist()
            self._gains = {each[0]: gain for each, gain in zip(best, gains, strict=True)}
        best = [(page, score + self._gains[page], text + self._gains[page]) for page, score, text in best]
        return sorted(best, key=lambda each: (-each[1], each[0])) + rest

    def _scored(self, document: int) -> Ranked:
        parts, stages = self.parts(document)
        score = float(parts.sum()) + sum(stages.values())
        return document, score + self._link_score * float(self._ranker.ground.standings[document]), score
