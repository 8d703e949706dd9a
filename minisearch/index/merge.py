"""The last stage of a build: merge the runs into blocks of postings."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.arrays import map_bytes
from minisearch.index.bits import PADDING, read_varint
from minisearch.index.blocks import (
    BLOCK_SIZE,
    COLUMN_COUNT,
    COUNTS,
    DISTANCE,
    FORMS,
    HEADER_BYTES,
    POSITIONS_END,
    write_table,
)
from minisearch.index.lexicon import form_bits, group_keys, write_lexicon
from minisearch.index.numbering import number_all, numbering
from minisearch.index.runs import Run
from minisearch.index.shapes import write_shapes
from minisearch.index.terms import POSTINGS, first_blocks, write_terms
from minisearch.kernel import Array, helper, kernel
from minisearch.page import FIELD_COUNT

_SPOOL = "runs.tmp"
_SLICE_BYTES = 4 << 20  # of runs, for one thread to merge at a time
_MOST_ROW_BYTES = 20
_SOURCE = COLUMN_COUNT  # a spare column of the table: where a row's positions are in the runs

# One term's postings in one run.
_PIECE = np.dtype([("start", "i8"), ("end", "i8"), ("first_key", "i8"), ("first_document", "i8")])


class _Merge(NamedTuple):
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
        self._folder = folder
        self._keys = numbering()
        self._runs: list[Run] = []
        self._run_keys: list[Array] = []

    def add(self, run: Run) -> None:
        with (self._folder / _SPOOL).open("ab") as spool:
            spool.write(run.data)
        self._run_keys.append(number_all(self._keys, run.keys))
        self._runs.append(run._replace(keys=[], data=b""))

    def finish(self, jobs: int) -> None:
        runs, run_keys = self._runs, np.concatenate(self._run_keys)
        words = group_keys(list(self._keys))
        term_count = len(words.term_keys)
        pieces = self._pieces()
        terms = words.terms[run_keys[pieces["first_key"]]]
        documents = np.bincount(terms, np.concatenate([run.term_documents for run in runs]), term_count)
        documents = documents.astype(np.int32)
        term_blocks = first_blocks(documents)
        merge = _Merge(
            np.frombuffer(map_bytes(self._folder / _SPOOL), np.uint8),
            pieces[np.argsort(terms, kind="stable")],
            starts_of(np.bincount(terms, minlength=term_count)),
            form_bits(words)[run_keys],
            term_blocks,
            np.empty(term_blocks[-1], np.int64),
            np.empty(term_blocks[-1], np.int32),
            np.zeros(term_count, np.int32),
        )
        uses = np.bincount(run_keys, np.concatenate([run.key_uses for run in runs]), len(words.keys))
        with ThreadPoolExecutor(jobs) as threads, (self._folder / POSTINGS).open("wb") as postings:
            lexicon = threads.submit(write_lexicon, self._folder, words, uses)
            cuts = _slice_terms(merge)
            postings.writelines(threads.map(_merge_slice, itertools.repeat(merge), cuts[:-1], cuts[1:]))
            postings.write(bytes(PADDING))
            lexicon.result()
        write_terms(self._folder, documents, merge.term_text_documents, merge.block_sizes, merge.block_lasts)
        write_shapes(
            self._folder,
            lengths=np.concatenate([run.lengths for run in runs]),
            extents=np.concatenate([run.extents for run in runs]),
            passages=np.concatenate([run.passages for run in runs]),
            passage_counts=np.concatenate([run.passage_counts for run in runs]),
        )
        del merge  # Windows will not delete a mapped file
        (self._folder / _SPOOL).unlink()

    def _pieces(self) -> Array:
        pieces = np.empty(sum(len(run.term_keys) for run in self._runs), _PIECE)
        filled = offset = key = document = 0
        for run in self._runs:
            own = pieces[filled : filled + len(run.term_keys)]
            own["start"], own["end"] = offset + run.term_offsets[:-1], offset + run.term_offsets[1:]
            own["first_key"], own["first_document"] = key + run.term_keys, document
            filled += len(own)
            offset += run.term_offsets[-1]
            key += len(run.key_uses)
            document += len(run.lengths)
        return pieces


def _slice_terms(merge: _Merge) -> list[int]:
    bytes_before = starts_of(merge.pieces["end"] - merge.pieces["start"])[merge.term_pieces]
    cuts = np.searchsorted(bytes_before, np.arange(0, bytes_before[-1], _SLICE_BYTES))
    return sorted({*cuts.tolist(), len(merge.term_pieces) - 1})


def _merge_slice(merge: _Merge, first_term: int, end_term: int) -> memoryview:
    pieces = merge.pieces[merge.term_pieces[first_term] : merge.term_pieces[end_term]]
    block_count = int(merge.term_blocks[end_term] - merge.term_blocks[first_term])
    run_bytes = int((pieces["end"] - pieces["start"]).sum())  # a posting takes at least 5 of these
    size = run_bytes + run_bytes // 5 * _MOST_ROW_BYTES + block_count * HEADER_BYTES + PADDING
    data, table = np.empty(size, np.uint8), np.empty((COLUMN_COUNT + 1, BLOCK_SIZE), np.int64)
    return data[: _merge_terms(merge, first_term, end_term, table, data)].data


@kernel
def _merge_terms(merge: _Merge, first_term: int, end_term: int, table: Array, data: Array) -> int:
    size = 0
    for term in range(first_term, end_term):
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
