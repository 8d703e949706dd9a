"""The index's words and terms, in one trie.

A word that is stemmed has the key `word WORD_MARK stemmer`, and its term the key `stem STEM_MARK stemmer`,
so one language's stems never match another's. Any other token is its own key and its own term.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.arrays import map_array, map_bytes, save_arrays
from minisearch.index.blocks import FORM_BITS
from minisearch.index.occurrences import UNSTEMMED
from minisearch.index.survey import number_all, numbering
from minisearch.kernel import Array
from minisearch.text.stemming import LANGUAGES, stem
from minisearch.text.tokens import PART

WORD_MARK, STEM_MARK = "\x1f", "\x1e"
_FIRST_STEMMER = ord("A")
_WORD_ENDINGS = [WORD_MARK + chr(_FIRST_STEMMER + stemmer) for stemmer in range(len(LANGUAGES))]
_STEM_ENDINGS = [STEM_MARK + ending[1] for ending in _WORD_ENDINGS]
_TRIE = "lexicon.marisa"

ANY_FORM = (1 << FORM_BITS) - 1

# By stemmer: a term, and the bits of its forms that count as the exact word.
Entries = dict[int, tuple[int, int]]


class Forms(NamedTuple):
    keys: list[str]
    terms: Array  # for each word
    forms: Array  # its place among the words of that term
    term_keys: list[str]


def group_forms(words: Sequence[str], stemmers: Sequence[int]) -> Forms:
    """Number the stems of these distinct words."""
    pairs = zip(words, stemmers, strict=True)
    return group_keys([word if by == UNSTEMMED else word + _WORD_ENDINGS[by] for word, by in pairs])


def group_keys(keys: list[str]) -> Forms:
    numbers = numbering()
    terms = number_all(numbers, [_stem_key(key) if WORD_MARK in key else key for key in keys])
    order = np.argsort(terms, kind="stable")
    forms = np.empty(len(terms), np.int64)
    forms[order] = np.arange(len(terms)) - starts_of(np.bincount(terms))[terms[order]]
    return Forms(keys, terms, forms, list(numbers))


def _stem_key(word_key: str) -> str:
    stemmer = ord(word_key[-1]) - _FIRST_STEMMER
    return stem(word_key[:-2], stemmer) + _STEM_ENDINGS[stemmer]


def form_bits(words: Forms) -> Array:
    """The rare stem with more spellings than there are bits lets its last ones share a bit."""
    return (1 << np.minimum(words.forms, FORM_BITS - 1)).astype(np.uint8)


def letter_sets(words: Sequence[str]) -> Array:
    """For each word, a bit for each of its letters. An edit adds at most one, and removes at most one."""
    codes = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    starts = starts_of(list(map(len, words)))[:-1]
    sets: Array = np.bitwise_or.reduceat(np.uint32(1) << (codes & 31), starts) if words else codes
    return sets


def write_lexicon(folder: Path, words: Forms, uses: Array) -> None:
    stems = [key for key in words.term_keys if STEM_MARK in key]
    keys = words.keys + stems
    trie = marisa_trie.Trie(keys)
    (folder / _TRIE).write_bytes(trie.tobytes())
    places = np.fromiter(map(trie.key_id, keys), np.int32, len(keys))
    word_places, stem_places = places[: len(words.keys)], places[len(words.keys) :]
    terms, forms = np.empty(len(keys), np.int32), np.full(len(keys), ANY_FORM, np.uint8)
    key_uses = np.zeros(len(keys), np.int32)
    terms[word_places], forms[word_places], key_uses[word_places] = words.terms, form_bits(words), uses
    terms[stem_places] = [term for term, key in enumerate(words.term_keys) if STEM_MARK in key]
    spellable = sorted(
        (number for number, key in enumerate(words.keys) if WORD_MARK in key and key[:-2].isalpha()),
        key=lambda number: len(words.keys[number]),
    )
    spellings = [words.keys[number][:-2] for number in spellable]
    save_arrays(
        folder,
        key_terms=terms,
        key_forms=forms,
        key_uses=key_uses,
        spelling_keys=word_places[spellable],
        spelling_letters=letter_sets(spellings),
        spelling_length_starts=starts_of(np.bincount(np.fromiter(map(len, spellings), np.int64))),
    )


class Lexicon:
    def __init__(self, folder: Path, stemmers: Sequence[int]) -> None:
        self._stemmers = stemmers
        self._mapped = map_bytes(folder / _TRIE)  # the trie points into this
        self._trie = marisa_trie.Trie().map(self._mapped)
        self._terms = map_array(folder, "key_terms").data
        self._forms = map_array(folder, "key_forms").data
        self._uses = map_array(folder, "key_uses").data
        self.spelling_keys = map_array(folder, "spelling_keys")
        self.spelling_letters = map_array(folder, "spelling_letters")
        self.spelling_length_starts = map_array(folder, "spelling_length_starts")

    def find_word(self, word: str) -> Entries:
        """The word's term in each of the index's languages that has it."""
        entries = {}
        for stemmer in self._stemmers:
            key = self._trie.get(word + _WORD_ENDINGS[stemmer])
            if key is None:
                key = self._trie.get(stem(word, stemmer) + _STEM_ENDINGS[stemmer])
            if key is not None:
                entries[stemmer] = self._terms[key], self._forms[key]
        return entries

    def find_unstemmed(self, token: str) -> Entries:
        key = self._trie.get(token)
        return {} if key is None else {UNSTEMMED: (self._terms[key], ANY_FORM)}

    def find(self, token: str, role: int) -> Entries:
        return self.find_word(token) if role <= PART else self.find_unstemmed(token)

    def word(self, key: int) -> tuple[str, int]:
        """A key's word, and how often it is used."""
        return self._trie.restore_key(key).partition(WORD_MARK)[0], self._uses[key]

    def words_from(self, prefix: str) -> Iterator[tuple[str, int, int]]:
        """Each word or name that starts with `prefix`, with its term and how often it is used."""
        for text, key in self._trie.iteritems(prefix):
            if STEM_MARK not in text:
                yield text.partition(WORD_MARK)[0], self._terms[key], self._uses[key]
