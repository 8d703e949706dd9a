"""The kernels that turn a query's tokens into weighted clauses.

A plain query is answered in tens of microseconds, which leaves no time for a Python loop over its words.
"""

from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array, Record, helper, kernel
from minisearch.ranking.formulas import about_share, idf
from minisearch.search.nearness import NEAR
from minisearch.text.characters import LOWER, UPPER
from minisearch.text.keys import (
    FIRST_STEMMER,
    NO_KEY,
    WORD_MARK,
    find_hash,
    hash_codes,
    token_hash,
    word_hash,
)
from minisearch.text.tokens import (
    CHARACTER,
    END,
    HASH,
    HYPHEN,
    MAX_TOKEN_CHARACTERS,
    NAME,
    NEWLINE,
    PAIR,
    PART,
    PLUS,
    POSITION,
    ROLE,
    START,
    WHOLE,
    WORD,
    Tokens,
)

NO_CLAUSE = NO_KEY

# A row of `slots` describes one token: its traits, then its key in each of the index's languages.
# `add_clauses` replaces each key by its clause.
TRAITS, FIRST_LANGUAGE = 0, 1
IS_FUNCTION_WORD = 1
IS_HYPHENATED = 2
ONLY_SCORES = 4  # it does not decide what matches
STRADDLES = 8  # a pair of characters from two words
HAS_SYMBOL = 32  # a whole like C++, which its one word does not stand for
IS_ABSENT = 16  # a word that no page has, and that may be misspelt

# The scorer's constants of these names, and what the clauses added so far come to.
SHARES = ("function_word", "line_name", "whole", "hyphenated", "straddling", "nearness", "about", "k1")
TOTALS = ("document_count", "word_count", "clause_count", "neighbour_count")
TALLY = np.dtype([(name, "f8") for name in SHARES + TOTALS[:2]] + [(name, "i8") for name in TOTALS[2:]])

_WORDS_PER_CHARACTER = 0.4


class Draft(NamedTuple):
    keys: Array
    holders: Array  # how many documents have each term
    clauses: Array
    neighbours: Array
    tallies: Array


class Vocabulary(NamedTuple):
    keys: Array
    function_words: Array
    stemmers: Array


def question_space(byte_count: int, languages: int) -> Array:
    return np.empty(5 * byte_count * languages, np.int32)


@kernel
def look_up(
    tokens: Tokens, rows: Array, vocabulary: Vocabulary, stems: Array, slots: Array, questions: Array
) -> tuple[int, int, int]:
    """Fill `slots`. Returns the size of `questions`, how many words are absent, and how many are wholes.

    Snowball cannot be called from a kernel, but only a spelling that no page has needs it. The keys of
    such words are written to `questions`, a line each, for the caller to ask again with their `stems`.
    """
    asked = answered = absent = wholes = 0
    for number in range(len(rows)):
        start, end, role = rows[number, START], rows[number, END], rows[number, ROLE]
        hashed = token_hash(tokens.codes, start, end)
        traits = IS_FUNCTION_WORD * (find_hash(vocabulary.function_words, hashed) != NO_KEY)
        is_known = role != WORD or traits != 0
        for language, stemmer in enumerate(vocabulary.stemmers):
            key = find_hash(vocabulary.keys, hashed if role > PART else word_hash(hashed, stemmer))
            if key == NO_KEY and role == WORD and len(stems):
                line_start = answered
                while stems[answered] != NEWLINE:
                    answered += 1
                key = find_hash(vocabulary.keys, hash_codes(stems[line_start:answered]))
                answered += 1
            elif key == NO_KEY and role == WORD:
                asked = _ask(questions, asked, tokens.codes[start:end][:MAX_TOKEN_CHARACTERS], stemmer)
            slots[number, FIRST_LANGUAGE + language] = key
            is_known |= key != NO_KEY
        if role == WHOLE and _is_hyphenated(tokens, start, end):
            traits |= IS_HYPHENATED
        elif role == WHOLE and tokens.codes[end - 1] in (PLUS, HASH):
            traits |= HAS_SYMBOL
        slots[number, TRAITS] = traits | ONLY_SCORES * (role == NAME) | IS_ABSENT * (not is_known)
        absent += not is_known
        wholes += role == WHOLE
    return asked, absent, wholes


@helper
def _ask(questions: Array, size: int, word: Array, stemmer: int) -> int:
    for code in word:
        questions[size] = code
        size += 1
    questions[size], questions[size + 1], questions[size + 2] = WORD_MARK, FIRST_STEMMER + stemmer, NEWLINE
    return size + 3


