"""How long each document's fields are, and where its passages lie."""

from pathlib import Path

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.arrays import map_array, map_column, narrowed, save_arrays, save_columns
from minisearch.index.occurrences import PASSAGE
from minisearch.kernel import Array
from minisearch.page import FIELDS

_PASSAGE_NUMBERS = PASSAGE.itemsize // np.dtype(np.int32).itemsize


def write_shapes(
    folder: Path, lengths: Array, extents: Array, passages: Array, passage_counts: Array
) -> None:
    """`lengths` is by document and field."""
    save_columns(
        folder,
        **{f"length_{name}": column for name, column in zip(FIELDS, lengths.T, strict=True)},
        extents=extents,
        passage_starts=starts_of(passage_counts),
    )
    save_arrays(folder, passages=narrowed(passages.view(np.int32)))


class Shapes:
    def __init__(self, folder: Path, count: int) -> None:
        self.lengths = [map_column(folder, f"length_{name}", count) for name in FIELDS]
        self.extents = map_column(folder, "extents", count).data
        self._passages = map_array(folder, "passages")
        self._starts = map_column(folder, "passage_starts", count + 1).data

    def passages(self, document: int) -> Array:
        first, end = self._starts[document], self._starts[document + 1]
        return (
            self._passages[_PASSAGE_NUMBERS * first : _PASSAGE_NUMBERS * end].astype(np.int32).view(PASSAGE)
        )
