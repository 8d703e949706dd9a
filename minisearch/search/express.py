"""Ranks a query of plain words in one kernel call, from its bytes to its pages' ids.

On a small site the search itself takes a few microseconds, so the planner's Python would be most of the
time. This calls the same kernels in the same order, and hands back any query that needs more than that.
"""

import threading
from typing import NamedTuple

import numpy as np

from minisearch.index.blocks import Postings
from minisearch.index.lexicon import stem_keys
from minisearch.index.reader import Reader
from minisearch.kernel import Array, helper, kernel, without_type_checks
from minisearch.search.conditions import REJECT
from minisearch.search.cursors import (
    CLAUSE,
    CURSOR,
    NEIGHBOURS,
    RESULT,
    SUFFICIENT,
    Query,
    Scratch,
    ScratchKeeper,
)
from minisearch.search.impacts import Impacts
from minisearch.search.plan import NO_CODE, NO_MASKS, NO_STEMS, Scales
from minisearch.search.top import find_top
from minisearch.search.weighing import (
    FIRST_LANGUAGE,
    Draft,
    Vocabulary,
    add_clauses,
    look_up,
    question_space,
)
from minisearch.text.analyser import as_array
from minisearch.text.tokens import TOKENS_PER_BYTE, Tokens, token_space, tokenize

_MOST_CHARACTERS = 200
_MOST_RESULTS = 100
_ID_BYTES = 1 << 16
_NEEDS_STEMS, _NEEDS_PLANNER = -1, -2


class _Space(NamedTuple):
    tokens: Tokens
    vocabulary: Vocabulary
    slots: Array
    questions: Array
    draft: Draft
    no_code: Array
    no_masks: Array
    postings: Postings
    impacts: Impacts
    scratch: Scratch
    best: Array
    ids: Array
    id_starts: Array
    found_ids: Array  # with a zero byte between them
    found_scores: Array


class Express(threading.local):
    def __init__(self, reader: Reader, scales: Scales, impacts: Impacts, scratch: ScratchKeeper) -> None:
        languages = len(reader.lexicon.stemmers)
        slots = np.empty((TOKENS_PER_BYTE * _MOST_CHARACTERS, FIRST_LANGUAGE + languages), np.int32)
        clauses, neighbours = np.empty(slots.size, CLAUSE), np.empty(slots.size, NEIGHBOURS)
        space = _Space(
            token_space(_MOST_CHARACTERS),
            scales.vocabulary,
            slots,
            question_space(_MOST_CHARACTERS, languages),
            scales.draft(clauses, neighbours),
            NO_CODE,
            NO_MASKS,
            reader.postings,
            impacts,
            scratch.scratch._replace(cursors=np.empty(slots.size, CURSOR)),
            np.empty(_MOST_RESULTS, RESULT),
            *reader.catalogue.ids.arrays(),
            np.empty(_ID_BYTES, np.uint8),
            np.empty(_MOST_RESULTS),
        )
        answer = without_type_checks(_answer, space, as_array(b""), NO_STEMS, 0, 0.0, False)
        self._parts = answer, space, space.found_ids.data, space.found_scores.data

    def rank(self, query: str, k: int, link_weight: float, correct: bool) -> list[tuple[str, float]] | None:
        """For ASCII with no syntax in it. None if the query needs the planner after all."""
        if len(query) > _MOST_CHARACTERS or not 0 < k <= _MOST_RESULTS:
            return None
        answer, space, ids, scores = self._parts
        text = np.frombuffer(query.encode(), np.uint8)
        count, size = answer(space, text, NO_STEMS, k, link_weight, correct)
        if count == _NEEDS_STEMS:
            count, size = answer(space, text, stem_keys(space.questions[:size]), k, link_weight, correct)
        if count <= 0:
            return None if count else []
        return list(zip(str(ids[:size], "utf-8").split("\0"), scores, strict=False))


@kernel
def _answer(
    space: _Space, text: Array, stems: Array, k: int, link_weight: float, correct: bool
) -> tuple[int, int]:
    """Returns how many pages were found and the size of their ids, or else what is needed."""
    draft, tally = space.draft, space.draft.tallies[0]
    rows = space.tokens.rows[: tokenize(text, 0, len(text), 0, tally.line_name > 0, space.tokens)]
    asked, absent, wholes = look_up(space.tokens, rows, space.vocabulary, stems, space.slots, space.questions)
    if asked:
        return _NEEDS_STEMS, asked
    if wholes or (absent and correct):
        return _NEEDS_PLANNER, 0
    tally.clause_count = tally.neighbour_count = tally.word_count = 0
    clause_count, neighbour_count, about_share = add_clauses(draft, rows, space.slots, 1.0, SUFFICIENT)
    clauses, neighbours = draft.clauses[:clause_count], draft.neighbours[:neighbour_count]
    text_only = not space.impacts.uses_fields
    query = Query(clauses, neighbours, space.no_code, space.no_masks, about_share, REJECT, True, text_only)
    find_top(space.postings, space.impacts, query, space.scratch, link_weight, space.best[:k])
    return _copy_results(space, space.best[:k])


@helper
def _copy_results(space: _Space, best: Array) -> tuple[int, int]:
    count = size = 0
    while count < len(best) and best[count].score >= 0:
        document = best[count].document
        for byte in space.ids[space.id_starts[document] : space.id_starts[document + 1]]:
            if not byte or size + _MOST_RESULTS >= _ID_BYTES:
                return _NEEDS_PLANNER, 0
            space.found_ids[size] = byte
            size += 1
        space.found_ids[size] = 0
        space.found_scores[count] = best[count].score
        count, size = count + 1, size + 1
    return count, size - 1
