"""A query as the kernels see it, and the cursors that walk its terms' postings."""

import threading
from typing import NamedTuple

import numpy as np

from minisearch.index.blocks import COUNTS, DISTANCE, Postings, read_cell, row_count
from minisearch.kernel import Array, Record, helper
from minisearch.search.sketches import CHUNK, chunk_counts

# Bits of a clause's role.
SUFFICIENT = 1  # a page that has the term matches
NEEDED = 2  # a page that lacks it does not
COVERS = 4  # every match has one of these terms
SHOWN = 8  # highlighted in snippets

# `count` is how often the query has the term, and `holders` how many pages have it in any language.
CLAUSE = np.dtype(
    [("weight", "f8"), ("count", "f8"), ("holders", "i8"), ("term", "i4"), ("forms", "i2"), ("role", "i2")]
)
NEIGHBOURS = np.dtype([("weight", "f8"), ("first", "i4"), ("second", "i4"), ("distance", "i8")])
CURSOR = np.dtype(
    # Where a clause stands in its list.
    [(name, "i8") for name in ("block", "end_block", "offset", "row", "document")]
    # The most that it adds, by itself and through nearness. A level of its sketch is worth `step`.
    + [(name, "f8") for name in ("bound", "bonus", "step")]
    + [(name, "i8") for name in ("role", "stage", "sketch", "level", "units")]
    # These go by turn, not by clause: whose turn it is, the most that it and all later ones add, and how
    # much of that is known only from lists or, for a clause with a sketch, from the page's levels.
    + [("clause", "i8"), ("bound_from_here", "f8"), ("unread_bound", "f8")]
)
# How far one word of a phrase has been read in a page.
READING = np.dtype([(name, "i8") for name in ("at", "end", "position", "place")])
MAX_PHRASE_TOKENS = 1 << 15  # more than a query of the longest length has
RESULT = np.dtype([("document", "i8"), ("score", "f8"), ("text_score", "f8")])

_PAST_THE_END = 1 << 40


class Query(NamedTuple):
    clauses: Array
    neighbours: Array  # pairs of clauses that earn a bonus when they stand together
    code: Array  # decides the pages that have no SUFFICIENT term
    masks: Array
    about_share: float
    entry: int
    is_covered: bool
    text_only: bool  # a term counts only where a reader sees it


class Scratch(NamedTuple):
    cursors: Array  # one for each clause
    positions: Array
    readings: Array
    visits: Array  # for each document, the stamp of the last search that looked at it; then the last stamp
    title_lengths: Array
    list_sums: Array  # a sweep's sums for each page and, at most, for each chunk; zeros between searches
    list_peaks: Array
    ceilings: Array  # for each chunk, the highest bound of a page that has not been tried
    chunks: Array


class ScratchKeeper(threading.local):
    """Working memory, kept between a thread's searches."""

    def __init__(self, most_positions: int, title_lengths: Array) -> None:
        pages = len(title_lengths)
        chunks, padded = chunk_counts(pages)
        self.scratch = Scratch(
            np.empty(64, CURSOR),
            np.empty(most_positions, np.int32),
            np.empty(MAX_PHRASE_TOKENS, READING),
            np.zeros(pages + 1, np.uint8),
            title_lengths,
            np.zeros(chunks * CHUNK, np.int32),
            np.zeros(padded, np.int32),
            np.empty(padded, np.int32),
            np.empty(padded, np.int32),
        )

    def for_query(self, query: Query) -> Scratch:
        if len(query.clauses) > len(self.scratch.cursors):
            self.scratch = self.scratch._replace(cursors=np.empty(len(query.clauses), CURSOR))
        return self.scratch


@helper
def rewind(postings: Postings, query: Query, cursors: Array) -> None:
    for number, clause in enumerate(query.clauses):
        cursor = cursors[number]
        cursor.block = postings.term_blocks[clause.term]
        cursor.end_block = postings.term_blocks[clause.term + 1]
        cursor.row = cursor.document = -1


@helper
def holds(postings: Postings, cursor: Record, document: int, text_only: bool) -> bool:
    """Move forward to `document`, and say whether the term is in it."""
    if cursor.document < document:
        _seek(postings, cursor, document)
    if cursor.document != document:
        return False
    return not text_only or read_cell(postings.data, cursor.offset, cursor.row, COUNTS) > 0


@helper
def _seek(postings: Postings, cursor: Record, document: int) -> None:
    lasts = postings.block_lasts
    if lasts[cursor.block] < document:
        if lasts[cursor.end_block - 1] < document:
            cursor.document = _PAST_THE_END
            return
        # Gallop, since the next document wanted is usually near.
        low, step = cursor.block + 1, 1
        while low + step < cursor.end_block and lasts[low + step - 1] < document:
            low += step
            step *= 2
        while step > 1:
            step >>= 1
            if low + step < cursor.end_block and lasts[low + step - 1] < document:
                low += step
        cursor.block, cursor.row = low, -1
    offset, last = postings.block_offsets[cursor.block], lasts[cursor.block]
    row = cursor.row + 1
    # Lists of like length often advance by one row.
    is_near = read_cell(postings.data, offset, row, DISTANCE) <= last - document
    span = 1 if is_near else row_count(postings.data, offset) - row
    while span > 1:  # a bisection with no branch to mispredict
        half = span >> 1
        row += half * (read_cell(postings.data, offset, row + half - 1, DISTANCE) > last - document)
        span -= half
    cursor.offset, cursor.row = offset, row
    cursor.document = last - read_cell(postings.data, offset, row, DISTANCE)
