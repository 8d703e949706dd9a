"""The third stage of a build: invert a batch of documents into a run of postings.

A run lists each term's postings in turn. A posting is five varints (the gap from the last document, its
count in the text, its other counts a byte each, its forms, and the size of its positions), then its
positions as they will stand in the index.

Terms are dealt into buckets by their hash, and a run has them in the order of the buckets. So the merge can
take a few buckets from every run at a time, and never holds more than that.
"""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.bits import write_varint
from minisearch.index.blocks import MAX_FIELD_COUNT
from minisearch.index.lexicon import Forms, group_forms
from minisearch.index.occurrences import (
    DOCUMENT_SHIFT,
    FIELD_SHIFT,
    FORM_SHIFT,
    HAS_POSITION,
    IN_TEXT,
    IS_PART,
    POSITION_SHIFT,
    find_occurrences,
)
from minisearch.index.store import Store
from minisearch.kernel import Array, helper, kernel
from minisearch.page import BLOCK_END

BUCKET_COUNT = 1024
PIECE = np.dtype([("size", "u4"), ("key_count", "u4"), ("documents", "i4")])  # one term's share of a run

_MOST_FORMS = 1 << POSITION_SHIFT - FORM_SHIFT
_MOST_BYTES_PER_OCCURRENCE = 32


class Batch(NamedTuple):
    """Consecutive documents. Offsets count from the start of `text_span`."""

    folder: Path
    text_span: tuple[int, int]
    block_kinds: Array  # of every block in that span
    document_spans: Array
    openings: list[bytes]  # the lines that go before and after each document's text
    closings: list[bytes]
    stemmers: Array
    text: bytes | None = None  # carried along only to a worker on another machine

    def stored_text(self) -> bytes:
        return Store(self.folder).text(*self.text_span) if self.text is None else self.text


class Run(NamedTuple):
    # Four streams, each in the order of the terms: a PIECE for each, a line for each of its keys, each key's
    # uses as an int32, and the postings.
    streams: tuple[bytes, bytes, bytes, bytes]
    bucket_offsets: Array  # for each stream, where each bucket starts and the last one ends
    lengths: Array
    extents: Array
    passages: Array
    passage_counts: Array


def invert_batch(batch: Batch) -> Run:
    stored = np.frombuffer(batch.stored_text(), np.uint8).copy()
    if len(stored):
        stored[np.append(0, np.flatnonzero(stored[:-1] == BLOCK_END) + 1)] = batch.block_kinds
    texts = (stored.data[start:end] for start, end in batch.document_spans.tolist())
    documents = list(map(b"".join, zip(batch.openings, texts, batch.closings, strict=True)))
    return invert(documents, batch.stemmers)


def invert(documents: list[bytes], stemmers: Array) -> Run:
    text = np.frombuffer(b"".join(documents), np.uint8)
    found = find_occurrences(text, starts_of(list(map(len, documents))), stemmers)
    words = group_forms(found.words, found.stemmers.tolist())
    term_count = len(words.term_keys)
    terms, buckets = number_by_bucket(words)
    forms = np.minimum(words.forms, _MOST_FORMS - 1)
    ordered = np.empty_like(found.occurrences)
    term_ends = np.zeros(term_count + 1, np.int64)
    _sort_by_term(found.word_numbers, found.occurrences, terms, forms, term_ends, ordered)
    data = np.empty(_MOST_BYTES_PER_OCCURRENCE * len(ordered), np.uint8)
    offsets, term_documents = np.zeros(term_count + 1, np.int64), np.zeros(term_count, np.int32)
    _write_run(ordered, term_ends, data, offsets, term_documents)
    order = np.argsort(terms, kind="stable")
    pieces = np.empty(term_count, PIECE)
    pieces["size"], pieces["key_count"] = np.diff(offsets), np.bincount(terms, minlength=term_count)
    pieces["documents"] = term_documents
    keys, uses = "\n".join([*map(words.keys.__getitem__, order.tolist()), ""]).encode(), found.uses[order]
    key_offsets = np.append(0, np.flatnonzero(np.frombuffer(keys, np.uint8) == BLOCK_END) + 1)
    first_terms = starts_of(np.bincount(buckets, minlength=BUCKET_COUNT))
    first_keys = starts_of(pieces["key_count"])[first_terms]
    return Run(
        (pieces.tobytes(), keys, uses.tobytes(), data[: offsets[-1]].tobytes()),
        np.array(
            [
                first_terms * PIECE.itemsize,
                key_offsets[first_keys],
                first_keys * uses.itemsize,
                offsets[first_terms],
            ]
        ),
        found.lengths,
        found.extents,
        found.passages,
        found.passage_counts,
    )


def number_by_bucket(words: Forms) -> tuple[Array, Array]:
    """Each key's term, numbered by bucket and within that as before. Also each old term's bucket."""
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, words.term_keys)), np.uint32, len(words.term_keys))
    buckets = (hashes % BUCKET_COUNT).astype(np.uint16)
    numbers = np.empty(len(buckets), np.int32)
    numbers[np.argsort(buckets, kind="stable")] = np.arange(len(buckets))
    return numbers[words.terms], buckets


@kernel
def _sort_by_term(
    words: Array, occurrences: Array, terms: Array, forms: Array, term_ends: Array, ordered: Array
) -> None:
    """A counting sort, which keeps each term's occurrences in order of document and position."""
    for word in words:
        term_ends[terms[word] + 1] += 1
    for term in range(1, len(term_ends)):
        term_ends[term] += term_ends[term - 1]
    for number, word in enumerate(words):
        term = terms[word]
        ordered[term_ends[term]] = occurrences[number] | forms[word] << FORM_SHIFT
        term_ends[term] += 1


@kernel
def _write_run(ordered: Array, term_ends: Array, data: Array, offsets: Array, term_documents: Array) -> None:
    first = size = 0
    for term in range(len(term_documents)):
        previous = 0
        while first < term_ends[term]:
            document = ordered[first] >> DOCUMENT_SHIFT
            end = first + 1
            while end < term_ends[term] and ordered[end] >> DOCUMENT_SHIFT == document:
                end += 1
            size = _write_posting(ordered[first:end], data, write_varint(data, size, document - previous))
            term_documents[term] += 1
            first, previous = end, document
        offsets[term + 1] = size


@helper
def _position(occurrence: int) -> int:
    return (occurrence & (1 << DOCUMENT_SHIFT) - 1) >> POSITION_SHIFT


@helper
def _write_posting(occurrences: Array, data: Array, size: int) -> int:
    count = field_counts = forms = position_bytes = previous = 0
    for occurrence in occurrences:
        count += occurrence & IN_TEXT != 0
        field = occurrence >> FIELD_SHIFT & 7
        if field and field_counts >> 8 * (field - 1) & 0xFF < MAX_FIELD_COUNT:
            field_counts += 1 << 8 * (field - 1)
        if not occurrence & IS_PART:
            forms |= 1 << (occurrence >> FORM_SHIFT & _MOST_FORMS - 1)
        if occurrence & HAS_POSITION:
            gap, previous = _position(occurrence) - previous, _position(occurrence)
            position_bytes += 1 + (gap >= 1 << 7) + (gap >= 1 << 14) + (gap >= 1 << 21) + (gap >= 1 << 28)
    for value in (count, field_counts, forms, position_bytes):
        size = write_varint(data, size, value)
    previous = 0
    for occurrence in occurrences:
        if occurrence & HAS_POSITION:
            size = write_varint(data, size, _position(occurrence) - previous)
            previous = _position(occurrence)
    return size
