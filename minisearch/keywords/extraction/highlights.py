"""Highlights (Cohen, 1995): the words around character n-grams that are commoner here than elsewhere."""

import functools
import weakref
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array
from minisearch.keywords.extraction.background import Background
from minisearch.keywords.extraction.phrases import (
    Keywords,
    best_phrases,
    extend_hashes,
    group_phrases,
    merge_neighbours,
)
from minisearch.keywords.extraction.wording import Wording
from minisearch.text.chinese import HAN
from minisearch.text.keys import as_codes
from minisearch.text.tokens import SPACE

_BREAK, _SPACE, _LETTER, _HAN = range(4)


class _Table(NamedTuple):
    hashes: Array  # of n-grams, sorted
    counts: Array
    total: float


_tables = weakref.WeakKeyDictionary[Background, dict[int, _Table]]()


def highlights(wording: Wording, k: int, background: Background, ngram: int, threshold: float) -> Keywords:
    """Takes words with a character that scores `threshold` standard deviations above the mean."""
    codes = as_codes(f" {wording.folded} ")
    kinds = _kinds(codes)
    scores = np.zeros(len(codes))
    _score_letters(scores, codes, kinds, ngram, background)
    _score_chinese(scores, codes, kinds, background)
    if not scores.any():
        return []
    scored = scores[kinds >= _LETTER]
    # In a few words nothing can stand out that far, and the best is still wanted.
    limit = min(scored.mean() + threshold * scored.std(), scored.max())
    # Summed with the leading space, so that the differences below are in the text's own positions.
    sums, peaks = np.cumsum(scores), np.cumsum((scores >= limit) & (scores > 0))
    chosen = (peaks[wording.ends] > peaks[wording.starts]) & ~wording.stopped
    firsts, lengths = merge_neighbours(wording, chosen)
    starts, ends = wording.starts[firsts], wording.ends[firsts + lengths - 1]
    phrases = group_phrases(wording.words, firsts, lengths)
    return best_phrases(wording, phrases, phrases.total((sums[ends] - sums[starts]) / (ends - starts)), k)


def likelihood_ratios(counts: Array, total: float, others: Array, others_total: float) -> Array:
    """C log(C/S) + B log(B/R) − (C+B) log((C+B)/(S+R)) where C/S ≥ B/R, and otherwise 0."""
    others_total = max(others_total, 1)
    ratios = (
        _log_likelihood(counts, total)
        + _log_likelihood(others, others_total)
        - _log_likelihood(counts + others, total + others_total)
    )
    return np.where(counts / total >= others / others_total, ratios, 0)


def _log_likelihood(counts: Array, total: float) -> Array:
    likelihoods: Array = counts * np.log(np.where(counts > 0, counts / total, 1))
    return likelihoods


def _score_letters(scores: Array, codes: Array, kinds: Array, n: int, background: Background) -> None:
    starts, hashes = _ngrams(codes, kinds, n)
    if not len(starts):
        return
    distinct, numbers, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    table = _table(background, n)
    places = np.searchsorted(table.hashes[:-1], distinct)
    others = np.where(table.hashes[places] == distinct, table.counts[places], 0)
    scores[starts + n // 2] = likelihood_ratios(counts, len(starts), others, table.total)[numbers]


def _score_chinese(scores: Array, codes: Array, kinds: Array, background: Background) -> None:
    """A pair has no middle, so its characters share its score."""
    starts = np.flatnonzero((kinds[:-1] == _HAN) & (kinds[1:] == _HAN))
    if not len(starts):
        return
    packed = codes[starts].astype(np.int64) << 16 | codes[starts + 1]
    distinct, numbers, counts = np.unique(packed, return_inverse=True, return_counts=True)
    pairs = [chr(pair >> 16) + chr(pair & 0xFFFF) for pair in distinct.tolist()]
    halves = likelihood_ratios(counts, len(starts), *background.pair_counts(pairs))[numbers] / 2
    scores[starts] += halves
    scores[starts + 1] += halves


def _ngrams(codes: Array, kinds: Array, n: int) -> tuple[Array, Array]:
    """The starts and hashes of those that are all letters, but for a word's edge at either end."""
    letters = np.cumsum(kinds == _LETTER, dtype=np.int32)
    starts = np.arange(max(len(codes) - n + 1, 0))
    starts = starts[letters[starts + n - 2] - letters[starts] == n - 2]
    starts = starts[(kinds[starts] != _BREAK) & (kinds[starts + n - 1] != _BREAK)]
    codes, hashes = np.where(kinds == _LETTER, codes, SPACE), np.zeros(len(starts), np.uint64)
    for place in range(n):
        hashes = extend_hashes(hashes, codes[starts + place])
    return starts, hashes


def _table(background: Background, n: int) -> _Table:
    tables = _tables.setdefault(background, {})
    if n not in tables:
        words, uses = background.word_counts()
        codes = as_codes(f" {' '.join(words)} ")
        starts, hashes = _ngrams(codes, _kinds(codes), n)
        distinct, numbers = np.unique(hashes, return_inverse=True)
        counts = np.bincount(numbers, uses[np.cumsum(codes == SPACE)[starts] - 1])
        # One more entry, for searches that run off the end.
        tables[n] = _Table(np.append(distinct, np.uint64(0)), np.append(counts, 0), counts.sum())
    return tables[n]


def _kinds(codes: Array) -> Array:
    kinds = np.zeros(codes.max() + 1, np.uint8)
    present = np.flatnonzero(np.bincount(codes))
    kinds[present] = list(map(_kind, present.tolist()))
    by_character: Array = kinds[codes]
    return by_character


@functools.cache
def _kind(code: int) -> int:
    character = chr(code)
    if HAN.match(character):
        return _HAN
    return _LETTER if character.isalpha() else _SPACE if character.isspace() else _BREAK
