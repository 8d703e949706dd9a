"""Which pages match. Counting is a pass of its own, as it would defeat pruning while ranking."""

from minisearch.index.blocks import COUNTS, DISTANCE, Postings, read_cell, read_positions, row_count
from minisearch.kernel import Array, helper, kernel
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
    starts, positions = scratch.positions, scratch.other_positions
    length = len(words) // 2
    cursor = scratch.cursors[words[0]]
    remaining = read_positions(data, cursor.offset, cursor.row, starts)
    for word in range(1, length):
        cursor, distance = scratch.cursors[words[word]], words[length + word] - words[length]
        count = read_positions(data, cursor.offset, cursor.row, positions)
        kept = at = 0
        for start in starts[:remaining]:
            while at < count and positions[at] < start + distance:
                at += 1
            starts[kept] = start
            kept += at < count and positions[at] == start + distance
        remaining = kept
        if not remaining:
            break
    return int(starts[0]) if remaining else -1
