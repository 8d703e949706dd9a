"""What a build can take from the generation before it: unchanged pages, or everything."""

import functools
import itertools
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import xxhash

from minisearch.errors import StorageError
from minisearch.index.arrays import map_array
from minisearch.index.generations import Manifest
from minisearch.index.integrity import Damage, Seal, damaged_files
from minisearch.index.link_table import LinkTable
from minisearch.index.store import Store, read_stamps
from minisearch.kernel import Array, source_digest
from minisearch.page import Page
from minisearch.sources.source import Item

PAGE_FILES = "pages.zst", "text.zst"
OFFSET_FILES = (
    "record_offsets.npy",
    "batch_starts.npy",
    "batch_text_starts.npy",
    "frame_offsets.npy",
    "frame_text_starts.npy",
)
STAMPS_FILE = "stamps.npy.zst"


def recipe() -> str:
    """Changes with any of the code that builds an index, as what that code made before may then differ."""
    return source_digest("minisearch.index.build")


def stamp_number(item: Item) -> int:
    """0 for an item that cannot tell whether it has changed."""
    stamp = item.stamp
    return xxhash.xxh3_64_intdigest(stamp.encode(errors="surrogatepass")) if stamp else 0


class StoredPage(msgspec.Struct, gc=False):
    """Stands in for an item that has not changed since it was stored."""

    name: str
    size: int
    stamp: str
    store: tuple[str, str]  # its folder, and checksums that tell it from others that stood there
    batch: int
    place: int

    def read(self) -> Page:
        return _stored_batch(self.store, self.batch)[self.place][0]

    def links(self) -> LinkTable:
        return _stored_batch(self.store, self.batch)[self.place][1]

    def portable(self) -> "CarriedPage":
        return CarriedPage(self.name, self.size, self.stamp, self.read(), self.links())


class CarriedPage(msgspec.Struct, gc=False):
    """A stored page, for a worker that cannot see the store."""

    name: str
    size: int
    stamp: str
    page: Page
    table: LinkTable

    def read(self) -> Page:
        return self.page

    def links(self) -> LinkTable:
        return self.table

    def portable(self) -> "CarriedPage":
        return self


@functools.lru_cache(2)
def _stored_batch(store: tuple[str, str], batch: int) -> list[tuple[Page, LinkTable]]:
    return Store(Path(store[0])).batch(batch)


def _store_of(index: Path, manifest: Manifest) -> tuple[str, str]:
    return str(manifest.folder(index)), " ".join(manifest.files[name].checksum for name in PAGE_FILES)


def stored_batches(index: Path, manifest: Manifest) -> list[list[Item]]:
    """Every stored page of a generation, whatever code built it and whatever became of its other files."""
    if not manifest.generation:
        raise StorageError(f"There is no index at {index}. Build one with `minisearch index FOLDER`.")
    for path, problem in _damage_among(index, manifest, PAGE_FILES + OFFSET_FILES):
        raise StorageError(
            f"The stored pages are damaged: {path} {problem}. Run `minisearch check --repair`."
        )
    store, starts = _store_of(index, manifest), map_array(manifest.folder(index), "batch_starts").tolist()
    return [
        [StoredPage("", 0, "", store, batch, place) for place in range(end - first)]
        for batch, (first, end) in enumerate(itertools.pairwise(starts))
    ]


def stored_stamps(index: Path, manifest: Manifest) -> Array:
    """Zeros if they are lost, so that the next update parses every page."""
    if _damage_among(index, manifest, [STAMPS_FILE]):
        return np.zeros(map_array(manifest.folder(index), "batch_starts")[-1], np.uint64)
    return read_stamps(manifest.folder(index))


def _damage_among(index: Path, manifest: Manifest, names: Iterable[str]) -> list[Damage]:
    seals = {name: manifest.files.get(name, Seal(0, "")) for name in names}
    return list(damaged_files(manifest.folder(index), seals))


class Previous:
    """The published generation, if it is whole and was built by this same code."""

    def __init__(self, index: Path, manifest: Manifest) -> None:
        self._index, self._manifest, self.folder = index, manifest, manifest.folder(index)
        self._is_usable = manifest.recipe == recipe() and not any(damaged_files(self.folder, manifest.files))

    def is_up_to_date(self, wanted: Manifest) -> bool:
        same = all(
            getattr(wanted, name) == getattr(self._manifest, name) for name in ("stamp", "sources", "mends")
        )
        return self._is_usable and not self._manifest.is_outdated and bool(wanted.stamp) and same

    def reuse(self, item: Item) -> Item:
        place = self._places.get(stamp_number(item))
        return StoredPage(item.name, item.size, item.stamp, self._store, *place) if place else item

    @functools.cached_property
    def _store(self) -> tuple[str, str]:
        return _store_of(self._index, self._manifest)

    @functools.cached_property
    def _places(self) -> dict[int, tuple[int, int]]:
        if not self._is_usable:
            return {}
        stamps, starts = read_stamps(self.folder), map_array(self.folder, "batch_starts").tolist()
        return {
            stamp: (batch, place)
            for batch in range(len(starts) - 1)
            for place, stamp in enumerate(stamps[starts[batch] : starts[batch + 1]].tolist())
            if stamp
        }
