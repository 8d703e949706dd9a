"""Which pages match. Counting is a pass of its own, as it would defeat pruning while ranking."""

from minisearch.index.blocks import (
    COUNTS,
    DISTANCE,
    Postings,
    position_span,
    read_cell,
    row_count,
    skip_positions,
)
from minisearch.kernel import Array, helper, kernel
from minisearch.page import TITLE_FIELD
from minisearch.search.conditions import ACCEPT, HAS_TERM, HAS_TITLE_PHRASE, IS_AMONG
from minisearch.search.cursors import COVERS, SUFFICIENT, Query, Scratch, holds, rewind

_UNDECIDED = 2


@kernel
def mark_matches(postings: Postings, query: Query, scratch: Scratch, matches: Array) -> None:
    """Set the byte of each matching document to 1. `matches` starts as zeros."""
    data = postings.data
    for clause in query.clauses:
        if clause.role & (SUFFICIENT | COVERS):
            mark = 1 if clause.role & SUFFICIENT else _UNDECIDED
            for block in range(postings.term_blocks[clause.term], postings.term_blocks[clause.term + 1]):
                offset, last = postings.block_offsets[block], postings.block_lasts[block]
                for row in range(row_count(data, offset)):
                    if not query.text_only or read_cell(data, offset, row, COUNTS):
                        matches[last - read_cell(data, offset, row, DISTANCE)] |= mark
    if query.entry >= 0 or not query.is_covered:
        rewind(postings, query, scratch.cursors)
        for document in range(len(matches)):
            if matches[document] & 1:
                matches[document] = 1
            elif matches[document] or not query.is_covered:
                matches[document] = passes(postings, query, scratch, document)


@kernel
def mark_titles(postings: Postings, terms: Array, matches: Array, used: Array) -> None:
    """Flag each document whose title has one of `terms`, and in `used` each term that some title has."""
    for place, term in enumerate(terms):
        for block in range(postings.term_blocks[term], postings.term_blocks[term + 1]):
            offset, last = postings.block_offsets[block], postings.block_lasts[block]
            for row in range(row_count(postings.data, offset)):
                if read_cell(postings.data, offset, row, COUNTS + TITLE_FIELD):
                    matches[last - read_cell(postings.data, offset, row, DISTANCE)] = used[place] = True


@helper
def passes(postings: Postings, query: Query, scratch: Scratch, document: int) -> bool:
    """Run the query's program. Documents must come in ascending order since the last rewind."""
    code, at = query.code, query.entry
    while at >= 0:
        test, first, count = code[at], code[at + 1], code[at + 2]
        if test == IS_AMONG:
            passed = query.masks[first, document]
        else:
            passed = True
            for word in range(max(count, 1)):
                clause = first if test == HAS_TERM else code[first + word]
                passed = passed and holds(postings, scratch.cursors[clause], document, query.text_only)
            if passed and test != HAS_TERM:
                start = _phrase_start(postings.data, code[first : first + 2 * count], scratch)
                passed = start >= 0 and (test != HAS_TITLE_PHRASE or start < scratch.title_lengths[document])
        at = code[at + 3] if passed else code[at + 4]
    return at == ACCEPT


@helper
def _phrase_start(data: Array, words: Array, scratch: Scratch) -> int:
    """The first position of a phrase, or -1. `words` holds its clauses, then their positions within it."""
    readings = scratch.readings[: len(words) // 2]
    for number in range(len(readings)):
        cursor = scratch.cursors[words[number]]
        at, end = position_span(data, cursor.offset, cursor.row)
        turn = number
        while turn and readings[turn - 1].end - readings[turn - 1].at > end - at:
            readings[turn] = readings[turn - 1]
            turn -= 1
        reading = readings[turn]
        reading.at, reading.end, reading.position = at, end, -1
        reading.place = words[len(readings) + number] - words[len(readings)]
    # Rarest first, each word moves up to where the phrase could start. One that overshoots starts it anew.
    start = turn = 0
    while turn < len(readings):
        reading = readings[turn]
        wanted, position = start + reading.place, reading.position
        if position < wanted:
            position, reading.at = skip_positions(data, reading.at, reading.end, max(position, 0), wanted)
            if position < 0:
                return -1
            reading.position = position
        start = position - reading.place
        turn = turn + 1 if position == wanted or not turn else 0
    return start
