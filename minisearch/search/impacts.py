"""What one posting is worth to a scorer, and the bounds on that which let a search skip blocks."""

from typing import NamedTuple

import numpy as np

from minisearch.index.bits import read_varint
from minisearch.index.blocks import (
    COUNTS,
    DISTANCE,
    FORMS,
    Postings,
    position_span,
    read_cell,
    read_cells,
    row_count,
)
from minisearch.index.reader import Reader
from minisearch.kernel import Array, Record, helper
from minisearch.page import FIELD_COUNT, TEXT_FIELD
from minisearch.ranking.scorers import ABOUT_FIELDS, ABOUT_K1, Scorer
from minisearch.search.cursors import Query, Scratch

_ROUND_UP = 1 + 1e-6  # bounds are stored in single precision
NEAR = 5  # positions; less than the gap between blocks
_NEAR_SHARE = 0.25  # of the credit for standing exactly as in the query
_CLOSE_ENOUGH = 4.0  # past this, more would add little, so the rest of a long page is not read


class Impacts(NamedTuple):
    """One scorer's view of one index. Postings hold raw counts, so bounds are found on a term's first use."""

    text_scales: Array
    field_scales: Array
    standings: Array
    term_bounds: Array  # for each term, the largest of its two impacts; 0 until known
    block_bounds: Array  # for each block, the same and its largest standing
    k1: float  # 0 for no saturation
    stem_share: float
    uses_fields: bool


def prepare_impacts(reader: Reader, scorer: Scorer, scales: Array, standings: Array) -> Impacts:
    """`scales` is what a count is multiplied by, for each page and field."""
    return Impacts(
        np.ascontiguousarray(scales[:, TEXT_FIELD]),
        np.ascontiguousarray(scales if scorer.uses_fields else scales[:0], np.float32),
        standings,
        np.zeros((len(reader.term_documents), 2), np.float32),
        np.empty((len(reader.postings.block_lasts), 3), np.float32),
        0.0 if scorer.scheme else float(scorer.k1),
        float(scorer.stem_share),
        scorer.uses_fields,
    )


@helper
def _impacts(data: Array, impacts: Impacts, offset: int, row: int, document: int) -> tuple[float, float]:
    """A posting's impact over all fields, and over those that say what the page is about."""
    scaled: float = read_cell(data, offset, row, COUNTS) * impacts.text_scales[document]
    about = 0.0
    if impacts.uses_fields and read_cells(data, offset, row, COUNTS + 1, COUNTS + FIELD_COUNT - 1):
        for field in range(1, FIELD_COUNT):
            count = read_cell(data, offset, row, COUNTS + field) * impacts.field_scales[document, field]
            scaled += count
            about += count * (field in ABOUT_FIELDS)
        about /= about + ABOUT_K1
    return scaled / (scaled + impacts.k1) if impacts.k1 else scaled, about


@helper
def clause_score(data: Array, impacts: Impacts, query: Query, clause: Record, cursor: Record) -> float:
    overall, about = _impacts(data, impacts, cursor.offset, cursor.row, cursor.document)
    score: float = clause.weight * (overall + query.about_share * about)
    if impacts.stem_share < 1 and not read_cell(data, cursor.offset, cursor.row, FORMS) & clause.forms:
        score *= impacts.stem_share
    return score


@helper
def block_bound(impacts: Impacts, query: Query, clause: Record, block: int, link_weight: float) -> float:
    bounds = impacts.block_bounds[block]
    bound: float = clause.weight * (bounds[0] + query.about_share * bounds[1]) + link_weight * bounds[2]
    return bound


@helper
def clause_bound(postings: Postings, impacts: Impacts, query: Query, clause: Record) -> float:
    """Threads may race to fill in a term's bounds, but write the same values, and the flag last."""
    bounds = impacts.term_bounds[clause.term]
    if not bounds[0]:
        highest, highest_about = 1e-30, 0.0
        for block in range(postings.term_blocks[clause.term], postings.term_blocks[clause.term + 1]):
            offset, last = postings.block_offsets[block], postings.block_lasts[block]
            overall = about = standing = 0.0
            for row in range(row_count(postings.data, offset)):
                document = last - read_cell(postings.data, offset, row, DISTANCE)
                found = _impacts(postings.data, impacts, offset, row, document)
                overall, about = max(overall, found[0]), max(about, found[1])
                standing = max(standing, impacts.standings[document])
            for column, value in enumerate((overall, about, standing)):
                impacts.block_bounds[block, column] = value * _ROUND_UP
            highest, highest_about = max(highest, overall), max(highest_about, about)
        bounds[1] = highest_about * _ROUND_UP
        bounds[0] = highest * _ROUND_UP
    bound: float = clause.weight * (bounds[0] + query.about_share * bounds[1])
    return bound


@helper
def nearness_score(data: Array, pair: Record, scratch: Scratch) -> float:
    """Less than the pair's weight. Both of its cursors must stand on the same document."""
    first, second = scratch.cursors[pair.first], scratch.cursors[pair.second]
    at, end = position_span(data, first.offset, first.row)
    other_at, other_end = position_span(data, second.offset, second.row)
    # The second word's positions on either side of where the query would put it.
    before = after = -2 * NEAR
    closeness, position, other = 0.0, 0, 0
    while at < end and closeness < _CLOSE_ENOUGH and (other_at < other_end or position <= after + NEAR):
        gap, at = read_varint(data, at)
        position += gap
        while after < position + pair.distance and other_at < other_end:
            gap, other_at = read_varint(data, other_at)
            other += gap
            before, after = after, other
        if after == position + pair.distance:
            closeness += 1
        elif abs(after - position) <= NEAR or abs(before - position) <= NEAR:
            closeness += _NEAR_SHARE
    closeness = min(closeness, _CLOSE_ENOUGH)
    score: float = pair.weight * closeness / (closeness + 1)
    return score
