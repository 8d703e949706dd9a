"""The block format of posting lists.

A block holds up to BLOCK_SIZE postings of one term, as a table that is read in place, never unpacked:

    header      a byte for the number of rows, then one for the bit at which each column ends
    rows        bit-packed, each column as wide as its largest value in this block
    positions   for each row, the gaps between its positions, as varints

So a search finds a document by bisection, and pays only for the columns that it reads.
"""

from typing import NamedTuple

from minisearch.index.bits import WORD_BYTES, append_bits, bit_width, read_bits, read_varint, sum_varints
from minisearch.kernel import Array, helper
from minisearch.page import FIELD_COUNT

BLOCK_SIZE = 64

DISTANCE = 0  # how far before the block's last document this one is
POSITIONS_END = 1
FORMS = 2  # a bit for each spelling of the stem that the document uses as a word of its own
COUNTS = 3  # then one column for each field
COLUMN_COUNT = COUNTS + FIELD_COUNT
HEADER_BYTES = 1 + COLUMN_COUNT

FORM_BITS = 8
ANY_FORM = (1 << FORM_BITS) - 1
MAX_FIELD_COUNT = 255  # for fields other than the text, whose scores have long saturated by then


class Postings(NamedTuple):
    data: Array
    block_offsets: Array
    block_lasts: Array  # each block's last document
    term_blocks: Array  # term t has the blocks from term_blocks[t] up to term_blocks[t + 1]


@helper
def row_count(data: Array, block: int) -> int:
    """Here and below, `block` is the block's offset in `data`."""
    return int(data[block])


@helper
def read_cells(data: Array, block: int, row: int, first: int, last: int) -> int:
    """The columns from `first` to `last` of one row, as one number."""
    start = int(data[block + first]) if first else 0
    bit = row * int(data[block + COLUMN_COUNT]) + start
    return read_bits(data, block + HEADER_BYTES, bit, int(data[block + last + 1]) - start)


@helper
def read_cell(data: Array, block: int, row: int, column: int) -> int:
    return read_cells(data, block, row, column, column)


@helper
def position_span(data: Array, block: int, row: int) -> tuple[int, int]:
    start = block + HEADER_BYTES + (row_count(data, block) * int(data[block + COLUMN_COUNT]) + 7 >> 3)
    before = read_cell(data, block, row - 1, POSITIONS_END) if row else 0
    return start + before, start + read_cell(data, block, row, POSITIONS_END)


@helper
def read_positions(data: Array, block: int, row: int, positions: Array) -> int:
    """Fill `positions` and return how many there are."""
    at, end = position_span(data, block, row)
    count = position = 0
    while at < end:
        gap, at = read_varint(data, at)
        position += gap
        positions[count] = position
        count += 1
    return count


@helper
def skip_positions(data: Array, at: int, end: int, position: int, wanted: int) -> tuple[int, int]:
    """Read on from `position` to the next that is at least `wanted`, or -1. Returns it and an offset."""
    while at + WORD_BYTES <= end:
        total, size = sum_varints(data, at)
        if not size or position + total >= wanted:
            break
        position, at = position + total, at + size
    shift = 0
    while at < end:  # a byte at a time, as a branch on each varint's length could not be predicted
        byte = data[at]
        position += (byte & 0x7F) << shift
        shift, at = (shift + 7) * (byte >> 7), at + 1
        if (shift == 0) & (position >= wanted):
            return position, at
    return -1, at


@helper
def write_table(data: Array, block: int, table: Array, rows: int) -> int:
    """Write a block's header and rows. Returns the offset at which its positions go."""
    data[block] = rows
    row_bits = 0
    for column in range(COLUMN_COUNT):
        union = 0
        for row in range(rows):
            union |= table[column, row]
        row_bits += bit_width(union)
        data[block + 1 + column] = row_bits
    for row in range(rows):
        start = 0
        for column in range(COLUMN_COUNT):
            end = int(data[block + 1 + column])
            if end > start:
                append_bits(data, block + HEADER_BYTES, row * row_bits + start, table[column, row])
            start = end
    return block + HEADER_BYTES + (rows * row_bits + 7 >> 3)
