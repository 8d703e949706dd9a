"""Postings unpacked into plain arrays of counts, for work that reads whole lists."""

import itertools
from collections.abc import Iterator

import numpy as np

from minisearch.index.blocks import BLOCK_SIZE, COUNTS, DISTANCE, Postings, read_cell, row_count
from minisearch.kernel import Array, kernel
from minisearch.ranking.collection import Counts

_CHUNK_BLOCKS = 1 << 13


def counts_of(postings: Postings, terms: Array) -> Counts:
    """In the text that a reader sees. The result's `terms` are places in the given array."""
    most = BLOCK_SIZE * int((postings.term_blocks[terms + 1] - postings.term_blocks[terms]).sum())
    cells = Counts(np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most))
    size = _unpack(postings, terms.astype(np.int64), cells)
    return Counts(*(column[:size] for column in cells))


def all_counts(postings: Postings) -> Iterator[Counts]:
    starts = postings.term_blocks
    cuts = {*np.searchsorted(starts, np.arange(0, starts[-1], _CHUNK_BLOCKS)).tolist(), len(starts) - 1}
    for first, end in itertools.pairwise(sorted(cuts)):
        cells = counts_of(postings, np.arange(first, end))
        yield cells._replace(terms=cells.terms + first)


@kernel
def _unpack(postings: Postings, terms: Array, cells: Counts) -> int:
    size = 0
    for place, term in enumerate(terms):
        for block in range(postings.term_blocks[term], postings.term_blocks[term + 1]):
            offset, last = postings.block_offsets[block], postings.block_lasts[block]
            for row in range(row_count(postings.data, offset)):
                count = read_cell(postings.data, offset, row, COUNTS)
                cells.documents[size] = last - read_cell(postings.data, offset, row, DISTANCE)
                cells.terms[size], cells.counts[size] = place, count
                size += count > 0
    return size
