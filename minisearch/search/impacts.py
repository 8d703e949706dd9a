"""What one posting is worth to a scorer, and the bounds on that which let a search skip blocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minisearch.index.arrays import is_constant
from minisearch.index.blocks import (
    COUNTS,
    DISTANCE,
    FORMS,
    Postings,
    read_cell,
    read_cells,
    row_count,
)
from minisearch.index.reader import Reader
from minisearch.kernel import Array, Record, helper
from minisearch.page import FIELD_COUNT, TEXT_FIELD
from minisearch.ranking.scorers import ABOUT_FIELDS, ABOUT_K1, Scorer
from minisearch.search.cursors import Query
from minisearch.search.sketches import CHUNK, TOP_LEVEL, Sketches, blank_sketches, level_of

_ROUND_UP = 1 + 1e-6  # bounds are stored in single precision


class Impacts(NamedTuple):
    """One scorer's view of one index. Postings hold raw counts, so bounds are found on a term's first use."""

    text_scales: Array
    field_scales: Array
    standings: Array
    term_bounds: Array  # for each term, the largest of its two impacts; 0 until known
    block_bounds: Array  # for each block, the same and its largest standing
    sketches: Sketches
    most_about: float  # that a query's `about_share` can be
    k1: float  # 0 for no saturation
    stem_share: float
    uses_fields: bool


def prepare_impacts(reader: Reader, scorer: Scorer, scales: Sequence[Array], standings: Array) -> Impacts:
    """`scales` is what a count is multiplied by, for each field and page."""
    return Impacts(
        np.require(scales[TEXT_FIELD], requirements=["C", "W"]),
        _by_page(scales) if scorer.uses_fields else np.empty((0, FIELD_COUNT), np.float32),
        standings,
        np.zeros((len(reader.term_documents), 2), np.float32),
        np.empty((len(reader.postings.block_lasts), 3), np.float32),
        blank_sketches(reader.term_documents, standings),
        float(scorer.about),
        0.0 if scorer.scheme else float(scorer.k1),
        float(scorer.stem_share),
        scorer.uses_fields,
    )


def _by_page(scales: Sequence[Array]) -> Array:
    """The kernels take the text's scales from an array of their own."""
    table = np.empty((len(scales[TEXT_FIELD]), FIELD_COUNT), np.float32)
    table[:] = np.array([column[0] for column in scales], np.float32)
    for field in range(1, FIELD_COUNT):
        if not is_constant(scales[field]):
            table[:, field] = scales[field]
    return table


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
def impact_bound(data: Array, impacts: Impacts, query: Query, offset: int, row: int, document: int) -> float:
    """For any form of the word."""
    overall, about = _impacts(data, impacts, offset, row, document)
    bound: float = (overall + query.about_share * about) * _ROUND_UP
    return bound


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
def prepare_cursor(
    postings: Postings, impacts: Impacts, query: Query, clause: Record, cursor: Record
) -> None:
    bounds = impacts.term_bounds[clause.term]
    if not bounds[0]:
        _find_bounds(postings, impacts, clause.term)
    cursor.bound = clause.weight * (bounds[0] + query.about_share * bounds[1])
    cursor.step = clause.weight * (bounds[0] + impacts.most_about * bounds[1]) / TOP_LEVEL
    cursor.role, cursor.sketch = clause.role, impacts.sketches.rows[clause.term]
    cursor.bonus, cursor.level = 0.0, TOP_LEVEL


@helper
def _find_bounds(postings: Postings, impacts: Impacts, term: int) -> None:
    """Threads may race to do this, but they write the same values, and the flag last."""
    data, (sketch_rows, levels, peaks) = postings.data, impacts.sketches
    sketch, highest, highest_about = sketch_rows[term], 1e-30, 0.0
    for sketching in range(2 if sketch else 1):  # levels are shares of the highest, so that is found first
        for block in range(postings.term_blocks[term], postings.term_blocks[term + 1]):
            offset, last = postings.block_offsets[block], postings.block_lasts[block]
            overall = about = standing = 0.0
            for row in range(row_count(data, offset)):
                document = last - read_cell(data, offset, row, DISTANCE)
                found = _impacts(data, impacts, offset, row, document)
                overall, about = max(overall, found[0]), max(about, found[1])
                standing = max(standing, impacts.standings[document])
                if sketching and (impacts.uses_fields or found[0]):
                    most = highest + impacts.most_about * highest_about
                    levels[sketch, document] = level_of((found[0] + impacts.most_about * found[1]) / most)
            for column, value in enumerate((overall, about, standing)):
                impacts.block_bounds[block, column] = value * _ROUND_UP
            highest, highest_about = max(highest, overall), max(highest_about, about)
    for chunk in range(levels.shape[1] // CHUNK if sketch else 0):
        peak, own = levels[sketch, chunk * CHUNK], levels[sketch, chunk * CHUNK :]
        for place in range(CHUNK):
            peak = max(peak, own[place])
        peaks[sketch, chunk] = peak
    impacts.term_bounds[term, 1] = highest_about * _ROUND_UP
    impacts.term_bounds[term, 0] = highest * _ROUND_UP
