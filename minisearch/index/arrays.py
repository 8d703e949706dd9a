"""Arrays and lists of strings, written once and then memory-mapped.

An array is stored in one of three ways. A plain one keeps its type, so a kernel can read it in place. A
column has a value for each document, in the narrowest type that holds them. A packed one is compressed, and
suits what is only ever read whole.
"""

import bisect
import functools
import io
import itertools
import mmap
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import numpy.typing as npt
import zstandard

from minisearch.graph.links import starts_of
from minisearch.kernel import Array


def save_arrays(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        with (folder / f"{name}.npy").open("wb") as file:
            # Handed the file itself, numpy writes through C's buffer and ignores a failure to flush that.
            np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)


def map_array(folder: Path, name: str) -> Array:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


def map_bytes(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def narrowed(array: Array) -> Array:
    """Whole numbers in the fewest bytes that hold them all."""
    if array.dtype.kind not in "iu" or array.min(initial=0) < 0:
        return array
    narrowest = np.min_scalar_type(array.max(initial=0))
    return array.astype(narrowest) if narrowest.itemsize < array.itemsize else array


def frozen(array: Array) -> Array:
    """Read-only like a mapped array, or kernels would be compiled again for it."""
    array.flags.writeable = False
    return array


def save_columns(folder: Path, **columns: Array) -> None:
    """A column whose values are all the same is stored as one of them."""
    for name, column in columns.items():
        save_arrays(folder, **{name: narrowed(column[:1] if (column == column[:1]).all() else column)})


def map_column(folder: Path, name: str, count: int) -> Array:
    """Its type differs between indexes: never hand it to a kernel, or do sums in that type."""
    stored = map_array(folder, name)
    return stored if len(stored) == count else np.broadcast_to(stored, count)


def is_constant(column: Array) -> bool:
    return column.strides == (0,)


def widened(column: Array, dtype: npt.DTypeLike) -> Array:
    """A copy that a kernel can take. Zeros cost no memory until they are read."""
    is_blank = is_constant(column) and not column[0]
    return np.zeros(len(column), dtype) if is_blank else column.astype(dtype)


def pack_arrays(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        saved = io.BytesIO()
        np.save(saved, narrowed(array), allow_pickle=False)
        (folder / f"{name}.npy.zst").write_bytes(zstandard.compress(saved.getbuffer(), 1))


class Packed:
    """Mapped at once, so that it outlives its file, and unpacked only when asked."""

    def __init__(self, folder: Path, name: str) -> None:
        self._data = memoryview(map_bytes(folder / f"{name}.npy.zst"))

    def unpack(self, dtype: npt.DTypeLike | None = None) -> Array:
        """In its narrow type, unless another is given."""
        array = np.load(io.BytesIO(zstandard.decompress(self._data)), allow_pickle=False)
        return frozen(np.asarray(array, dtype))


def save_strings(folder: Path, name: str, strings: Iterable[str]) -> None:
    save_encoded(folder, name, [string.encode(errors="replace") for string in strings])


def save_encoded(folder: Path, name: str, encoded: list[bytes]) -> None:
    (folder / f"{name}.utf8").write_bytes(b"".join(encoded))
    save_columns(folder, **{f"{name}_starts": starts_of(list(map(len, encoded)))})


class Strings:
    def __init__(self, folder: Path, name: str, count: int) -> None:
        self._data = map_bytes(folder / f"{name}.utf8")
        self._starts = map_column(folder, f"{name}_starts", count + 1).data  # a memoryview indexes faster

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return self._data[self._starts[number] : self._starts[number + 1]].decode()

    @functools.cached_property
    def arrays(self) -> tuple[Array, Array]:
        """The bytes and their offsets, for a kernel."""
        return np.frombuffer(self._data, np.uint8), frozen(widened(np.asarray(self._starts), np.int64))

    def all(self) -> list[str]:
        if not len(self._data):
            return [""] * len(self)
        data, spans = self._data[:], itertools.pairwise(self._starts.tolist())
        if data.isascii():
            text = data.decode()
            return [text[start:end] for start, end in spans]
        return [data[start:end].decode() for start, end in spans]

    def find(self, string: str) -> int | None:
        """The first that equals this, which is not empty, by a scan of the bytes."""
        wanted, start = string.encode(errors="replace"), 0
        while (found := self._data.find(wanted, start)) >= 0:
            number = bisect.bisect_right(self._starts, found) - 1
            if self[number] == string:
                return number
            start = self._starts[number + 1]
        return None
