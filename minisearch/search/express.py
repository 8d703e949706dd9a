"""Ranks a query of a simple shape in one kernel call, from its bytes to its pages' ids.

On a small site the search itself takes a few microseconds, so the planner's Python would be most of the
time. This calls the same kernels in the same order, and hands back any query that needs more than that.
"""

import re
import threading
from typing import NamedTuple

import numpy as np

from minisearch.index.blocks import Postings
from minisearch.index.lexicon import stem_lines
from minisearch.index.reader import Reader
from minisearch.kernel import Array, helper, kernel, without_type_checks
from minisearch.pinning import Pinned, unpin
from minisearch.search.chinese_words import NO_CHANCES, SHORTEST_USUAL, mark_runs
from minisearch.search.conditions import ACCEPT, HAS_PHRASE, REJECT
from minisearch.search.cursors import (
    CLAUSE,
    CURSOR,
    NEEDED,
    NEIGHBOURS,
    RESULT,
    SUFFICIENT,
    Query,
    Scratch,
    ScratchKeeper,
)
from minisearch.search.impacts import Impacts
from minisearch.search.plan import NO_MASKS, Scales
from minisearch.search.syntax import ANY_WORD, ONE_NAME, PHRASE
from minisearch.search.top import find_top
from minisearch.search.weighing import (
    FIRST_LANGUAGE,
    NO_CLAUSE,
    ONLY_SCORES,
    TRAITS,
    Draft,
    Vocabulary,
    add_clauses,
    look_up,
    question_space,
)
from minisearch.search.wording import Thesaurus
from minisearch.text.chinese import HAN, MAY_BE_HAN
from minisearch.text.readings import STEP
from minisearch.text.tokens import NEWLINE, ROLE, TOKENS_PER_BYTE, WHOLE, WORD, Tokens, token_space, tokenize

MOST_BYTES = 1000
MOST_RESULTS = 1000
_ID_BYTES = 1 << 18
NEEDS_STEMS, NEEDS_PLANNER = -1, -2
_UNMATCHABLE = -3
_ONE_TERM = re.compile(f"{HAN.pattern}{{1,2}}")  # a longer stand-in is a phrase


class Space(NamedTuple):
    text: Array  # the query, then a line for each word that stands in for one of its own
    stand_in_share: float
    stems: Array
    tokens: Tokens
    vocabulary: Vocabulary
    slots: Array
    questions: Array
    chances: Array
    steps: Array
    draft: Draft
    code: Array
    no_masks: Array
    postings: Postings
    impacts: Impacts
    scratch: Scratch
    best: Array
    ids: Array
    id_starts: Array
    found_ids: Array
    found_scores: Array


