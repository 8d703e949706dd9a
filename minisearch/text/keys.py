"""From a token to its term: a table of 63-bit hashes, sorted, that kernels can search.

A word that is stemmed has the key `word WORD_MARK stemmer`, and its term the key `stem STEM_MARK stemmer`,
so one language's stems never match another's. Any other token is its own key and its own term.
"""

from collections.abc import Sequence

import numpy as np

from minisearch.kernel import Array, helper, kernel
from minisearch.text.tokens import MAX_TOKEN_CHARACTERS, NEWLINE

WORD_MARK, STEM_MARK, FIRST_STEMMER = 0x1F, 0x1E, ord("A")
NO_KEY = -1
EMPTY_HASH = 0x1B873593

# `forms` has the bits of the term's forms that count as this exact word.
KEY = np.dtype([("hash", "i8"), ("term", "i4"), ("forms", "u1")])

_HASHES = float(1 << 63)
_KEYS_AT_ONCE = 1 << 16  # as code points they take several times the table's memory


def as_codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.int32)


def key_table(keys: Sequence[str], terms: Array, forms: Array) -> Array:
    table = np.empty(len(keys), KEY)
    table["term"], table["forms"] = terms, forms
    return hash_table(keys, table)


def hash_table(keys: Sequence[str], table: Array) -> Array:
    """`table` has a row for each key. Returns the rows with their `hash` filled in, and in its order."""
    hashes = np.empty(len(keys), np.int64)
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        end = start + _KEYS_AT_ONCE
        _hash_lines(as_codes("\n".join([*keys[start:end], ""])), hashes[start:end])
    table["hash"] = hashes
    ordered: Array = table[np.argsort(hashes)]
    return ordered


@helper
def extend_hash(value: int, code: int) -> int:
    # Unsigned, because the compiler assumes that a signed product never overflows.
    mixed = np.uint64(value ^ code) * np.uint64(0x2545F4914F6CDD1D)
    return int(np.int64((mixed ^ mixed >> np.uint64(29)) & np.uint64(0x7FFFFFFFFFFFFFFF)))


@helper
def hash_codes(codes: Array) -> int:
    value = EMPTY_HASH
    for code in codes:
        value = extend_hash(value, code)
    return value


@helper
def token_hash(codes: Array, start: int, end: int) -> int:
    return hash_codes(codes[start : min(end, start + MAX_TOKEN_CHARACTERS)])


@helper
def word_hash(token: int, stemmer: int) -> int:
    return extend_hash(extend_hash(token, WORD_MARK), FIRST_STEMMER + stemmer)


@helper
def find_hash(table: Array, wanted: int) -> int:
    """Hashes are spread evenly, so a few proportional jumps land within a step or two of the place."""
    last = len(table) - 1
    if last < 0:
        return NO_KEY
    at = int(wanted / _HASHES * last)
    for _ in range(3):
        at = max(0, min(last, at + int((wanted - table[at].hash) / _HASHES * last)))
    while at < last and table[at].hash < wanted:
        at += 1
    while at > 0 and table[at].hash > wanted:
        at -= 1
    return at if table[at].hash == wanted else NO_KEY


@kernel
def find_key(table: Array, codes: Array) -> int:
    return find_hash(table, hash_codes(codes))


@kernel
def find_terms(table: Array, lines: Array, terms: Array) -> None:
    start = number = 0
    for at, code in enumerate(lines):
        if code == NEWLINE:
            key = find_hash(table, hash_codes(lines[start:at]))
            terms[number] = NO_KEY if key == NO_KEY else table[key].term
            start, number = at + 1, number + 1


@kernel
def _hash_lines(codes: Array, hashes: Array) -> None:
    start = number = 0
    for at, code in enumerate(codes):
        if code == NEWLINE:
            hashes[number] = hash_codes(codes[start:at])
            start, number = at + 1, number + 1
