"""Finds the site's words that are a typing slip or two from a given one."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from minisearch.index.lexicon import Lexicon, letter_sets
from minisearch.kernel import Array, helper, kernel

_SHORTEST_CORRECTED = 4
_SHORTEST_WITH_TWO_SLIPS = 8


def correct(lexicon: Lexicon, word: str) -> str | None:
    """The closest word that a page shows, and the most used of those. Codes and numbers have none."""
    if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
        return None
    for most_edits in (1, 2) if len(word) >= _SHORTEST_WITH_TWO_SLIPS else (1,):
        near = near_words(lexicon, word, most_edits)
        if ranked := [(-uses, other) for other, edits, uses in near if uses and _is_slip(word, other, edits)]:
            return min(ranked)[1]
    return None


def _is_slip(typed: str, word: str, edits: int) -> bool:
    if word in typed:
        return typed in (word + word[-1], word[0] + word)  # anything else would be cutting the word down
    # A wrong first letter and more besides is usually another word.
    return typed[0] == word[0] or (edits == 1 and len(typed) > _SHORTEST_CORRECTED)


def near_words(lexicon: Lexicon, word: str, most_edits: int) -> list[tuple[str, int, int]]:
    """Each with its distance and its uses. Swapping two neighbouring letters is one edit."""
    starts = lexicon.spelling_length_starts
    lengths = (max(len(word) - most_edits, 0), len(word) + most_edits + 1)
    first, end = (int(starts[min(length, len(starts) - 1)]) for length in lengths)
    likely = np.empty(end - first, np.int32)
    letters, keys = lexicon.spelling_letters[first:end], lexicon.spelling_keys[first:end]
    count = _sift(letters, keys, int(letter_sets([word])[0]), most_edits, likely)
    numbers = likely[:count].tolist()
    near = process.extract(
        word, lexicon.words(numbers), scorer=OSA.distance, score_cutoff=most_edits, limit=None
    )
    return [(other, edits, lexicon.uses(numbers[place])) for other, edits, place in near]


@kernel
def _sift(letter_sets: Array, keys: Array, letters: int, most_edits: int, likely: Array) -> int:
    count = 0
    for number, others in enumerate(letter_sets):
        likely[count] = keys[number]
        count += _has_few_bits(others & ~letters, most_edits) & _has_few_bits(letters & ~others, most_edits)
    return count


@helper
def _has_few_bits(bits: int, most: int) -> bool:
    """For `most` up to 2."""
    bits &= bits - (most > 0)
    bits &= bits - (most > 1)
    return bits == 0
