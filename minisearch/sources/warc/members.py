"""Reads a gzip file one member at a time, which is what lets a worker start in the middle of it."""

import io
import zlib
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

GZIP_MAGIC = b"\x1f\x8b\x08"
GZIP_WINDOW = zlib.MAX_WBITS | 16
_PIECE_BYTES = 1 << 14


class Member(io.RawIOBase):
    """The inflated bytes of the member at `start`. Raises EOFError if cut short, zlib.error if damaged."""

    def __init__(self, file: BinaryIO, start: int) -> None:
        self._file, self._start = file, start
        self._rewind()

    def _rewind(self) -> None:
        self._file.seek(self._start)
        self._inflater = zlib.decompressobj(GZIP_WINDOW)
        self._position = 0

    @property
    def end(self) -> int:
        """Where the next member starts, once this one has been read."""
        return self._file.tell() - len(self._inflater.unused_data)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        space = memoryview(buffer)
        while not self._inflater.eof:
            packed = self._inflater.unconsumed_tail or self._file.read(_PIECE_BYTES)
            if data := self._inflater.decompress(packed, len(space)):
                space[: len(data)] = data
                self._position += len(data)
                return len(data)
            if not packed:
                raise EOFError
        return 0

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_CUR:
            position += self._position
        if position < self._position:
            self._rewind()
        while position > self._position and self.read(min(position - self._position, 1 << 20)):
            pass
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


def find_member(file: BinaryIO, start: int) -> int | None:
    """The first place from `start` on where a member seems to begin."""
    file.seek(start)
    while len(piece := file.read(1 << 16)) >= len(GZIP_MAGIC):
        if (found := piece.find(GZIP_MAGIC)) >= 0:
            return start + found
        start = file.seek(1 - len(GZIP_MAGIC), io.SEEK_CUR)
    return None
