"""Runs of adjacent words, grouped by what they say."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array
from minisearch.keywords.extraction.wording import Wording

MAX_WORDS = 5
_SPELLINGS_COMPARED = 25

Keywords = list[tuple[str, float]]


class Phrases(NamedTuple):
    # For each occurrence:
    starts: Array  # its first word
    lengths: Array
    numbers: Array  # which phrase it is
    # For each phrase:
    firsts: Array  # its first occurrence
    counts: Array
    # All occurrences phrase by phrase, and where each phrase's begin:
    grouped: Array
    group_starts: Array

    def occurrences(self, phrase: int) -> Array:
        return self.grouped[self.group_starts[phrase] : self.group_starts[phrase + 1]]

    def total(self, values: Array) -> Array:
        """For each phrase, the sum of a value of its occurrences."""
        return np.bincount(self.numbers, values, len(self.counts))

    def sum_of_words(self, values: Array) -> Array:
        """For each phrase, the sum of a value of the words of its first occurrence."""
        sums, starts = np.append(0, np.cumsum(values)), self.starts[self.firsts]
        totals: Array = sums[starts + self.lengths[self.firsts]] - sums[starts]
        return totals

    def best_first(self, scores: Array) -> Array:
        """Of equal scores, the earlier in the text wins."""
        return np.lexsort((self.starts[self.firsts], -scores.round(9)))


def group_phrases(terms: Array, starts: Array, lengths: Array) -> Phrases:
    """Occurrences are of one phrase if they have the same terms, going by a 64-bit hash."""
    # A row for each length, and in it the hash of the phrase that starts at each word.
    hashes = np.zeros((MAX_WORDS + 1, len(terms)), np.uint64)
    for place in range(lengths.max(initial=0)):
        count = len(terms) - place
        hashes[place + 1, :count] = extend_hashes(hashes[place, :count], terms[place:])
    return _group(hashes[lengths, starts], starts, lengths)


def _group(keys: Array, starts: Array, lengths: Array) -> Phrases:
    grouped = keys.argsort(kind="stable")
    keys, opens = keys[grouped], np.ones(len(keys) + 1, bool)
    opens[1:-1] = keys[1:] != keys[:-1]
    bounds, numbers = opens.nonzero()[0], np.empty_like(grouped)
    numbers[grouped] = opens[:-1].cumsum() - 1
    return Phrases(starts, lengths, numbers, grouped[bounds[:-1]], bounds[1:] - bounds[:-1], grouped, bounds)


def extend_hashes(hashes: Array, values: Array) -> Array:
    extended: Array = (hashes + values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return extended


def merge_neighbours(wording: Wording, chosen: Array) -> tuple[Array, Array]:
    """The starts and lengths of the runs of chosen words. A long run is cut into phrases."""
    places = np.flatnonzero(chosen)
    opens = ~(wording.joined[places] & chosen[places - 1])
    order = np.arange(len(places))
    opens |= (order - np.maximum.accumulate(order * opens)) % MAX_WORDS == 0
    return places[opens], np.diff(np.flatnonzero(opens), append=len(places))


def spell_out(wording: Wording, phrases: Phrases, scores: Array, chosen: Iterable[int]) -> Keywords:
    """Each phrase as the text most often spells it."""
    keywords = []
    for phrase in chosen:
        sample = phrases.occurrences(phrase)[:_SPELLINGS_COMPARED]
        spellings = list(
            map(wording.spelling, phrases.starts[sample].tolist(), phrases.lengths[sample].tolist())
        )
        keywords.append((max(spellings, key=spellings.count), float(scores[phrase])))
    return keywords


def best_phrases(wording: Wording, phrases: Phrases, scores: Array, k: int) -> Keywords:
    return spell_out(wording, phrases, scores, phrases.best_first(scores)[:k])


def single_words(wording: Wording, chosen: Array) -> Phrases:
    places = np.flatnonzero(chosen)
    return _group(wording.terms[places], places, np.ones_like(places))
