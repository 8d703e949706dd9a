"""A hash table in which kernels give each distinct word a number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array, helper
from minisearch.text.keys import extend_hash, hash_codes
from minisearch.text.tokens import MAX_TOKEN_CHARACTERS, NEWLINE

UNSTEMMED = -1
_WORD = np.dtype([("hash", "i8"), ("stemmer", "i4"), ("uses", "i4")])
_WORD_COUNT, _SPELT = range(2)


class WordTable(NamedTuple):
    slots: Array  # word numbers plus one
    words: Array  # `uses` starts as 0, and is the caller's to keep
    spellings: Array  # a line for each word
    totals: Array


def growing_tables(text_bytes: int) -> Iterator[WordTable]:
    """Each is larger than the last. Kernels cannot allocate, so one that fills a table starts again."""
    slot_count = 1 << (text_bytes // 32 + 1024).bit_length()
    while True:
        spellings = np.empty(slot_count // 2 * (MAX_TOKEN_CHARACTERS + 1), np.int32)
        yield WordTable(
            np.zeros(slot_count, np.int32), np.empty(slot_count // 2, _WORD), spellings, np.zeros(2, np.int64)
        )
        slot_count *= 4


def numbered_words(table: WordTable) -> tuple[list[str], Array]:
    """Their spellings and their records."""
    lines = table.spellings[: table.totals[_SPELT]].tobytes().decode("utf-32-le", "replace")
    return lines.split("\n")[:-1], table.words[: table.totals[_WORD_COUNT]]


@helper
def has_room(table: WordTable, more_words: int) -> bool:
    return bool(table.totals[_WORD_COUNT] + more_words <= len(table.words))


@helper
def number_word(table: WordTable, text: Array, start: int, end: int, stemmer: int) -> int:
    codes = text[start : min(end, start + MAX_TOKEN_CHARACTERS)]
    hashed = extend_hash(hash_codes(codes), stemmer)
    slot = hashed & (len(table.slots) - 1)
    while table.slots[slot]:
        number: int = table.slots[slot] - 1
        if table.words[number].hash == hashed:  # as in an index, 63 bits tell words apart
            return number
        slot = (slot + 1) & (len(table.slots) - 1)
    number, spelt = int(table.totals[_WORD_COUNT]), table.totals[_SPELT]
    table.totals[_WORD_COUNT] = table.slots[slot] = number + 1
    word = table.words[number]
    word.hash, word.stemmer, word.uses = hashed, stemmer, 0
    for at, code in enumerate(codes):
        table.spellings[spelt + at] = code
    table.spellings[spelt + len(codes)] = NEWLINE
    table.totals[_SPELT] += len(codes) + 1
    return number
