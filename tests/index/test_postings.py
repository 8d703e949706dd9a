"""Whatever is written to a posting list is read back."""

from itertools import accumulate
from random import Random

import numpy as np
import pytest

from minisearch.index import bits, blocks
from minisearch.kernel import kernel


@kernel
def _write_gaps(data, gaps, ends):
    at = 0
    for number, gap in enumerate(gaps):
        ends[number] = at = bits.write_varint(data, at, gap)


@kernel
def _read_on(data, at, end, position, wanted):
    return (
        bits.read_varint(data, at),
        bits.sum_varints(data, at),
        blocks.skip_positions(data, at, end, position, wanted),
    )


@kernel
def _write_and_read(data, offset, table, rows, copy):
    end = blocks.write_table(data, offset, table, rows)
    for row in range(blocks.row_count(data, offset)):
        for column in range(blocks.COLUMN_COUNT):
            copy[column, row] = blocks.read_cell(data, offset, row, column)
    return end, blocks.position_span(data, offset, 0)[0]


def random_gap(random, size):
    """One that takes this many bytes: as often as not, the least or the greatest such."""
    least, greatest = 1 << 7 * (size - 1), (1 << 7 * size) - 1
    return random.choice((least, greatest, random.randint(least, greatest), random.randint(least, greatest)))


@pytest.mark.parametrize("sizes", [(1,), (2,), (1, 2), (1, 1, 1, 1, 2, 2, 3), (1, 2, 3, 4)], ids=str)
def test_positions_are_summed_and_skipped_as_if_read_one_by_one(sizes):
    random = Random(str(sizes))
    for _ in range(100):
        widths = random.choices(sizes, k=random.randint(1, 60))
        gaps = [random_gap(random, size) for size in widths]
        data = np.frombuffer(bytearray(random.randbytes(sum(widths) + bits.PADDING)), np.uint8)
        written = np.empty(len(gaps), np.int64)
        _write_gaps(data, np.array(gaps), written)
        starts, positions = [0, *accumulate(widths)], [0, *accumulate(gaps)]
        assert written.tolist() == starts[1:]
        for first, at in enumerate(starts[:-1]):
            wanted = random.choice(positions) + random.choice((-1, 0, 1))
            read, (total, size), skipped = _read_on(data, at, starts[-1], positions[first], wanted)
            assert read == (gaps[first], starts[first + 1])
            later = zip(positions[first + 1 :], starts[first + 1 :], strict=True)
            assert skipped == next((each for each in later if each[0] >= wanted), (-1, starts[-1]))
            if at + bits.WORD_BYTES <= starts[-1]:
                if size:
                    assert total == positions[starts.index(at + size)] - positions[first]
                assert size >= bits.WORD_BYTES - 1 or max(sizes) > 2


def test_a_block_keeps_columns_of_any_width():
    random, widest = np.random.default_rng(1), [31, 31, blocks.FORM_BITS, 26]
    widest += [blocks.MAX_FIELD_COUNT.bit_length()] * (blocks.COLUMN_COUNT - len(widest))
    for _ in range(500):
        widths = random.integers(0, np.array(widest) + 1) * (random.random(len(widest)) < 0.7)
        table = random.integers(0, 1 << widths[:, None], (len(widths), blocks.BLOCK_SIZE))
        rows, offset = random.choice([1, 2, 37, 63, 64]), random.integers(9)
        data, copy = np.full(2000, 0xFF, np.uint8), np.zeros_like(table)
        end, positions_start = _write_and_read(data, offset, table, rows, copy)
        assert (copy[:, :rows] == table[:, :rows]).all()
        assert end == positions_start
        assert (data[:offset] == 0xFF).all()


def test_a_phrase_is_found_after_a_gap_of_any_size(index_texts):
    gaps = (1, 126, 127, 128, 16_382, 16_383, 16_384, (1 << 21) + 1)
    index = index_texts({str(gap): "red hen " * 9 + "red " + "x " * gap + "red fox" for gap in gaps})
    assert {name for name, _ in index.rank('"x red fox"')} == set(map(str, gaps))
    assert not index.rank('"hen red fox"')
