"""The index's vocabulary: keys that lead to terms, and a trie of words for completing and correcting."""

import codecs
import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.arrays import Packed, map_array, map_bytes, pack_arrays, save_arrays
from minisearch.index.blocks import ANY_FORM, FORM_BITS
from minisearch.index.numbering import number_all, numbering
from minisearch.index.word_table import UNSTEMMED
from minisearch.kernel import Array
from minisearch.text.keys import (
    FIRST_STEMMER,
    NO_KEY,
    STEM_MARK,
    WORD_MARK,
    as_codes,
    find_key,
    find_terms,
    key_table,
)
from minisearch.text.stemming import LANGUAGES, stem

_WORD_MARK, _STEM_MARK = chr(WORD_MARK), chr(STEM_MARK)
_WORD_ENDINGS = [_WORD_MARK + chr(FIRST_STEMMER + stemmer) for stemmer in range(len(LANGUAGES))]
_STEM_ENDINGS = [_STEM_MARK + ending[1] for ending in _WORD_ENDINGS]
_TRIE = "words.marisa"


class Forms(NamedTuple):
    keys: list[str]
    terms: Array  # for each word
    forms: Array  # its place among the words of that term
    term_keys: list[str]


def group_forms(words: Sequence[str], stemmers: Sequence[int]) -> Forms:
    """Number the stems of these distinct words."""
    return group_keys(_word_keys(words, stemmers))


def _word_keys(words: Sequence[str], stemmers: Sequence[int]) -> list[str]:
    pairs = zip(words, stemmers, strict=True)
    return [word if by == UNSTEMMED else word + _WORD_ENDINGS[by] for word, by in pairs]


def group_keys(keys: list[str]) -> Forms:
    numbers = numbering()
    terms = number_all(numbers, [_stem_key(key) if _WORD_MARK in key else key for key in keys])
    order = np.argsort(terms, kind="stable")
    forms = np.empty(len(terms), np.int64)
    forms[order] = np.arange(len(terms)) - starts_of(np.bincount(terms))[terms[order]]
    return Forms(keys, terms, forms, list(numbers))


def _stem_key(word_key: str) -> str:
    stemmer = ord(word_key[-1]) - FIRST_STEMMER
    return stem(word_key[:-2], stemmer) + _STEM_ENDINGS[stemmer]


def stem_lines(word_keys: memoryview) -> bytes:
    """For lines of UTF-32, each a word's key, the lines of their stems' keys."""
    # Looking this codec up by name would take longer than stemming.
    lines = codecs.utf_32_le_decode(word_keys, "replace", True)[0][:-1].split("\n")
    return codecs.utf_32_le_encode("\n".join(map(_stem_key, lines)) + "\n", "replace")[0]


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
    _write_keys(folder, words)
    listed: defaultdict[str, int] = defaultdict(int)
    for key, count in zip(words.keys, uses.tolist(), strict=True):
        if _WORD_MARK in key:
            listed[key[:-2]] += count
        elif len(key) > 2 and key[0] != "=":  # a joined name; not a character, a pair or a line
            listed[key] = count
    _write_words(folder, listed)


def _write_keys(folder: Path, words: Forms) -> None:
    stemmed = np.flatnonzero([_STEM_MARK in key for key in words.term_keys]).astype(np.int32)
    keys = words.keys + [words.term_keys[term] for term in stemmed.tolist()]
    forms = np.append(form_bits(words), np.full(len(stemmed), ANY_FORM, np.uint8))
    save_arrays(folder, keys=key_table(keys, np.append(words.terms, stemmed), forms))


def _write_words(folder: Path, uses: dict[str, int]) -> None:
    trie = marisa_trie.Trie(uses)
    (folder / _TRIE).write_bytes(trie.tobytes())
    words = list(map(trie.restore_key, range(len(trie))))
    spellable = np.flatnonzero(list(map(str.isalpha, words))).astype(np.int32)
    lengths = np.fromiter(map(len, words), np.int64)[spellable]
    spellable = spellable[np.argsort(lengths, kind="stable")]
    pack_arrays(folder, word_uses=np.fromiter(map(uses.__getitem__, words), np.int32))
    save_arrays(
        folder,
        spelling_keys=spellable,
        spelling_letters=letter_sets(words)[spellable],
        spelling_length_starts=starts_of(np.bincount(lengths)),
    )


class Lexicon:
    def __init__(self, folder: Path, stemmers: Sequence[int]) -> None:
        self._stemmers, self.stemmers = stemmers, np.array(stemmers)
        self.keys = map_array(folder, "keys")
        self._terms = self.keys["term"]
        self._mapped = map_bytes(folder / _TRIE)  # the trie points into this
        self._trie = marisa_trie.Trie().map(self._mapped)
        self._packed_uses = Packed(folder, "word_uses")
        self.spelling_keys = map_array(folder, "spelling_keys")
        self.spelling_letters = map_array(folder, "spelling_letters")
        self.spelling_length_starts = map_array(folder, "spelling_length_starts")

    def has(self, token: str) -> bool:
        """For a token that is not stemmed."""
        return self._find(token) != NO_KEY

    def keys_of(self, word: str) -> list[int]:
        """For a word or a joined name, as spelt."""
        keys = map(self._find, (word, *(word + _WORD_ENDINGS[stemmer] for stemmer in self._stemmers)))
        return [key for key in keys if key != NO_KEY]

    def term(self, key: int) -> int:
        return int(self._terms[key])

    def terms_of(self, words: Sequence[str], stemmers: Sequence[int]) -> Array:
        """For words as spelt; NO_KEY for one that no page has."""
        terms = np.empty(len(words), np.int64)
        find_terms(self.keys, as_codes("\n".join([*_word_keys(words, stemmers), ""])), terms)
        return terms

    def words(self, numbers: Sequence[int]) -> list[str]:
        """By their numbers in the trie."""
        return list(map(self._trie.restore_key, numbers))

    def uses(self, number: int) -> int:
        return self._uses[number]

    def most_used(self, count: int) -> list[tuple[str, int]]:
        """Up to `count` words with their uses, in no order. Each is used more than any that is left out."""
        uses = np.asarray(self._uses)
        left_out = np.partition(uses, -count - 1)[-count - 1] if count < len(uses) else 0
        numbers = np.flatnonzero(uses > left_out)
        return list(zip(self.words(numbers.tolist()), uses[numbers].tolist(), strict=True))

    def words_from(self, prefix: str) -> Iterator[tuple[str, int]]:
        """Each word or joined name that starts with `prefix`, and how often it is used."""
        return ((word, self._uses[number]) for word, number in self._trie.iteritems(prefix))

    @functools.cached_property
    def _uses(self) -> memoryview:
        return self._packed_uses.unpack(np.int32).data

    def _find(self, key: str) -> int:
        return find_key(self.keys, as_codes(key))
