"""What two neighbouring words of a query earn by standing together in a page.

Both of the pair's cursors must stand on that page.
"""

from minisearch.index.blocks import position_span, skip_positions
from minisearch.kernel import Array, Record, helper

NEAR = 5  # positions; less than the gap between blocks
_NEAR_SHARE = 0.25  # of the credit for standing exactly as in the query
_CLOSE_ENOUGH = 4.0  # past this, more would add little, so the rest of a long page is not read
MOST_NEARNESS = _CLOSE_ENOUGH / (_CLOSE_ENOUGH + 1)  # of a pair's weight


@helper
def nearness_bound(data: Array, pair: Record, cursors: Array) -> float:
    """Each position of the first word earns at most 1, and takes at least a byte."""
    at, end = position_span(data, cursors[pair.first].offset, cursors[pair.first].row)
    return _saturated(pair, float(end - at))


@helper
def nearness_score(data: Array, pair: Record, cursors: Array) -> float:
    at, end = position_span(data, cursors[pair.first].offset, cursors[pair.first].row)
    other_at, other_end = position_span(data, cursors[pair.second].offset, cursors[pair.second].row)
    other, other_at = skip_positions(data, other_at, other_end, 0, 0)
    closeness, position = 0.0, 0
    while other >= 0 and closeness < _CLOSE_ENOUGH:
        position, at = skip_positions(data, at, end, position, other - NEAR)
        if position < 0:
            break
        if other < position - NEAR:
            other, other_at = skip_positions(data, other_at, other_end, other, position - NEAR)
        if 0 <= other <= position + NEAR:
            exact = position + pair.distance
            found = other if other >= exact else skip_positions(data, other_at, other_end, other, exact)[0]
            closeness += 1 if found == exact else _NEAR_SHARE
    return _saturated(pair, closeness)


@helper
def _saturated(pair: Record, closeness: float) -> float:
    enough = min(closeness, _CLOSE_ENOUGH)
    score: float = pair.weight * enough / (enough + 1)
    return score
