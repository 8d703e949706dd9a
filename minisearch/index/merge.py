"""The last stage of a build: merge the runs into blocks of postings."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.bits import PADDING, read_varint
from minisearch.index.blocks import (
    BLOCK_SIZE,
    COLUMN_COUNT,
    COUNTS,
    DISTANCE,
    FORM_BITS,
    FORMS,
    HEADER_BYTES,
    POSITIONS_END,
    write_table,
)
from minisearch.index.lexicon import Forms, form_bits, group_keys, write_lexicon
from minisearch.index.numbering import number_all, numbering
from minisearch.index.runs import BUCKET_COUNT, PIECE, Run, number_by_bucket
from minisearch.index.shapes import write_shapes
from minisearch.index.spool import Spool
from minisearch.index.terms import POSTINGS, first_blocks, write_terms
from minisearch.kernel import Array, helper, kernel
from minisearch.page import FIELD_COUNT
from minisearch.workers import ahead

_SLICE_BYTES = 8 << 20  # of runs, for one thread to merge at a time
_MOST_THREADS = 4  # more would only wait for the keys, which Python numbers
_SHAPES = "lengths", "extents", "passages", "passage_counts"
_MOST_ROW_BYTES = 20
_SOURCE = COLUMN_COUNT  # a spare column of the table: where a row's positions are in the runs

# One term's postings in one run.
_PIECE = np.dtype([("start", "i8"), ("end", "i8"), ("first_key", "i8"), ("first_document", "i8")])


class _Merge(NamedTuple):
    """Some buckets of all the runs."""

    runs: Array
    pieces: Array  # sorted by term, then by document
    term_pieces: Array
    key_forms: Array  # for each key of each run, its form's bit in the index
    term_blocks: Array
    block_sizes: Array  # these three are filled in
    block_lasts: Array
    term_text_documents: Array


class RunMerger:
    """Spools runs to disk as they arrive, in order of document."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._spool = folder, Spool(folder)
        self._bucket_offsets: list[Array] = []  # in the spool
        self._first_documents = [0]
        self._parts: defaultdict[str, list[Array]] = defaultdict(list)
        self._keys: list[str] = []
        self._term_keys: list[str] = []

    def add(self, run: Run) -> None:
        starts = np.array([[self._spool.append(stream)] for stream in run.streams])
        self._bucket_offsets.append(starts + run.bucket_offsets)
        self._first_documents.append(self._first_documents[-1] + len(run.lengths))
        self._keep(**{name: getattr(run, name) for name in _SHAPES})

    def finish(self, jobs: int) -> None:
        jobs = min(jobs, _MOST_THREADS)
        with ThreadPoolExecutor(jobs) as threads, (self._folder / POSTINGS).open("wb") as postings:
            for merged in ahead(
                (threads.submit(_merge_slice, each) for each in self._slices()), lambda: jobs
            ):
                postings.write(merged.result())
            postings.write(bytes(PADDING))
        self._spool.close()
        joined = self._joined
        write_terms(
            self._folder,
            *map(joined, ("term_documents", "term_text_documents", "block_sizes", "block_lasts")),
        )
        write_shapes(self._folder, **{name: joined(name) for name in _SHAPES})
        words = Forms(self._keys, joined("key_terms"), joined("key_forms"), self._term_keys)
        write_lexicon(self._folder, words, joined("key_uses"))

    def _keep(self, **parts: Array) -> None:
        for name, part in parts.items():
            self._parts[name].append(part)

    def _joined(self, name: str) -> Array:
        return np.concatenate(self._parts.pop(name))

    def _slices(self) -> Iterator[_Merge]:
        offsets = np.array(self._bucket_offsets)  # by run, stream and bucket
        cuts = np.flatnonzero(np.diff((offsets - offsets[..., :1]).sum((0, 1)) // _SLICE_BYTES))
        for first, end in itertools.pairwise(sorted({0, *cuts.tolist(), BUCKET_COUNT})):
            spans = offsets[..., [first, end]]
            shares, lines, uses, runs = (self._spool.gather(each) for each in spans.swapaxes(0, 1).tolist())
            key_terms, key_forms = self._number_keys(lines.tobytes().decode(), uses.view(np.int32))
            shares = shares.view(PIECE)
            pieces, ends = np.empty(len(shares), _PIECE), starts_of(shares["size"])
            pieces["start"], pieces["end"] = ends[:-1], ends[1:]
            pieces["first_key"] = starts_of(shares["key_count"])[:-1]
            share_counts = (spans[:, 0, 1] - spans[:, 0, 0]) // PIECE.itemsize
            pieces["first_document"] = np.repeat(self._first_documents[:-1], share_counts)
            yield self._plan(runs, pieces, key_terms[pieces["first_key"]], shares["documents"], key_forms)

    def _number_keys(self, lines: str, uses: Array) -> tuple[Array, Array]:
        """Add a slice's keys to the vocabulary. Returns each line's term in the slice, and its form's bit."""
        numbers = numbering()
        keys = number_all(numbers, lines.split("\n")[:-1])
        words = group_keys(list(numbers))
        terms, buckets = number_by_bucket(words)
        # In an order that does not depend on where the slices or the runs were cut.
        order = np.argsort(terms, kind="stable")
        self._keep(
            key_terms=terms[order] + len(self._term_keys),
            key_forms=np.minimum(words.forms, FORM_BITS).astype(np.uint8)[order],
            key_uses=np.bincount(keys, uses, len(terms)).astype(np.int32)[order],
        )
        self._keys += map(words.keys.__getitem__, order.tolist())
        self._term_keys += map(words.term_keys.__getitem__, np.argsort(buckets, kind="stable").tolist())
        return terms[keys], form_bits(words)[keys]

    def _plan(self, runs: Array, pieces: Array, terms: Array, documents: Array, key_forms: Array) -> _Merge:
        """`terms` and `documents` are the pieces'."""
        term_documents = np.bincount(terms, documents).astype(np.int32)
        term_blocks = first_blocks(term_documents)
        merge = _Merge(
            runs,
            pieces.take(np.argsort(terms, kind="stable")),
            starts_of(np.bincount(terms)),
            key_forms,
            term_blocks,
            np.empty(term_blocks[-1], np.int64),
            np.empty(term_blocks[-1], np.int32),
            np.zeros(len(term_documents), np.int32),
        )
        self._keep(
            term_documents=term_documents,
            term_text_documents=merge.term_text_documents,
            block_sizes=merge.block_sizes,
            block_lasts=merge.block_lasts,
        )
        return merge


def _merge_slice(merge: _Merge) -> memoryview:
    run_bytes = len(merge.runs)  # a posting takes at least 5 of these
    size = run_bytes + run_bytes // 5 * _MOST_ROW_BYTES + len(merge.block_sizes) * HEADER_BYTES + PADDING
    data, table = np.empty(size, np.uint8), np.empty((COLUMN_COUNT + 1, BLOCK_SIZE), np.int64)
    return data[: _merge_terms(merge, table, data)].data


@kernel
def _merge_terms(merge: _Merge, table: Array, data: Array) -> int:
    size = 0
    for term in range(len(merge.term_text_documents)):
        block, rows = merge.term_blocks[term], 0
        for number in range(merge.term_pieces[term], merge.term_pieces[term + 1]):
            piece = merge.pieces[number]
            at, document = piece.start, piece.first_document
            while at < piece.end:
                gap, at = read_varint(merge.runs, at)
                document += gap
                table[DISTANCE, rows] = document
                at = _read_posting(merge, at, piece.first_key, table, rows)
                merge.term_text_documents[term] += table[COUNTS, rows] > 0
                rows += 1
                if rows == BLOCK_SIZE or (at == piece.end and number + 1 == merge.term_pieces[term + 1]):
                    end = _write_block(merge.runs, table, rows, document, data, size)
                    merge.block_sizes[block], merge.block_lasts[block] = end - size, document
                    block, rows, size = block + 1, 0, end
    return size


@helper
def _read_posting(merge: _Merge, at: int, first_key: int, table: Array, row: int) -> int:
    table[COUNTS, row], at = read_varint(merge.runs, at)
    field_counts, at = read_varint(merge.runs, at)
    for field in range(1, FIELD_COUNT):
        table[COUNTS + field, row] = field_counts >> 8 * (field - 1) & 0xFF
    run_forms, at = read_varint(merge.runs, at)
    forms, key = 0, first_key
    while run_forms:
        forms |= merge.key_forms[key] * (run_forms & 1)
        run_forms >>= 1
        key += 1
    table[FORMS, row] = forms
    position_bytes, at = read_varint(merge.runs, at)
    table[POSITIONS_END, row] = position_bytes + (table[POSITIONS_END, row - 1] if row else 0)
    table[_SOURCE, row] = at
    return at + position_bytes


@helper
def _write_block(runs: Array, table: Array, rows: int, last_document: int, data: Array, block: int) -> int:
    for row in range(rows):
        table[DISTANCE, row] = last_document - table[DISTANCE, row]
    start = at = write_table(data, block, table, rows)
    for row in range(rows):
        source = table[_SOURCE, row]
        while at < start + table[POSITIONS_END, row]:
            data[at] = runs[source]
            at += 1
            source += 1
    return at
