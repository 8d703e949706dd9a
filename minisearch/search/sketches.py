"""A byte for each page that bounds a common term's impact there, or is 0 where the page lacks the term.

Looking a page up in a sketch is one load, and a few sketches add up many pages to an instruction. So
common terms, whose lists are the long ones, are read only for the pages that could still reach the top.
"""

from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array, helper
from minisearch.search.lanes import LANES

CHUNK = LANES  # pages whose highest level is kept too
TOP_LEVEL = 255
STANDINGS = 0  # the row that sketches PageRank's part, so a term's row is never 0
_RAREST = 1 / 128  # of the pages; a shorter list is as quickly read itself
_MOST_BYTES = 256 << 20


class Sketches(NamedTuple):
    """A term's row is filled on its first use, and takes no memory until then."""

    rows: Array  # for each term
    levels: Array  # by row and page
    peaks: Array  # by row and chunk


def chunk_counts(pages: int) -> tuple[int, int]:
    """How many chunks these pages fill, and that rounded up, since chunks too are taken in chunks."""
    return -(-pages // CHUNK), -(-pages // CHUNK**2) * CHUNK


def blank_sketches(holders: Array, standings: Array) -> Sketches:
    chunks, padded = chunk_counts(len(standings))
    common = np.flatnonzero(holders >= max(2, _RAREST * len(standings)))
    common = common[np.argsort(-holders[common], kind="stable")[: _MOST_BYTES // (chunks * CHUNK)]]
    rows = np.zeros(len(holders), np.int32)
    rows[common] = np.arange(1, len(common) + 1)
    levels, peaks = (np.zeros((len(common) + 1, width), np.uint8) for width in (chunks * CHUNK, padded))
    levels[STANDINGS, : len(standings)] = np.ceil(standings * TOP_LEVEL)
    peaks[STANDINGS, :chunks] = levels[STANDINGS].reshape(chunks, CHUNK).max(axis=1)
    return Sketches(rows, levels, peaks)


@helper
def level_of(share: float) -> int:
    """For an impact that is this share of the term's largest."""
    return min(int(share * TOP_LEVEL) + 1, TOP_LEVEL)
