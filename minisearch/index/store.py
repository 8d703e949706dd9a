"""The stored pages: the durable part of an index, from which everything else is derived.

Each of the two files is a plain series of Zstandard frames. `text.zst` holds every page's text end to
end, in frames small enough to unpack for a snippet. `pages.zst` holds the rest, a frame for each batch.
"""

import bisect
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import zstandard

from minisearch.graph.links import starts_of
from minisearch.index.arrays import Packed, map_array, map_bytes, pack_arrays, save_arrays
from minisearch.index.link_table import LinkTable, Target
from minisearch.kernel import Array
from minisearch.page import Page

FRAME_BYTES = 8192
_TEXT, _PAGES = "text.zst", "pages.zst"


class PackedPages(NamedTuple):
    records: bytes
    frames: list[bytes]
    text_size: int
    stamps: list[int]  # for each page, of the item that it was read from


def pack_pages(pages: Sequence[Page], text: bytes, links: LinkTable, stamps: list[int]) -> PackedPages:
    """`text` is the pages' texts, joined."""
    compress = zstandard.ZstdCompressor(level=1).compress
    records = [(msgspec.structs.replace(page, text=b"", links=b""), len(page.text)) for page in pages]
    frames = [compress(text[start : start + FRAME_BYTES]) for start in range(0, len(text), FRAME_BYTES)]
    batch = msgspec.msgpack.encode((records, links.targets, links.texts, links.numbers.tobytes()))
    return PackedPages(compress(batch), frames, len(text), stamps)


class StoreWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._record_sizes: list[int] = []
        self._text_sizes: list[int] = []
        self._stamps: list[Array] = []
        self._frame_sizes: list[int] = []
        self._frame_text_sizes: list[int] = []

    def append(self, batch: PackedPages) -> None:
        with (self._folder / _PAGES).open("ab") as pages, (self._folder / _TEXT).open("ab") as text:
            pages.write(batch.records)
            text.write(b"".join(batch.frames))
        self._record_sizes.append(len(batch.records))
        self._text_sizes.append(batch.text_size)
        self._stamps.append(np.array(batch.stamps, np.uint64))
        self._frame_sizes += map(len, batch.frames)
        self._frame_text_sizes += (min(FRAME_BYTES, left) for left in range(batch.text_size, 0, -FRAME_BYTES))

    def finish(self) -> None:
        save_arrays(
            self._folder,
            record_offsets=starts_of(self._record_sizes),
            batch_starts=starts_of(list(map(len, self._stamps))),
            batch_text_starts=starts_of(self._text_sizes),
            frame_offsets=starts_of(self._frame_sizes),
            frame_text_starts=starts_of(self._frame_text_sizes),
        )
        pack_arrays(self._folder, stamps=np.concatenate([np.empty(0, np.uint64), *self._stamps]))


def read_stamps(folder: Path) -> Array:
    return Packed(folder, "stamps").unpack(np.uint64)


class _Decompressor(threading.local):
    def __init__(self) -> None:
        self.unpack = zstandard.ZstdDecompressor().decompress


_decompressor = _Decompressor()
_decode_batch = msgspec.msgpack.Decoder(
    tuple[list[tuple[Page, int]], list[Target], list[bytes], bytes]
).decode


class Store:
    def __init__(self, folder: Path) -> None:
        self._text, self._records = map_bytes(folder / _TEXT), map_bytes(folder / _PAGES)
        self._record_offsets = map_array(folder, "record_offsets")
        self._batch_text_starts = map_array(folder, "batch_text_starts")
        self._frame_offsets = map_array(folder, "frame_offsets").data
        self._frame_text_starts = map_array(folder, "frame_text_starts").data

    def text(self, start: int, end: int) -> bytes:
        """A stretch of all pages' joined text."""
        starts, offsets = self._frame_text_starts, self._frame_offsets
        first = bisect.bisect_right(starts, start) - 1
        frames = range(first, bisect.bisect_left(starts, end, first))
        text = b"".join([_decompressor.unpack(self._text[offsets[at] : offsets[at + 1]]) for at in frames])
        return text[start - starts[first] : end - starts[first]]

    def batch(self, number: int) -> list[tuple[Page, LinkTable]]:
        """Pages as they were read, including duplicates and redirects, but with their links resolved."""
        start, end = self._record_offsets[number : number + 2].tolist()
        records, targets, texts, numbers = _decode_batch(_decompressor.unpack(self._records[start:end]))
        text = self.text(*self._batch_text_starts[number : number + 2].tolist())
        links = np.frombuffer(numbers, "<i4").reshape(-1, 2)
        pages, text_start, link_start = [], 0, 0
        for page, size in records:
            page.text, link_end = text[text_start : text_start + size], link_start + len(page.link_flags)
            pages.append((page, LinkTable(targets, texts, links[link_start:link_end])))
            text_start, link_start = text_start + size, link_end
        return pages
