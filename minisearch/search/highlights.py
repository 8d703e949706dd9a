"""Tells which tokens of a passage are the query's words, and which of its characters to mark."""

import numpy as np

from minisearch.kernel import Array, helper, kernel
from minisearch.search.cursors import SHOWN
from minisearch.text.keys import NO_KEY, find_hash, token_hash, word_hash
from minisearch.text.tokens import END, PART, POSITION, ROLE, START, Tokens, tokenize

# A match is a token's row, but with START and END in bytes of the text, and its clause for its role.
OF_CLAUSE = ROLE
SPAN = np.dtype([("start", "i4"), ("end", "i4")])  # in characters


@kernel
def find_matches(
    text: Array, position: int, space: Tokens, marks: Array, clauses: Array, keys: Array, stemmers: Array
) -> int:
    """Fill `space.rows` with the matches in order, and return how many. `text` starts at `position`.

    `marks` says at which positions they are. Several tokens can share one, so those are looked up.
    """
    rows, kept = space.rows, 0
    for row in range(tokenize(text, 0, len(text), position, False, space)):
        start, end, at = rows[row, START], rows[row, END], rows[row, POSITION]
        if at >= len(marks) or not marks[at]:
            continue
        hashed, found = token_hash(space.codes, start, end), -1
        for stemmer in stemmers:
            key = find_hash(keys, hashed if rows[row, ROLE] > PART else word_hash(hashed, stemmer))
            for number in range(len(clauses) if key != NO_KEY else 0):
                if clauses[number].term == keys[key].term and clauses[number].role & SHOWN:
                    found = number
        if found >= 0:
            _insert(rows, kept, space.offsets[start], space.offsets[end], at, found)
            kept += 1
    return kept


@helper
def _insert(matches: Array, count: int, start: int, end: int, position: int, clause: int) -> None:
    """Tokens come in order, except that a name follows its words."""
    place = count
    while place and (matches[place - 1, START], matches[place - 1, END]) > (start, end):
        for column in range(matches.shape[1]):
            matches[place, column] = matches[place - 1, column]
        place -= 1
    matches[place, START], matches[place, END] = start, end
    matches[place, POSITION], matches[place, OF_CLAUSE] = position, clause


@kernel
def join_spans(text: Array, matches: Array, start: int, end: int, characters: int, spans: Array) -> int:
    """Fill `spans` from the matches in `text[start:end]`, joined where they touch. Returns how many.

    That stretch is shown after this many `characters`.
    """
    count, read = 0, start
    for number in range(len(matches)):
        first, last = matches[number, START], min(matches[number, END], end)
        if not start <= first < end:
            continue
        if not count or first > read:
            if first == last:
                continue
            characters += _character_count(text[read:first])
            spans[count].start, read = characters, first
            count += 1
        characters += _character_count(text[read:last])
        spans[count - 1].end, read = characters, max(read, last)
    return count


@helper
def continues_character(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@helper
def _character_count(text: Array) -> int:
    count = 0
    for byte in text:
        count += not continues_character(byte)
    return count
