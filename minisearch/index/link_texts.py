"""The words of a site's links. A large site has millions, so they are kept joined, not as objects."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import xxhash

from minisearch.graph.links import starts_of
from minisearch.kernel import Array
from minisearch.page import ANCHOR_LINE


class PackedTexts(NamedTuple):
    lines: bytes  # as they go into a document's anchor text; an empty text has no line
    sizes: Array
    hashes: Array


def pack_texts(texts: Sequence[bytes]) -> PackedTexts:
    lines = [text and ANCHOR_LINE + text + b"\n" for text in texts]
    return PackedTexts(
        b"".join(lines),
        np.fromiter(map(len, lines), np.int32, len(lines)),
        np.fromiter(map(xxhash.xxh3_64_intdigest, texts), np.uint64, len(texts)),
    )


class LinkTexts:
    """Every batch's texts in turn, so one that several batches use is here several times."""

    def __init__(self, lines: bytearray, sizes: Array) -> None:
        self._lines, self._starts = lines, starts_of(sizes)

    def __getitem__(self, number: int) -> bytes:
        return bytes(self._lines[self._starts[number] : self._starts[number + 1]][1:-1])

    def __iter__(self) -> Iterator[bytes]:
        spans = itertools.pairwise(self._starts.tolist())
        return (bytes(self._lines[start:end][1:-1]) for start, end in spans)

    def has_wording(self) -> Array:
        return self._starts[1:] > self._starts[:-1]

    def lines(self, numbers: Array) -> list[bytearray]:
        spans = zip(self._starts[numbers].tolist(), self._starts[numbers + 1].tolist(), strict=True)
        return [self._lines[start:end] for start, end in spans]


class TextCollector:
    def __init__(self) -> None:
        self._lines, self._sizes, self._hashes = bytearray(), bytearray(), bytearray()

    def add(self, texts: PackedTexts) -> int:
        """Returns the number of the first."""
        first = len(self._sizes) // texts.sizes.itemsize
        self._lines += texts.lines
        self._sizes += texts.sizes.tobytes()
        self._hashes += texts.hashes.tobytes()
        return first

    def finish(self) -> tuple[LinkTexts, Array]:
        """The texts and, for each, the number of the first that is the same. The collector is left empty."""
        _, firsts, kinds = np.unique(np.frombuffer(self._hashes, np.uint64), True, True)
        texts = LinkTexts(self._lines, np.frombuffer(self._sizes, np.int32))
        self._lines, self._sizes, self._hashes = bytearray(), bytearray(), bytearray()
        return texts, firsts.astype(np.int32)[kinds]
