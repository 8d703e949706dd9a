"""What a text is compared with: the pages of an index, or else English and Chinese at large."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from minisearch.index.lexicon import group_forms
from minisearch.kernel import Array
from minisearch.page import TEXT_FIELD
from minisearch.ranking.weighting import Weighting
from minisearch.text.chinese import HAN, listed_words
from minisearch.text.package_data import package_text

if TYPE_CHECKING:
    from minisearch.index.reader import Reader

# Word counts become document counts in an imagined collection, sized so that the rarest English words
# have about the idf that jieba gives to the rarest Chinese ones.
_DOCUMENTS, _DOCUMENT_WORDS = 160_000, 300


class Background(Protocol):
    @property
    def highest_idf(self) -> float: ...

    def idf(self, forms: Sequence[str]) -> Array: ...

    def word_counts(self) -> tuple[list[str], Array]:
        """The words of spaced scripts, and how often each is used."""

    def pair_counts(self, pairs: Sequence[str]) -> tuple[Array, float]:
        """How often these pairs of Chinese characters occur, and how many pairs there are in all."""


class Language:
    """SymSpell's English word counts, and jieba's idf table and word counts. Each loads on first use."""

    _weighting = Weighting.named("ntn")
    highest_idf = float(_weighting.rarities(np.ones(1), _DOCUMENTS)[0])

    def idf(self, forms: Sequence[str]) -> Array:
        return np.array(
            [
                (self._chinese if HAN.search(form) else self._english).get(form, self.highest_idf)
                for form in forms
            ]
        )

    def word_counts(self) -> tuple[list[str], Array]:
        fields = package_text("symspellpy", "frequency_dictionary_en_82_765.txt").split()
        return fields[::2], np.array(fields[1::2], np.float64)

    def pair_counts(self, pairs: Sequence[str]) -> tuple[Array, float]:
        inside, firsts, lasts, words = self._chinese_pairs
        # A pair also arises where one word ends and the next begins.
        counts = [inside[pair] + lasts[pair[0]] * firsts[pair[1]] / words for pair in pairs]
        return np.array(counts), self._pair_total

    @functools.cached_property
    def _pair_total(self) -> float:
        inside, _, _, words = self._chinese_pairs
        return inside.total() + words

    @functools.cached_property
    def _english(self) -> dict[str, float]:
        words, counts = self.word_counts()
        holders = -_DOCUMENTS * np.expm1(-_DOCUMENT_WORDS * counts / counts.sum())
        return dict(zip(words, self._weighting.rarities(holders, _DOCUMENTS).tolist(), strict=True))

    @functools.cached_property
    def _chinese(self) -> dict[str, float]:
        fields = package_text("jieba", "analyse/idf.txt").split()
        return dict(zip(fields[::2], map(float, fields[1::2]), strict=True))

    @functools.cached_property
    def _chinese_pairs(self) -> tuple[Counter[str], Counter[str], Counter[str], int]:
        inside, firsts, lasts = Counter[str](), Counter[str](), Counter[str]()
        words, counts, _ = listed_words()
        for word, count in zip(words, map(int, counts), strict=True):
            firsts[word[0]] += count
            lasts[word[-1]] += count
            for pair in _pairs(word):
                inside[pair] += count
        return inside, firsts, lasts, firsts.total()


class IndexedPages:
    """The idf is smoothed, so that a text's words count even if every page has them, or none."""

    _weighting = Weighting.named("nkn")

    def __init__(self, reader: "Reader") -> None:
        self.reader = reader
        self.highest_idf = float(self._weighting.rarities(np.zeros(1), reader.document_count)[0])

    def idf(self, forms: Sequence[str]) -> Array:
        holders = np.array(list(map(self._holders, forms)))
        for stemmer in self.reader.lexicon.stemmers.tolist():
            stems = group_forms(forms, [stemmer] * len(forms))
            holders = np.maximum(
                holders, np.array(list(map(self._term_holders, stems.term_keys)))[stems.terms]
            )
        return self._weighting.rarities(holders, self.reader.document_count)

    def word_counts(self) -> tuple[list[str], Array]:
        uses = {word: count for word, count in self.reader.lexicon.words_from("") if word.isalpha()}
        return list(uses), np.array(list(uses.values()), np.float64)

    def pair_counts(self, pairs: Sequence[str]) -> tuple[Array, float]:
        """The index knows only how many pages have a pair."""
        return np.array(list(map(self._term_holders, pairs))), float(self.reader.lengths[TEXT_FIELD].sum())

    def _holders(self, form: str) -> int:
        """The index has no Chinese words, but no more pages have a word than have its rarest pair."""
        if HAN.search(form):
            return min(map(self._term_holders, _pairs(form) or [form]))
        return 0 if form.isalnum() else self._term_holders(form)

    def _term_holders(self, key: str) -> int:
        lexicon = self.reader.lexicon
        keys = lexicon.keys_of(key)
        return int(self.reader.term_text_documents[lexicon.term(keys[0])]) if keys else 0


LANGUAGE = Language()


def _pairs(word: str) -> list[str]:
    return [word[at : at + 2] for at in range(len(word) - 1)]
