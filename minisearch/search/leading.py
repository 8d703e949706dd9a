"""Finds the best pages that have one term, by walking its list and looking each page up for the others."""

from minisearch.index.blocks import DISTANCE, Postings, read_cell, row_count
from minisearch.kernel import Record, helper
from minisearch.search.candidates import Search, prefetch_levels, sketched_bound, threshold, try_page
from minisearch.search.cursors import NEEDED, holds, rewind
from minisearch.search.impacts import block_bound, impact_bound
from minisearch.search.lanes import lowest_bit, prefetch, without_lowest_bit

_MERGED_ROWS = 12  # of the longer list for each of the shorter; past that, seeking is quicker


@helper
def lead(search: Search, turn: int) -> None:
    postings, impacts, query, scratch, link_weight, best, listed, scoring, _ = search
    data, cursors = postings.data, scratch.cursors
    rewind(postings, query, cursors)
    clause, cursor = query.clauses[cursors[turn].clause], cursors[cursors[turn].clause]
    from_others = cursor.bonus + (cursors[turn + 1].bound_from_here if turn + 1 < scoring else 0.0)
    partner = turn  # the next list that every match is in, if there is one
    for later in range(listed - 1, turn, -1):
        partner = later if cursors[cursors[later].clause].role & NEEDED else partner
    needed = cursors[cursors[partner].clause]
    merges = needed.end_block - needed.block < _MERGED_ROWS * (cursor.end_block - cursor.block)
    for block in range(cursor.block, cursor.end_block):
        if block_bound(impacts, query, clause, block, link_weight) + from_others < threshold(best):
            continue
        offset, last = postings.block_offsets[block], postings.block_lasts[block]
        cursor.block, cursor.offset = block, offset
        if partner == turn:
            rows = _hopeful_rows(search, turn, last, row_count(data, offset))
        else:
            rows = _shared_rows(postings, offset, last, needed, merges)
        while rows:
            cursor.row, rows = lowest_bit(rows), without_lowest_bit(rows)
            cursor.document = last - read_cell(data, offset, cursor.row, DISTANCE)
            try_page(search, turn, cursor.document)


@helper
def _hopeful_rows(search: Search, turn: int, last: int, rows: int) -> int:
    """A bit for each row of the leader's block that could reach the top."""
    data, cursors = search.postings.data, search.scratch.cursors
    clause, cursor = search.query.clauses[cursors[turn].clause], cursors[cursors[turn].clause]
    to_beat = threshold(search.best) - (cursors[turn].unread_bound - cursor.bound)
    for row in range(rows):
        document = last - read_cell(data, cursor.offset, row, DISTANCE)
        prefetch(search.impacts.text_scales, document)
        prefetch_levels(search, document)
    hopeful = 0
    for row in range(rows):
        document = last - read_cell(data, cursor.offset, row, DISTANCE)
        bound = clause.weight * impact_bound(data, search.impacts, search.query, cursor.offset, row, document)
        bound += sketched_bound(search, document)
        if search.link_weight:
            bound += search.link_weight * search.impacts.standings[document]
        hopeful |= (bound >= to_beat) << row
    return hopeful


@helper
def _shared_rows(postings: Postings, offset: int, last: int, other: Record, merges: bool) -> int:
    """A bit for each row of a block whose page the other list has too. That is left before the first such."""
    data, shared, row = postings.data, 0, 0
    before = other.block, other.offset, other.row, other.document
    while row < row_count(data, offset) and other.document <= last:
        document = last - read_cell(data, offset, row, DISTANCE)
        before = before if shared else (other.block, other.offset, other.row, other.document)
        shared |= holds(postings, other, document, False) << row
        row += 1
        if merges and other.document <= last:
            other_row, other_last = other.row, postings.block_lasts[other.block]
            while row < row_count(data, offset) and other_row < row_count(data, other.offset):
                document = last - read_cell(data, offset, row, DISTANCE)
                ahead = other_last - read_cell(data, other.offset, other_row, DISTANCE) - document
                shared |= (ahead == 0) << row
                row, other_row = row + (ahead >= 0), other_row + (ahead <= 0)
    if shared:
        other.block, other.offset, other.row, other.document = before
    return shared
