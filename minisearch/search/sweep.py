"""Finds the best pages for many terms at once, by adding up bounds for a chunk of pages at a time.

Common terms have sketches. Any others are first added up from their lists. Pages are then tried in bands,
from the highest bound down: so few are scored in vain, and yet each band is in the order of the lists.
"""

from typing import Any

from minisearch.index.blocks import DISTANCE, read_cell, row_count
from minisearch.kernel import Array, helper
from minisearch.search.candidates import Search, prefetch_levels, threshold, try_page
from minisearch.search.cursors import NEEDED, Scratch, rewind
from minisearch.search.impacts import impact_bound
from minisearch.search.lanes import (
    add_times,
    at_least,
    every,
    highest,
    load,
    lowest_bit,
    prefetch,
    store,
    where_below,
    without_lowest_bit,
)
from minisearch.search.nearness import MOST_NEARNESS
from minisearch.search.sketches import CHUNK, STANDINGS, TOP_LEVEL

_UNITS = 1 << 24  # in the highest possible sum; whole numbers are quicker to add and compare
_LOOK_AHEAD = 12  # chunks
_FIRST_BAND = 64  # is this fraction of the highest bound wide, and each next one twice as wide


@helper
def sweep(search: Search, first_turn: int) -> None:
    """Try the pages that have a term of this turn or a later one."""
    sketches, scratch = search.impacts.sketches, search.scratch
    cursors, ceilings = scratch.cursors, scratch.ceilings
    unit = _highest_sum(search, first_turn) / _UNITS
    rewind(search.postings, search.query, cursors)
    for turn in range(first_turn, search.scoring):
        cursor = cursors[cursors[turn].clause]
        cursor.units = int(cursor.step / unit) + 1
        if turn < search.listed:
            _add_list(search, cursors[turn].clause, unit)
    floor = 0
    for start in range(0, len(ceilings), CHUNK):
        bounds = _add_sketches(search, load(scratch.list_peaks, start), sketches.peaks, start, unit)
        store(ceilings, start, bounds)
        floor = max(floor, highest(bounds) + 1)
    width = floor // _FIRST_BAND + 1
    while floor > 1 and floor * unit > threshold(search.best):
        roof, floor, width = floor, max(floor - width, 1, _units_to_beat(search, unit)), 2 * width
        rewind(search.postings, search.query, cursors)
        chunks = scratch.chunks[: _list_chunks(scratch, floor)]
        for place in range(-_LOOK_AHEAD, len(chunks)):
            if place + _LOOK_AHEAD < len(chunks):
                prefetch_levels(search, chunks[place + _LOOK_AHEAD] * CHUNK)
            if place >= 0:
                _try_chunk(search, first_turn, chunks[place], floor, roof, unit)
    for chunk in range(len(ceilings) if first_turn < search.listed else 0):
        if scratch.list_peaks[chunk]:
            scratch.list_peaks[chunk] = 0
            store(scratch.list_sums, chunk * CHUNK, every(0))


@helper
def _highest_sum(search: Search, first_turn: int) -> float:
    """Sketches serve every query, so for a long one they add up to far more than its highest score."""
    cursors, total = search.scratch.cursors, search.link_weight
    for turn in range(first_turn, search.scoring):
        total += TOP_LEVEL * cursors[cursors[turn].clause].step + cursors[cursors[turn].clause].bonus
    return total


@helper
def _units_to_beat(search: Search, unit: float) -> int:
    return int(max(threshold(search.best), 0.0) / unit)


@helper
def _list_chunks(scratch: Scratch, floor: int) -> int:
    """Those that reach `floor`. Returns how many."""
    count = 0
    for start in range(0, len(scratch.ceilings), CHUNK):
        reaching = at_least(load(scratch.ceilings, start), floor)
        while reaching:
            scratch.chunks[count] = start + lowest_bit(reaching)
            count, reaching = count + 1, without_lowest_bit(reaching)
    return count


@helper
def _add_list(search: Search, number: int, unit: float) -> None:
    postings, scratch, cursor = search.postings, search.scratch, search.scratch.cursors[number]
    weight, bonus = search.query.clauses[number].weight / unit, cursor.bonus / unit + 1
    for block in range(cursor.block, cursor.end_block):
        offset, last = postings.block_offsets[block], postings.block_lasts[block]
        for row in range(row_count(postings.data, offset)):
            document = last - read_cell(postings.data, offset, row, DISTANCE)
            prefetch(search.impacts.text_scales, document)
            prefetch(scratch.list_sums, document)
        for row in range(row_count(postings.data, offset)):
            document = last - read_cell(postings.data, offset, row, DISTANCE)
            impact = impact_bound(postings.data, search.impacts, search.query, offset, row, document)
            total = scratch.list_sums[document] + int(weight * impact + bonus)
            scratch.list_sums[document] = total
            scratch.list_peaks[document // CHUNK] = max(scratch.list_peaks[document // CHUNK], total)


@helper
def _try_chunk(search: Search, first_turn: int, chunk: int, floor: int, roof: int, unit: float) -> None:
    scratch, start = search.scratch, chunk * CHUNK
    from_lists = load(scratch.list_sums, start) if scratch.list_peaks[chunk] else every(0)
    bounds = _add_sketches(search, from_lists, search.impacts.sketches.levels, start, unit)
    scratch.ceilings[chunk] = highest(where_below(bounds, floor, bounds, 0))
    pages = at_least(bounds, max(floor, _units_to_beat(search, unit))) & ~at_least(bounds, roof)
    while pages:
        try_page(search, first_turn, start + lowest_bit(pages))
        pages = without_lowest_bit(pages)


@helper
def _add_sketches(search: Search, sums: Any, levels: Array, start: int, unit: float) -> Any:
    """Bound the scores of the pages, or the chunks, from `start` on. One that cannot match gets 0."""
    cursors, width, least = search.scratch.cursors, levels.shape[1], every(TOP_LEVEL)
    for turn in range(search.listed, search.scoring):
        cursor = cursors[cursors[turn].clause]
        own = load(levels, cursor.sketch * width + start)
        sums = add_times(sums, own, cursor.units)
        if cursor.role & NEEDED:
            least = where_below(own, least, own, least)
    for pair in search.query.neighbours:
        first, second = cursors[pair.first].sketch, cursors[pair.second].sketch
        if first and second:
            has_second = where_below(load(levels, second * width + start), 1, 0, 1)
            has_both = where_below(load(levels, first * width + start), 1, 0, has_second)
            sums = add_times(sums, has_both, int(MOST_NEARNESS * pair.weight / unit) + 1)
    least = where_below(sums, least, sums, least)
    if search.link_weight:
        standings = load(levels, STANDINGS * width + start)
        sums = add_times(sums, standings, int(search.link_weight / TOP_LEVEL / unit) + 1)
    return where_below(least, 1, 0, sums)
