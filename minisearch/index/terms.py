"""Where each term's postings are, and how many documents have it."""

from pathlib import Path

import numpy as np

from minisearch.index.arrays import Packed, frozen, map_array, map_bytes, pack_arrays, save_arrays
from minisearch.index.blocks import BLOCK_SIZE, Postings
from minisearch.kernel import Array

POSTINGS = "postings.bin"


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


class Terms:
    def __init__(self, folder: Path) -> None:
        self.documents = Packed(folder, "term_documents").unpack(np.int32)
        hidden = Packed(folder, "term_hidden_documents").unpack()
        self.text_documents = frozen(np.subtract(self.documents, hidden, dtype=np.int32))
        sizes = Packed(folder, "block_sizes").unpack()
        offsets = np.zeros(len(sizes) + 1, np.int64)
        offsets[1:] = sizes
        self.largest_block = int(sizes.max(initial=1))
        self.postings = Postings(
            np.frombuffer(map_bytes(folder / POSTINGS), np.uint8),
            frozen(np.cumsum(offsets, out=offsets)),
            map_array(folder, "block_lasts"),
            frozen(first_blocks(self.documents)),
        )
