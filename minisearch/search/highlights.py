"""Tells which tokens of a passage are the query's words."""

from minisearch.kernel import Array, kernel
from minisearch.search.cursors import SHOWN
from minisearch.text.keys import NO_KEY, find_hash, token_hash, word_hash
from minisearch.text.tokens import END, PART, POSITION, ROLE, START, Tokens


@kernel
def keep_matches(
    space: Tokens, count: int, marks: Array, clauses: Array, keys: Array, stemmers: Array
) -> int:
    """Replace the first rows by the start and end in bytes, clause and position of each. Returns how many.

    `marks` says at which positions they are. Several tokens can share one, so those are looked up.
    """
    rows, kept = space.rows, 0
    for row in range(count):
        start, end, position = rows[row, START], rows[row, END], rows[row, POSITION]
        if position >= len(marks) or not marks[position]:
            continue
        hashed, found = token_hash(space.codes, start, end), -1
        for stemmer in stemmers:
            key = find_hash(keys, hashed if rows[row, ROLE] > PART else word_hash(hashed, stemmer))
            for number in range(len(clauses) if key != NO_KEY else 0):
                if clauses[number].term == keys[key].term and clauses[number].role & SHOWN:
                    found = number
        if found >= 0:
            rows[kept, 0], rows[kept, 1] = space.offsets[start], space.offsets[end]
            rows[kept, 2], rows[kept, 3] = found, position
            kept += 1
    return kept