class Express(threading.local):
    def __init__(
        self, reader: Reader, scales: Scales, impacts: Impacts, scratch: ScratchKeeper, thesaurus: Thesaurus
    ) -> None:
        self._thesaurus = thesaurus
        languages = len(reader.lexicon.stemmers)
        slots = np.empty((TOKENS_PER_BYTE * MOST_BYTES, FIRST_LANGUAGE + languages), np.int32)
        questions = question_space(MOST_BYTES, languages)
        # Written through these, and read-only to kernels like all text, so that they are compiled once.
        text, stems = memoryview(bytearray(MOST_BYTES)), memoryview(bytearray(2 * questions.nbytes))
        space = Space(
            np.frombuffer(text.toreadonly(), np.uint8),
            float(scales.scorer.stand_in),
            np.frombuffer(stems.toreadonly(), np.int32),
            token_space(MOST_BYTES),
            scales.vocabulary,
            slots,
            questions,
            NO_CHANCES,
            np.empty(len(slots) + 1, STEP),
            scales.draft(np.empty(slots.size, CLAUSE), np.empty(slots.size, NEIGHBOURS)),
            np.empty(2 * MOST_BYTES, np.int32),
            NO_MASKS,
            reader.postings,
            impacts,
            scratch.scratch._replace(cursors=np.empty(slots.size, CURSOR)),
            np.empty(MOST_RESULTS, RESULT),
            *reader.catalogue.ids.arrays,
            np.empty(_ID_BYTES, np.uint8),
            np.empty(MOST_RESULTS),
        )
        self.space = Pinned.of(space)
        answer = without_type_checks(_answer_alone, self.space, 0, 0, 0, 0, 0.0, False)
        self._parts = answer, text, space.found_ids.data, space.found_scores.data
        self._stemming = questions.data, stems

    def spell(self, words: str) -> bytes | None:
        """The query as `answer_query` takes it. None if it needs the planner."""
        if not words.isascii() and MAY_BE_HAN.search(words):
            segmenter, regional = self._thesaurus.segmenter, self._thesaurus.regional(words)
            stand_ins = [text for text, share, _ in regional if share == 1 and _ONE_TERM.fullmatch(text)]
            if segmenter.user_words or len(stand_ins) < len(regional):
                return None
            if self.space.content.chances is NO_CHANCES:
                self.space = Pinned.of(self.space.content._replace(chances=segmenter.chances))
            words = "\n".join([words, *stand_ins])
        spelt = words.encode("utf-8", "replace")
        return spelt if len(spelt) <= MOST_BYTES else None

    def rank(
        self, shape: int, words: str, k: int, link_weight: float, correct: bool
    ) -> list[tuple[str, float]] | None:
        """None if the query needs the planner after all."""
        spelt = self.spell(words)
        if spelt is None or not 0 < k <= MOST_RESULTS:
            return None
        answer, text, ids, scores = self._parts
        space, length = self.space, len(spelt)
        text[:length] = spelt
        count, size = answer(space, shape, length, 0, k, link_weight, correct)
        if count == NEEDS_STEMS:
            questions, stems = self._stemming
            lines = stem_lines(questions[:size])
            stems[: len(lines)] = lines
            count, size = answer(space, shape, length, len(lines) // 4, k, link_weight, correct)
        if count <= 0:
            return None if count else []
        return list(zip(str(ids[:size], "utf-8").split("\0"), scores))  # noqa: B905 (a keyword is slow)


@kernel
def _answer_alone(
    pinned: Pinned[Space], shape: int, length: int, stems_size: int, k: int, link_weight: float, correct: bool
) -> tuple[int, int]:
    """Returns how many pages were found and the size of their ids, or else what is needed."""
    space: Space = unpin(pinned)
    count, asked = answer_query(
        space, shape, space.text[:length], space.stems[:stems_size], k, link_weight, correct
    )
    if count <= 0:
        return count, asked
    size = copy_results(space, count, space.found_ids, space.found_scores)
    return count if size > 0 else NEEDS_PLANNER, size - 1


@helper
def answer_query(
    space: Space, shape: int, text: Array, stems: Array, k: int, link_weight: float, correct: bool
) -> tuple[int, int]:
    """Returns how many pages `space.best` has, or what is needed; and the size of `space.questions`."""
    draft, tally, slots = space.draft, space.draft.tallies[0], space.slots
    if shape != ANY_WORD and len(space.vocabulary.stemmers) > 1:
        return NEEDS_PLANNER, 0
    tally.clause_count = tally.neighbour_count = tally.word_count = 0
    role, share, start = SUFFICIENT if shape == ANY_WORD else NEEDED, 1.0, 0
    while True:  # only ANY_WORD has more lines than one, and those have nothing to stem
        end = start
        while end < len(text) and text[end] != NEWLINE:
            end += 1
        rows = space.tokens.rows[: tokenize(text, start, end, 0, tally.line_name > 0, space.tokens)]
        asked, absent, wholes = look_up(space.tokens, rows, space.vocabulary, stems, slots, space.questions)
        if asked:
            return NEEDS_STEMS, asked
        if shape == ONE_NAME:  # which is found where all of its words are
            for number in range(len(rows)):
                slots[number, TRAITS] |= ONLY_SCORES * (rows[number, ROLE] == WHOLE)
        elif wholes or (absent and correct and shape != PHRASE):
            return NEEDS_PLANNER, 0
        mark_runs(space.tokens.codes, rows, slots, space.chances, space.steps, SHORTEST_USUAL)
        clause_count, neighbour_count, about_share = add_clauses(draft, rows, slots, share, role)
        if end == len(text):
            break
        share, start = space.stand_in_share, end + 1
    entry = REJECT if shape == ANY_WORD else _write_program(space, rows, shape)
    if entry == _UNMATCHABLE:
        return 0, 0
    clauses, neighbours = draft.clauses[:clause_count], draft.neighbours[:neighbour_count]
    text_only = not space.impacts.uses_fields
    query = Query(clauses, neighbours, space.code, space.no_masks, about_share, entry, True, text_only)
    find_top(space.postings, space.impacts, query, space.scratch, link_weight, space.best[:k])
    count = 0
    while count < k and space.best[count].score >= 0:
        count += 1
    return count, 0


@helper
def _write_program(space: Space, rows: Array, shape: int) -> int:
    """Returns its entry. That a page has every word is already checked, as they are NEEDED."""
    code, count = space.code, 0
    for number in range(len(rows)):
        if rows[number, ROLE] == WORD:
            if space.slots[number, FIRST_LANGUAGE] == NO_CLAUSE:
                return _UNMATCHABLE
            code[count] = space.slots[number, FIRST_LANGUAGE]
            count += 1
    if shape != PHRASE or count < 2:
        return ACCEPT if count else _UNMATCHABLE
    for place in range(count):
        code[count + place] = place
    for place, value in enumerate((HAS_PHRASE, 0, count, ACCEPT, REJECT)):
        code[2 * count + place] = value
    return 2 * count


@helper
def copy_results(space: Space, count: int, ids: Array, scores: Array) -> int:
    """Ends each id with a zero byte. Returns their size, or 0 if they do not fit or one has such a byte."""
    size = 0
    for place in range(count):
        document = space.best[place].document
        name, copy, lowest = (
            space.ids[space.id_starts[document] : space.id_starts[document + 1]],
            ids[size:],
            1,
        )
        if len(name) >= len(copy):
            return 0
        for at in range(len(name)):
            copy[at], lowest = name[at], min(lowest, name[at])
        if not lowest:
            return 0
        copy[len(name)], scores[place] = 0, space.best[place].score
        size += len(name) + 1
    return size
