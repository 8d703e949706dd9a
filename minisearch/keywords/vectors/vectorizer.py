"""Texts as weighted vectors. It follows scikit-learn's conventions without needing scikit-learn."""

import inspect
import math
from collections.abc import Collection as Listed
from collections.abc import Iterable
from numbers import Real
from typing import Any, Self

import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array
from minisearch.keywords.vectors.counts import (
    Counts,
    Dictionary,
    Matrix,
    TermCounter,
    columns_of,
    dictionary_text,
    move_columns,
)
from minisearch.ranking.collection import Collection
from minisearch.ranking.selection import check_selection, select_terms
from minisearch.ranking.weighting import Weighting
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.stemming import ENGLISH


class Vectorizer:
    """Turns texts into a sparse matrix with a row for each text and a column for each term.

    `scheme` names a weighting, such as "tfidf" or "ltc". `terms` is "luhn", "goffman", "discrimination"
    or a list of words. `threshold` keeps the terms that weigh more than it in some training text.
    `stop_words` is True for the built-in function words, or a list. `dictionary` is the path of a jieba
    user dictionary, or its lines.

    >>> Vectorizer("nnc").fit_transform(["w1 w2 w2", "w1 w2 w3"]).toarray().round(4).tolist()
    [[0.4472, 0.8944, 0.0], [0.5774, 0.5774, 0.5774]]
    """

    vocabulary_: dict[str, int]  # each term's column
    idf_: Array

    def __init__(
        self,
        scheme: str = "tfidf",
        *,
        terms: str | Listed[str] | None = None,
        threshold: float | None = None,
        stop_words: bool | Listed[str] = False,
        stem: bool = True,
        language: str = ENGLISH,
        dictionary: Dictionary = (),
    ) -> None:
        # scikit-learn's `clone` wants these kept as given, so `fit` is what checks them.
        self.scheme = scheme
        self.terms = terms
        self.threshold = threshold
        self.stop_words = stop_words
        self.stem = stem
        self.language = language
        self.dictionary = dictionary

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        self._learn(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: object = None) -> Matrix:
        counts = self._learn(texts)
        if self.terms is None and self.threshold is None:  # the columns are the vocabulary already
            return self._weighting.weigh(counts.matrix, self.idf_)
        return self._vectors(counts)

    def transform(self, texts: Iterable[str]) -> Matrix:
        self._check_fitted()
        if self._weighting.is_relative:  # then unknown terms count too
            return self._vectors(self._counter.count(texts))
        vectors = self._weighting.weigh(self._counter.count_known(texts, self.vocabulary_), self.idf_)
        vectors.eliminate_zeros()
        return vectors

    def get_feature_names_out(self, input_features: object = None) -> Array:
        self._check_fitted()
        return np.array(list(self.vocabulary_), object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: object) -> Self:
        valid = self.get_params()
        for name in params.keys() - valid.keys():
            raise UsageError(f"Unknown parameter {name!r}. There are: {', '.join(valid)}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        texts = InputTags(two_d_array=False, string=True)
        return Tags(None, TargetTags(required=False), TransformerTags(preserves_dtype=[]), input_tags=texts)

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = (f"{name}={text}" for name, text in shown.items() if text != repr(defaults[name].default))
        return f"{type(self).__name__}({', '.join(changed)})"

    def _check_fitted(self) -> None:
        if not hasattr(self, "vocabulary_"):
            raise UsageError("This Vectorizer is not fitted yet. Call fit or fit_transform first.")

    def _check_options(self) -> None:
        if isinstance(self.terms, str):
            check_selection(self.terms)
        elif not isinstance(self.terms, Iterable | None):
            raise UsageError(f"terms must be a selection's name or a list of words, not {self.terms!r}.")
        if isinstance(self.stop_words, str) or not isinstance(self.stop_words, Iterable | bool | None):
            raise UsageError(f"stop_words must be True, False or a list of words, not {self.stop_words!r}.")
        threshold: object = self.threshold
        if threshold is not None and not (isinstance(threshold, Real) and math.isfinite(threshold)):
            raise UsageError(f"threshold must be a number, not {threshold!r}.")

    def _learn(self, texts: Iterable[str]) -> Counts:
        weighting = Weighting.named(self.scheme)
        self._check_options()
        listed = self.stop_words
        stop_words = listed if isinstance(listed, Iterable) else FUNCTION_WORDS if listed else ()
        counter = TermCounter(self.language, self.stem, stop_words, dictionary_text(self.dictionary))
        counts = counter.count(texts)
        if not counts.terms:
            raise UsageError("There are no words to learn from in these texts.")
        counts, collection, chosen = self._select(counts, counter)
        rarities = collection.rarities(weighting)
        if self.threshold is not None and len(chosen):
            chosen = _over_threshold(self.threshold, chosen, counts.matrix, weighting, rarities)
        if not len(chosen):
            raise UsageError(f"terms={self.terms!r} keeps no term of these texts.")
        self._weighting, self._counter, self.idf_ = weighting, counter, rarities[chosen]
        self.vocabulary_ = {counts.terms[old]: new for new, old in enumerate(chosen.tolist())}
        return counts

    def _select(self, counts: Counts, counter: TermCounter) -> tuple[Counts, Collection, Array]:
        if self.terms is None:
            return counts, Collection.of_matrix(counts.matrix), np.arange(len(counts.terms))
        if isinstance(self.terms, str):
            stop_terms = [column for column, word in enumerate(counts.spellings) if word in FUNCTION_WORDS]
            collection = Collection.of_matrix(counts.matrix, stop_terms)
            return counts, collection, np.flatnonzero(select_terms(self.terms, collection))
        counts, chosen = _with_listed_terms(counts, self.terms, counter)
        return counts, Collection.of_matrix(counts.matrix), chosen

    def _vectors(self, counts: Counts) -> Matrix:
        return weigh_known(counts, self.vocabulary_, self.idf_, self._weighting)


def weigh_known(counts: Counts, columns: dict[str, int], rarities: Array, weighting: Weighting) -> Matrix:
    """Other terms weigh nothing, but still count towards a text's length and its largest count."""
    targets = columns_of(counts.terms, columns)
    weights = weighting.weigh(counts.matrix, np.where(targets >= 0, rarities[targets], 0))
    return move_columns(weights, targets, len(columns))


def _with_listed_terms(counts: Counts, listed: Listed[str], counter: TermCounter) -> tuple[Counts, Array]:
    """The listed terms' columns. One that no text has gets an empty column."""
    entries = list(map(str, sorted(listed) if isinstance(listed, set | frozenset) else listed))
    for entry in entries:
        if len(entry.split()) != 1:
            raise UsageError(f"Each of `terms` must be one word, and {entry!r} is not.")
    # Stemming a stem can change it, so a list of feature names has to be told from a list of words.
    known, readings = set(counts.terms), (list(map(counter.term_of, entries)), entries)
    terms = max(readings, key=lambda reading: sum(term in known for term in reading))
    counts = counts.including(terms)
    columns = {term: column for column, term in enumerate(counts.terms)}
    return counts, np.array([columns[term] for term in dict.fromkeys(terms)], np.int64)


def _over_threshold(
    threshold: float, chosen: Array, counts: Matrix, weighting: Weighting, rarities: Array
) -> Array:
    chosen_rarities = np.zeros_like(rarities)
    chosen_rarities[chosen] = rarities[chosen]
    heaviest = weighting.weigh(counts, chosen_rarities).max(axis=0).toarray().ravel()[chosen]
    if heaviest.max() <= threshold:
        raise UsageError(f"No term weighs more than {threshold}. The heaviest weighs {heaviest.max():.4g}.")
    kept: Array = chosen[heaviest > threshold]
    return kept
