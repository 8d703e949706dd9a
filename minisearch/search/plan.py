"""A query's terms with their weights, collected and then packed for the kernels."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from minisearch.index.lexicon import Entries
from minisearch.index.occurrences import UNSTEMMED
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.ranking.scorers import Scorer
from minisearch.search.conditions import (
    REJECT,
    Among,
    AnyOf,
    Condition,
    Program,
    covering_clauses,
    needed_clauses,
)
from minisearch.search.cursors import CLAUSE, COVERS, NEEDED, NEIGHBOURS, SUFFICIENT, Query

Slot = dict[int, int]  # one word of the query: its clause for each stemmer

_NO_NEIGHBOURS = np.empty(0, NEIGHBOURS)
_NO_CODE = np.empty(0, np.int32)
_NO_MASKS = np.empty((0, 0), np.bool_)


class Plan:
    """A clause is one term. The lists here hold one item for each clause."""

    def __init__(self, reader: Reader, scorer: Scorer) -> None:
        self.scorer = scorer
        self._document_count = reader.document_count
        self._holders = (reader.term_documents if scorer.uses_fields else reader.term_text_documents).data
        self.clause_of: dict[int, int] = {}
        self.labels: list[str] = []
        self.sizes: list[int] = []
        self.idfs: list[float] = []
        self.weights: list[float] = []
        self.forms: list[int] = []
        self.roles: list[int] = []
        self.neighbours: list[tuple[float, int, int, int]] = []
        self.word_count = 0.0
        self.corrections: dict[str, str] = {}

    def add(self, label: str, entries: Entries, share: float, role: int) -> Slot:
        """Count a word `share` times more. Its terms in several languages have one idf between them."""
        holders = 0
        for term, _ in entries.values():
            holders += self._holders[term]
        if not holders:
            return {}
        idf = self.scorer.idf(min(holders, self._document_count), self._document_count)
        slot = {}
        for stemmer, (term, forms) in entries.items():
            slot[stemmer] = clause = self.clause_of.setdefault(term, len(self.labels))
            if clause == len(self.labels):
                self.labels.append(label)
                self.sizes.append(self._holders[term])
                self.idfs.append(idf)
                self.weights.append(share * idf)
                self.forms.append(forms)
                self.roles.append(role)
            else:
                self.weights[clause] += share * idf
                self.forms[clause] |= forms
                self.roles[clause] |= role
        return slot

    def reward_nearness(self, words: Sequence[tuple[int, Slot, float]]) -> None:
        """Pair each word, given with its position and its share, with the next."""
        scale = self.scorer.nearness / max(1, len(words) - 1)
        for (start, slot, share), (end, next_slot, next_share) in itertools.pairwise(words):
            for first, second in by_language((slot, next_slot)):
                weight = scale * min(share * self.idfs[first], next_share * self.idfs[second])
                if first != second and weight:
                    self.neighbours.append((weight, first, second, end - start))

    def pack(self, condition: Condition) -> Query:
        roles, weights = self.roles, self.weights
        others = []
        for part in condition.parts if isinstance(condition, AnyOf) else (condition,):
            if isinstance(part, int):
                roles[part] |= SUFFICIENT
            else:
                others.append(part)
        code, masks, entry, is_covered = _NO_CODE, _NO_MASKS, REJECT, True
        if others:
            rest = AnyOf(others)
            program, cover = Program(rest), covering_clauses(rest, self.sizes)
            code, entry, is_covered = np.array(program.code, np.int32), program.entry, cover is not None
            masks = np.array(program.masks) if program.masks else masks
            for clause in cover or ():
                roles[clause] |= COVERS
            for clause in needed_clauses(condition):
                roles[clause] |= NEEDED
        if self.scorer.cosine and (length := math.hypot(*weights)):
            # The query's vector has length 1, and the page's weights have the idf as a factor too.
            weights = [weight / length * idf for weight, idf in zip(weights, self.idfs, strict=True)]
        return Query(
            np.array(list(zip(weights, self.clause_of, self.forms, roles, strict=True)), CLAUSE),
            np.array(self.neighbours, NEIGHBOURS) if self.neighbours else _NO_NEIGHBOURS,
            code,
            masks,
            self.scorer.about_share(self.word_count),
            entry,
            is_covered,
            not self.scorer.uses_fields,
        )


def restricted(query: Query, matches: Array) -> Query:
    """The same scores, for only these of the query's matches."""
    clauses = query.clauses.copy()
    sufficient = clauses["role"] & SUFFICIENT != 0
    clauses["role"][sufficient] = clauses["role"][sufficient] & ~SUFFICIENT | COVERS
    program = Program(Among(matches))
    code, masks = np.array(program.code, np.int32), np.array(program.masks)
    return query._replace(clauses=clauses, code=code, masks=masks, entry=program.entry)


def by_language(slots: Sequence[Slot]) -> list[list[int]]:
    """The words' clauses in each language that has them all. An unstemmed one suits every language."""
    stemmers = {stemmer for slot in slots for stemmer in slot} - {UNSTEMMED} or {UNSTEMMED}
    rows = ([slot.get(stemmer, slot.get(UNSTEMMED, -1)) for slot in slots] for stemmer in sorted(stemmers))
    return [row for row in rows if -1 not in row]
