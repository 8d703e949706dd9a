"""Somewhere to put what grows with the size of a site, until a later stage reads it back in pieces."""

import io
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import numpy.typing as npt

from minisearch.kernel import Array

_MOST_IN_MEMORY = 64 << 20


class Spool:
    """A nameless file in `folder`, or memory while it is small. It is read, never mapped."""

    def __init__(self, folder: Path | None, kind: npt.DTypeLike = np.uint8) -> None:
        place = str(folder) if folder else None
        self._file = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY, dir=place)  # noqa: SIM115
        self._kind = np.dtype(kind)
        self.close = weakref.finalize(self, self._file.close)

    def append(self, rows: Array | bytes) -> int:
        """Returns the number of the first."""
        start = self._file.seek(0, io.SEEK_END)
        self._file.write(rows if isinstance(rows, bytes) else rows.view(np.uint8).data)
        return start // self._kind.itemsize

    def read(self, start: int, end: int) -> Array:
        return self.gather([(start, end)])

    def gather(self, spans: Iterable[tuple[int, int]]) -> Array:
        """The rows of these spans, joined."""
        width, spans = self._kind.itemsize, list(spans)
        rows = np.empty(sum(end - start for start, end in spans), self._kind)
        space = rows.view(np.uint8).data
        for start, end in spans:
            self._file.seek(start * width)
            space = space[self._file.readinto(space[: (end - start) * width]) :]
        return rows
