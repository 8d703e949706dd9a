"""Finds the best of the pages that have only common terms, by adding up those terms' sketches.

Pages are tried in bands, from the highest bound down. So few are scored in vain, and yet each band is in
the order of the posting lists.
"""

from minisearch.kernel import Array, helper
from minisearch.search.candidates import Search, threshold, try_page
from minisearch.search.cursors import NEEDED, rewind
from minisearch.search.nearness import MOST_NEARNESS
from minisearch.search.sketches import CHUNK, STANDINGS, TOP_LEVEL

_UNITS = 1 << 20  # of the highest possible score; sums are whole numbers, which are quicker to compare
_LACKING = -(1 << 22)  # more than all terms together make up for
_FIRST_BAND = 64  # is this fraction of the highest bound wide, and each next one twice as wide


@helper
def sweep(search: Search) -> None:
    sketches, cursors, sums = search.impacts.sketches, search.scratch.cursors, search.scratch.sums
    ceilings = search.scratch.ceilings
    unit = (cursors[search.listed].bound_from_here + search.link_weight) / _UNITS
    for turn in range(search.listed, search.scoring):
        cursor = cursors[cursors[turn].clause]
        cursor.units = int(cursor.step / unit) + 1
    _add_up(search, sketches.peaks, 0, unit, ceilings)
    floor = _highest(ceilings) + 1
    width = floor // _FIRST_BAND + 1
    while floor > 1 and floor * unit > threshold(search.best):
        roof, floor, width = floor, max(floor - width, 1, int(threshold(search.best) / unit)), 2 * width
        rewind(search.postings, search.query, cursors)
        for chunk in range(len(ceilings)):
            if ceilings[chunk] >= floor:
                _add_up(search, sketches.levels, chunk * CHUNK, unit, sums)
                if _highest(sums) >= floor:
                    for place in range(CHUNK):
                        if sums[place] >= floor:
                            if sums[place] < roof and sums[place] * unit >= threshold(search.best):
                                try_page(search, search.listed, chunk * CHUNK + place)
                            sums[place] = 0
                ceilings[chunk] = _highest(sums)


@helper
def _add_up(search: Search, levels: Array, start: int, unit: float, sums: Array) -> None:
    """Bound the scores of the pages or chunks from `start` on. One that cannot match gets 0 or less."""
    cursors, end = search.scratch.cursors, start + len(sums)
    for at in range(len(sums)):
        sums[at] = 0
    for turn in range(search.listed, search.scoring):
        cursor = cursors[cursors[turn].clause]
        own, units = levels[cursor.sketch, start:end], cursor.units
        absent = _LACKING if cursor.role & NEEDED else 0
        for at in range(len(sums)):
            sums[at] = max(sums[at] + (own[at] * units if own[at] else absent), _LACKING)
    for pair in search.query.neighbours:
        first, second = cursors[pair.first].sketch, cursors[pair.second].sketch
        if first and second:
            firsts, seconds, units = (
                levels[first, start:end],
                levels[second, start:end],
                int(MOST_NEARNESS * pair.weight / unit) + 1,
            )
            for at in range(len(sums)):
                sums[at] += units * (min(firsts[at], seconds[at]) > 0)
    if search.link_weight:
        own, units = levels[STANDINGS, start:end], int(search.link_weight / TOP_LEVEL / unit) + 1
        for at in range(len(sums)):
            sums[at] += own[at] * units * (sums[at] > 0)


@helper
def _highest(sums: Array) -> int:
    highest = sums[0]
    for at in range(len(sums)):
        highest = max(highest, sums[at])
    return int(highest)
