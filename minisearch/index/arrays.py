"""Arrays and lists of strings, written once and then memory-mapped."""

import mmap
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.kernel import Array


def save_arrays(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def map_array(folder: Path, name: str) -> Array:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


def map_bytes(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def save_strings(folder: Path, name: str, strings: Iterable[str]) -> None:
    encoded = [string.encode(errors="replace") for string in strings]
    (folder / f"{name}.utf8").write_bytes(b"".join(encoded))
    save_arrays(folder, **{f"{name}_starts": starts_of(list(map(len, encoded)))})


class Strings:
    def __init__(self, folder: Path, name: str) -> None:
        self._data = map_bytes(folder / f"{name}.utf8")
        self._starts = map_array(folder, f"{name}_starts").data  # a memoryview is quicker to index

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return self._data[self._starts[number] : self._starts[number + 1]].decode()

    def arrays(self) -> tuple[Array, Array]:
        """The bytes and their offsets, for a kernel."""
        return np.frombuffer(self._data, np.uint8), np.asarray(self._starts)

    def all(self) -> list[str]:
        return [self[number] for number in range(len(self))]
