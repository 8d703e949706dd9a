"""Where each term's postings are, and how many documents have it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from minisearch.index.arrays import Packed, frozen, map_array, map_bytes, pack_arrays, save_arrays
from minisearch.index.blocks import BLOCK_SIZE, Postings
from minisearch.kernel import Array

POSTINGS = "postings.bin"
_MOST_BLOCKS_TO_UNPACK = 2_000_000  # on opening; a larger index spends some disk to open as quickly


class _Tables(NamedTuple):
    term_holders: Array
    term_text_holders: Array
    term_blocks: Array
    block_offsets: Array
    largest_block: Array


def first_blocks(term_documents: Array) -> Array:
    """Each term's first block, and then the number of blocks."""
    blocks = np.zeros(len(term_documents) + 1, np.int32)
    np.cumsum((term_documents + (BLOCK_SIZE - 1)) // BLOCK_SIZE, out=blocks[1:])
    return blocks


def write_terms(
    folder: Path, documents: Array, text_documents: Array, block_sizes: Array, block_lasts: Array
) -> None:
    """The first two are counts for each term: of the documents that have it at all, and in their text."""
    pack_arrays(
        folder,
        term_documents=documents,
        term_hidden_documents=documents - text_documents,
        block_sizes=block_sizes,
    )
    save_arrays(folder, block_lasts=block_lasts)
    if len(block_sizes) > _MOST_BLOCKS_TO_UNPACK:
        save_arrays(folder, **_unpack(folder)._asdict())


def _unpack(folder: Path) -> _Tables:
    documents = Packed(folder, "term_documents").unpack(np.int32)
    hidden, sizes = (Packed(folder, name).unpack() for name in ("term_hidden_documents", "block_sizes"))
    offsets = np.zeros(len(sizes) + 1, np.int64)
    offsets[1:] = sizes
    return _Tables(
        documents,
        frozen(np.subtract(documents, hidden, dtype=np.int32)),
        frozen(first_blocks(documents)),
        frozen(np.cumsum(offsets, out=offsets)),
        np.array([sizes.max(initial=1)]),
    )


class Terms:
    def __init__(self, folder: Path) -> None:
        is_unpacked = (folder / f"{_Tables._fields[0]}.npy").exists()
        tables = (
            _Tables(*(map_array(folder, name) for name in _Tables._fields))
            if is_unpacked
            else _unpack(folder)
        )
        self.documents, self.text_documents = tables.term_holders, tables.term_text_holders
        self.largest_block = int(tables.largest_block[0])
        self.postings = Postings(
            np.frombuffer(map_bytes(folder / POSTINGS), np.uint8),
            tables.block_offsets,
            map_array(folder, "block_lasts"),
            tables.term_blocks,
        )
