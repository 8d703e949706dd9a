"""Works out again where the stored pages' frames and batches start, from the pages themselves."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
import zstandard

from minisearch.index.generations import writing
from minisearch.index.integrity import damaged_files
from minisearch.index.store import FRAME_BYTES, PackedPages, StoreWriter
from minisearch.index.updates import OFFSET_FILES, PAGE_FILES
from minisearch.sources import durable

_READ_BYTES = 1 << 14


def restore_offsets(index: Path) -> None:
    """They come out as the pointer has them sealed, so they can go back into their generation."""
    with writing(index) as manifest:
        folder = manifest.folder(index)
        seals = {name: seal for name, seal in manifest.files.items() if name in PAGE_FILES + OFFSET_FILES}
        damaged = {path.name for path, _ in damaged_files(folder, seals)}
        if not damaged or damaged.intersection(PAGE_FILES):
            return
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            store = StoreWriter(Path(scratch))
            for batch in _batches(folder):
                store.append(batch)
            store.finish()
            for name in damaged:
                durable.replace(Path(scratch, name), folder / name)


def _batches(folder: Path) -> Iterator[PackedPages]:
    records, text = (_frames(folder / name) for name in PAGE_FILES)
    for record in records:
        sizes = [size for _, size in msgspec.msgpack.decode(zstandard.decompress(record))[0]]
        frames = [next(text) for _ in range(0, sum(sizes), FRAME_BYTES)]
        yield PackedPages(record, frames, sum(sizes), [0] * len(sizes))


def _frames(path: Path) -> Iterator[bytes]:
    decompressor = zstandard.ZstdDecompressor()
    with path.open("rb") as file:
        while file.peek(1):
            inflater, pieces = decompressor.decompressobj(), []
            while not inflater.eof and (piece := file.read(_READ_BYTES)):
                inflater.decompress(piece)
                pieces.append(piece)
            frame, beyond = b"".join(pieces), len(inflater.unused_data)
            file.seek(-beyond, io.SEEK_CUR)
            yield frame[: len(frame) - beyond]
