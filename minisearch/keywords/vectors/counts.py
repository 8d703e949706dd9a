"""From texts to a matrix of term counts. The terms are the index's, but Chinese is cut into words."""

import array
import itertools
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from minisearch.errors import UsageError
from minisearch.index.word_table import UNSTEMMED
from minisearch.kernel import Array
from minisearch.keywords.vectors.tally import tally_words
from minisearch.settings import read_text
from minisearch.text.analyser import fold_text
from minisearch.text.chinese import HAN, Segmenter
from minisearch.text.stemming import ENGLISH, stem, stemmer_number

Matrix = Any  # a scipy CSR matrix with a row for each text
Dictionary = str | os.PathLike[str] | Collection[str]  # the path of a jieba user dictionary, or its lines

_BATCH_CHARACTERS = 8 << 20
_DROPPED = ""  # in place of the term of a word that is not counted


class Counts(NamedTuple):
    matrix: Matrix
    terms: list[str]  # for each column
    spellings: list[str]  # for each column, the commonest word with that stem

    def including(self, terms: Iterable[str]) -> "Counts":
        """With an empty column at the end for each of `terms` that no text has."""
        known = set(self.terms)
        added = [term for term in dict.fromkeys(terms) if term not in known]
        matrix = self.matrix.copy()
        matrix.resize(matrix.shape[0], len(known) + len(added))
        return Counts(matrix, self.terms + added, self.spellings + added)


class TermCounter:
    """`stop_words` are dropped before stemming. `dictionary` is the text of a jieba user dictionary."""

    def __init__(
        self,
        language: str = ENGLISH,
        stems: bool = True,
        stop_words: Iterable[str] = (),
        dictionary: str = "",
    ) -> None:
        self._stemmer = stemmer_number(language.lower()) if stems else UNSTEMMED
        self._stop_words = frozenset(map(fold_text, stop_words))
        self._segmenter = Segmenter(dictionary)

    def count(self, texts: Iterable[str]) -> Counts:
        """The terms are in alphabetical order."""
        batches = [_merged(*self._by_word(batch)) for batch in _batches(texts)]
        if len(batches) == 1:
            return batches[0]
        return _joined(sparse.block_diag([batch.matrix for batch in batches], "csr"), batches)

    def count_known(self, texts: Iterable[str], columns: dict[str, int]) -> Matrix:
        """Only these terms, in their columns. That spares sorting the terms and choosing their spellings."""
        batches = [
            move_columns(matrix, columns_of(terms, columns), len(columns))
            for matrix, terms, _ in map(self._by_word, _batches(texts))
        ]
        return batches[0] if len(batches) == 1 else sparse.vstack(batches, "csr")

    def term_of(self, word: str) -> str:
        """The term under which a word, as a person would type it, is counted."""
        folded = fold_text(word).strip()
        return stem(folded, self._stemmer) if self._stemmer != UNSTEMMED and folded.isalnum() else folded

    def _by_word(self, texts: list[str]) -> Counts:
        """With a column for each word, so that several may have the same term."""
        words, stemmers, *cells = tally_words(texts, self._stemmer)
        terms = [
            word if stemmer == UNSTEMMED else stem(word, stemmer)
            for word, stemmer in zip(words, stemmers.tolist(), strict=True)
        ]
        matrix = sparse.csr_matrix(tuple(cells), (len(texts), len(words)))
        if HAN.search("".join(itertools.filterfalse(str.isascii, words))):
            # The index's characters and pairs give way to words.
            chinese_matrix, chinese = self._count_chinese(texts)
            terms = [_DROPPED if HAN.search(term) else term for term in terms] + chinese
            matrix, words = sparse.hstack([matrix, chinese_matrix], "csr"), words + chinese
        if self._stop_words:
            pairs = zip(terms, words, strict=True)
            terms = [_DROPPED if word in self._stop_words else term for term, word in pairs]
        return Counts(matrix, terms, words)

    def _count_chinese(self, texts: list[str]) -> tuple[Matrix, list[str]]:
        numbers: dict[str, int] = {}
        occurrences, starts = array.array("i"), [0]
        for text in texts:
            pieces = " ".join(filter(HAN.search, fold_text(text).split()))
            words = filter(HAN.search, self._segmenter.words(pieces))
            occurrences.extend(numbers.setdefault(word, len(numbers)) for word in words)
            starts.append(len(occurrences))
        cells = np.ones(len(occurrences), np.int32), np.asarray(occurrences), starts
        return sparse.csr_matrix(cells, (len(texts), len(numbers))), list(numbers)


def _joined(matrix: Matrix, parts: list[Counts]) -> Counts:
    """`matrix` has the columns of each part in turn."""
    terms = [term for part in parts for term in part.terms]
    return _merged(matrix, terms, [word for part in parts for word in part.spellings])


def _merged(matrix: Matrix, terms: list[str], spellings: list[str]) -> Counts:
    """Add up the columns that have the same term."""
    distinct = sorted(set(terms) - {_DROPPED})
    columns = dict(zip(distinct, range(len(distinct)), strict=True))
    columns[_DROPPED] = -1
    targets = np.fromiter(map(columns.__getitem__, terms), np.int32, len(terms))
    totals = np.bincount(matrix.indices, matrix.data, len(terms)).astype(np.int64)
    commonest = np.zeros(len(distinct) + 1, np.int64)  # the last place takes those that are dropped
    np.maximum.at(commonest, targets, totals * len(terms) + np.arange(len(terms)))
    merged = move_columns(matrix, targets, len(distinct))
    return Counts(merged, distinct, [spellings[column] for column in (commonest[:-1] % len(terms)).tolist()])


def dictionary_text(dictionary: Dictionary | None) -> str:
    if isinstance(dictionary, str | os.PathLike):
        return read_text(Path(dictionary)) if dictionary else ""
    return "\n".join(dictionary or ())


def columns_of(terms: list[str], columns: dict[str, int]) -> Array:
    """-1 for a term that has none."""
    return np.fromiter(map(columns.get, terms, itertools.repeat(-1)), np.int32, len(terms))


def move_columns(matrix: Matrix, targets: Array, width: int) -> Matrix:
    """Add each column to its target in a new matrix. A target of -1 drops the column."""
    values, columns, row_starts = matrix.data, targets.astype(np.int32)[matrix.indices], matrix.indptr
    if targets.min(initial=0) < 0:
        kept = np.flatnonzero(columns >= 0)
        values, columns, row_starts = values[kept], columns[kept], np.searchsorted(kept, row_starts)
    # Transposing sorts the cells in linear time.
    moved = sparse.csr_matrix((values, columns, row_starts), (matrix.shape[0], width)).tocsc()
    moved.sum_duplicates()
    moved.eliminate_zeros()
    return moved.tocsr()


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    if isinstance(texts, str | bytes):
        raise UsageError("Expected a list of texts, not one text. Put it in a list.")
    batch: list[str] = []
    size = 0
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise UsageError(f"Text {number} is {type(text).__name__}, not a string.")
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text) + 8
    yield batch