@helper
def _is_hyphenated(tokens: Tokens, start: int, end: int) -> bool:
    is_prose = tokens.codes[start] != HYPHEN
    for at in range(start, end):
        is_prose &= LOWER <= tokens.kinds[at] <= UPPER or tokens.codes[at] == HYPHEN
    return bool(is_prose)


@kernel
def add_clauses(draft: Draft, rows: Array, slots: Array, share: float, role: int) -> tuple[int, int, float]:
    """Count each token `share` times more.

    Returns how many clauses and pairs of neighbours there now are, and the query's `about_share`.
    """
    tally = draft.tallies[0]
    has_subject = False
    for number in range(len(rows)):
        has_subject |= rows[number, ROLE] != NAME and not slots[number, TRAITS] & IS_FUNCTION_WORD
    first_pair, previous, previous_weight, links = tally.neighbour_count, -1, 0.0, 0
    for number in range(len(rows)):
        kind, traits = rows[number, ROLE], slots[number, TRAITS]
        is_minor = has_subject and traits & IS_FUNCTION_WORD != 0
        factor = share * _token_share(tally, kind, traits) * (tally.function_word if is_minor else 1.0)
        # Whether a query has parts depends on its case, which must not matter.
        is_wanted = kind != PART and (factor > 0 or not traits & ONLY_SCORES)
        slot = slots[number, FIRST_LANGUAGE:]
        weight = _add_slot(draft, slot, factor, 0 if traits & ONLY_SCORES else role, kind == WORD, is_wanted)
        if share:
            tally.word_count += (kind == WORD) + _WORDS_PER_CHARACTER * (kind == CHARACTER)
        if tally.nearness and share and not (is_minor or kind in (PART, WHOLE) or traits & ONLY_SCORES):
            if previous >= 0:
                distance = rows[number, POSITION] - rows[previous, POSITION]
                _pair_up(
                    draft, slots[previous, FIRST_LANGUAGE:], slot, min(weight, previous_weight), distance
                )
                links += 1
            previous, previous_weight = number, weight
    for pair in draft.neighbours[first_pair : tally.neighbour_count]:
        pair.weight *= tally.nearness / links
    return tally.clause_count, tally.neighbour_count, about_share(tally.about, tally.word_count)


@helper
def _token_share(tally: Record, kind: int, traits: int) -> float:
    share: float = 1.0
    if kind == NAME:
        share = tally.line_name
    elif kind == WHOLE:
        share = tally.hyphenated if traits & IS_HYPHENATED else tally.whole
    elif kind == PAIR and traits & STRADDLES:
        share = tally.straddling
    return share


@helper
def _add_slot(draft: Draft, slot: Array, share: float, role: int, varies: bool, is_wanted: bool) -> float:
    """A word's terms in several languages have one idf between them. Returns the weight that each gains."""
    tally, holders = draft.tallies[0], 0
    for key in slot[: len(slot) if varies else 1]:
        holders += draft.holders[draft.keys[key].term] if key != NO_KEY and is_wanted else 0
    holders = min(holders, int(tally.document_count))
    rarity = idf(holders, tally.document_count, tally.k1)
    for language, key in enumerate(slot):
        if key == NO_KEY or not holders:
            slot[language] = NO_CLAUSE
        elif language and not varies:
            slot[language] = slot[0]
        else:
            term, number = draft.keys[key].term, 0
            while number < tally.clause_count and draft.clauses[number].term != term:
                number += 1
            clause = draft.clauses[number]
            if number == tally.clause_count:
                tally.clause_count += 1
                clause.term, clause.holders, clause.weight, clause.count = term, holders, 0.0, 0.0
                clause.forms = clause.role = 0
            clause.weight += share * rarity
            clause.count += share
            clause.forms |= draft.keys[key].forms if share else 0
            clause.role |= role
            slot[language] = number
    return share * rarity


@helper
def _pair_up(draft: Draft, firsts: Array, seconds: Array, weight: float, distance: int) -> None:
    tally = draft.tallies[0]
    for language in range(len(firsts) if distance <= NEAR else 0):
        first, second = firsts[language], seconds[language]
        is_repeat = language > 0 and first == firsts[0] and second == seconds[0]
        if first != NO_CLAUSE and second != NO_CLAUSE and first != second and not is_repeat:
            pair = draft.neighbours[tally.neighbour_count]
            pair.weight, pair.first, pair.second, pair.distance = weight, first, second, distance
            tally.neighbour_count += 1
