"""A query's terms with their weights, collected and then packed for the kernels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from minisearch.index.blocks import ANY_FORM
from minisearch.index.lexicon import stem_lines
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.ranking.scorers import Scorer
from minisearch.ranking.selection import select_terms
from minisearch.search.conditions import (
    NOTHING,
    REJECT,
    Among,
    AnyOf,
    Condition,
    Program,
    covering_clauses,
    needed_clauses,
)
from minisearch.search.cursors import CLAUSE, COVERS, NEEDED, NEIGHBOURS, SUFFICIENT, Query
from minisearch.search.weighing import (
    FIRST_LANGUAGE,
    NO_CLAUSE,
    SHARES,
    TALLY,
    Draft,
    Vocabulary,
    add_clauses,
    look_up,
    question_space,
)
from minisearch.text.analyser import Token, Tokenized, tokens_of
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.keys import as_codes, key_table
from minisearch.text.tokens import WORD

_NO_NEIGHBOURS = np.empty(0, NEIGHBOURS)
NO_CODE = np.empty(0, np.int32)
NO_MASKS = np.empty((0, 0), np.bool_)
NO_STEMS = as_codes("")
# Pages are found through the terms that score, so one that decides what matches needs some weight.
_LEAST_SHARE = 1e-30
_DECIDING_SHARES = ("function_word", "whole", "hyphenated", "straddling", "stand_in")
_ONE_WORD = np.array([[0, 0, 0, WORD]], np.int32)


class Scales:
    """What every plan for one scorer and one index starts from."""

    def __init__(self, reader: Reader, scorer: Scorer) -> None:
        shares: dict[str, Any] = {name: max(getattr(scorer, name), _LEAST_SHARE) for name in _DECIDING_SHARES}
        self.scorer = scorer = replace(scorer, **shares)
        self.lexicon = reader.lexicon
        self.holders = reader.term_documents if scorer.uses_fields else reader.term_text_documents
        if scorer.terms:  # a term that no page has is left out of a query
            self.holders = self.holders * select_terms(scorer.terms, reader.collection)
            self.holders.flags.writeable = False  # like the mapped one, or kernels would compile again
        function_words = key_table(list(FUNCTION_WORDS), np.zeros(1), np.zeros(1))
        self.vocabulary = Vocabulary(reader.lexicon.keys, function_words, reader.lexicon.stemmers)
        self._tally = np.array(
            [(*(getattr(scorer, name) for name in SHARES), reader.document_count, 0, 0, 0)], TALLY
        ).tobytes()
        self.named, self.text_only = scorer.line_name > 0, not scorer.uses_fields

    def draft(self, clauses: Array, neighbours: Array) -> Draft:
        tallies = np.frombuffer(bytearray(self._tally), TALLY)  # quicker than copying a structured array
        return Draft(self.lexicon.keys, self.holders, clauses, neighbours, tallies)


class Found(NamedTuple):
    """Text that has been looked up. `source` is valid until this thread next tokenises."""

    source: Tokenized
    slots: Array
    has_absent_words: bool
    has_wholes: bool


class Plan:
    """A clause is one term."""

    def __init__(self, scales: Scales) -> None:
        self.scales = scales
        self._draft = scales.draft(np.empty(32, CLAUSE), np.empty(32, NEIGHBOURS))
        self._about_share = 0.0
        self._clause_count = self._neighbour_count = 0
        self._sources: list[tuple[str, Array, bool]] = []
        self.condition: Condition = NOTHING
        self.corrections: dict[str, str] = {}

    def look_up(self, text: str) -> Found:
        vocabulary = self.scales.vocabulary
        space, rows = source = tokens_of(text, self.scales.named)
        slots = np.empty((len(rows), FIRST_LANGUAGE + len(vocabulary.stemmers)), np.int32)
        questions = question_space(4 * len(text), len(vocabulary.stemmers))
        asked, absent, wholes = look_up(space, rows, vocabulary, NO_STEMS, slots, questions)
        if asked:
            stems = np.frombuffer(stem_lines(questions[:asked].data), np.int32)
            _, absent, wholes = look_up(space, rows, vocabulary, stems, slots, questions)
        return Found(source, slots, absent > 0, wholes > 0)

    def add(self, text: str, found: Found, share: float, role: int) -> None:
        """Afterwards `found.slots` holds clauses."""
        self._add(found.source.rows, found.slots, share, role)
        self._sources.append((text, found.slots, True))

    def add_alternatives(self, label: str, keys: Sequence[int], share: float, role: int) -> list[int]:
        """Add keys of distinct terms with one idf, or the rarest would outweigh the one that was meant."""
        slots = np.array([[0, *keys]], np.int32)
        self._add(_ONE_WORD, slots, share, role)
        self._sources.append((label, slots, False))
        return [clause for clause in slots[0, FIRST_LANGUAGE:].tolist() if clause != NO_CLAUSE]

    def _add(self, rows: Array, slots: Array, share: float, role: int) -> None:
        draft = self._draft
        most = max(self._clause_count, self._neighbour_count) + slots.size
        if most > len(draft.clauses):
            self._draft = draft = draft._replace(
                clauses=np.resize(draft.clauses, 2 * most), neighbours=np.resize(draft.neighbours, 2 * most)
            )
        self._clause_count, self._neighbour_count, self._about_share = add_clauses(
            draft, rows, slots, share, role
        )

    def labels(self) -> list[str]:
        """For each clause, the first word of the query that it stands for."""
        labels: dict[int, str] = {}
        for text, slots, is_tokenized in reversed(self._sources):
            tokens = tokens_of(text, self.scales.named).tokens() if is_tokenized else [Token(text, 0, WORD)]
            for token, clauses in zip(tokens[::-1], slots[::-1, FIRST_LANGUAGE:].tolist(), strict=True):
                labels |= dict.fromkeys(clauses, token.text)
        return [labels[clause] for clause in range(self._clause_count)]

    def pack(self, condition: Condition) -> Query:
        """A page matches if it meets `condition`, or has a clause that was added as SUFFICIENT."""
        draft = self._draft
        self.condition, clauses = condition, draft.clauses[: self._clause_count]
        query = Query(
            clauses,
            draft.neighbours[: self._neighbour_count],
            NO_CODE,
            NO_MASKS,
            self._about_share,
            REJECT,
            True,
            self.scales.text_only,
        )
        return query if isinstance(condition, AnyOf) and not condition.parts else self._with(query, condition)

    def _with(self, query: Query, condition: Condition) -> Query:
        roles, others = query.clauses["role"].tolist(), []
        for part in condition.parts if isinstance(condition, AnyOf) else (condition,):
            if isinstance(part, int):
                roles[part] |= SUFFICIENT
            else:
                others.append(part)
        if others:
            rest = AnyOf(others)
            cover = covering_clauses(rest, self.scales.holders[query.clauses["term"]].tolist())
            for clause in cover or ():
                roles[clause] |= COVERS
            for clause in needed_clauses(condition):
                roles[clause] |= NEEDED
            query = _running(query, Program(rest), is_covered=cover is not None)
        query.clauses["role"] = roles
        return query


def _running(query: Query, program: Program, is_covered: bool) -> Query:
    code, masks = np.array(program.code, np.int32), np.array(program.masks) if program.masks else NO_MASKS
    return Query(*query[:2], code, masks, query.about_share, program.entry, is_covered, query.text_only)


def restricted(query: Query, matches: Array) -> Query:
    """The same scores, for only these of the query's matches."""
    clauses = query.clauses.copy()
    sufficient = clauses["role"] & SUFFICIENT != 0
    clauses["role"][sufficient] = clauses["role"][sufficient] & ~SUFFICIENT | COVERS
    return _running(query._replace(clauses=clauses), Program(Among(matches)), query.is_covered)


def scoring_clauses(terms: Array, weights: Array | float) -> Array:
    clauses = np.zeros(len(terms), CLAUSE)
    clauses["term"], clauses["forms"], clauses["weight"] = terms, ANY_FORM, weights
    return clauses


def any_term(terms: Array, text_only: bool, weights: Array | float = 0.0) -> Query:
    """Matches the pages that have one of these terms."""
    clauses = scoring_clauses(terms, weights)
    clauses["role"] = SUFFICIENT
    return Query(clauses, _NO_NEIGHBOURS, NO_CODE, NO_MASKS, 0.0, REJECT, True, text_only)
