"""Learned indexing: from documents that carry controlled terms, learn to give those terms to others.

Ridge regression finds the words that promote and weaken each term. Most terms have few examples, so the
words of a term's own name count too. Documents held out of training tell how far to trust each.
"""

import difflib
import functools
import os
from collections.abc import Collection as Listed
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from minisearch.errors import UsageError
from minisearch.kernel import Array
from minisearch.keywords.arguments import check_count
from minisearch.keywords.learning.model_file import Model, read_model, write_model
from minisearch.keywords.learning.regression import fit_logistic, fit_word_weights
from minisearch.keywords.vectors.counts import Counts, Dictionary, Matrix, TermCounter, dictionary_text
from minisearch.keywords.vectors.vectorizer import weigh_known
from minisearch.ranking.collection import Collection
from minisearch.ranking.weighting import Weighting
from minisearch.text.analyser import fold_text
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.stemming import ENGLISH

_TEXT_WEIGHTING, _NAME_WEIGHTING = Weighting.named("lkc"), Weighting.named("bkc")
_FOLDS = 5
_ENOUGH_HELD_OUT = 1000  # documents
_FEWEST_TO_CALIBRATE = 20  # held-out assignments
_MOST_SAMPLED_PAIRS = 200_000
_PAIRS_AT_ONCE = 1 << 19
# For the columns of `_evidence`, when too few documents are held out to say otherwise.
_PRIOR_BLEND = np.array([-4.0, 6.0, 2.0, 2.0])

Scored = list[tuple[str, float]]


class TermWords(NamedTuple):
    term: str
    examples: int  # how many training documents have it
    promoting: Scored  # words and their weights, strongest first
    weakening: Scored


class Indexer:
    """Gives documents terms from a controlled vocabulary. Make one with `train` or `load`.

    >>> indexer = Indexer.train(["Otters swim", "Owls fly"], [["mammals"], ["birds"]])
    >>> [term for term, probability in indexer.label("An otter")]
    ['mammals']
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._counter = _counter(model.language, model.dictionary)
        self._columns = {word: column for column, word in enumerate(model.words)}
        self._numbers = {_key(term): number for number, term in enumerate(model.terms)}
        names = self._counter.count(model.terms)
        self._names = weigh_known(names, self._columns, model.rarities, _NAME_WEIGHTING).T.tocsr()

    @classmethod
    def train(
        cls,
        texts: Iterable[str],
        terms: Iterable[Listed[str]],
        *,
        vocabulary: Iterable[str] = (),
        language: str = ENGLISH,
        dictionary: Dictionary = (),
    ) -> "Indexer":
        """`terms` has a list for each text. `vocabulary` may add terms that no text has yet."""
        dictionary = dictionary_text(dictionary)
        counter = _counter(language, dictionary)
        counts = counter.count(texts)
        names, labels, is_listed = _label_matrix(terms, vocabulary)
        if counts.matrix.shape[0] != labels.shape[0]:
            raise UsageError(
                f"There are {counts.matrix.shape[0]} texts but {labels.shape[0]} lists of terms."
            )
        if labels.shape[0] < 2 or not labels.nnz or not counts.terms:
            raise UsageError("Learning needs at least two documents, with some words and some terms.")
        name_counts = counter.count(names)
        counts = counts.including(name_counts.terms)
        blend, cutoff = _calibrate(counts, name_counts, labels, is_listed)
        rarities, weights, intercepts = _fit(counts.matrix, labels)
        return cls(
            Model(
                language=language,
                dictionary=dictionary,
                words=counts.terms,
                spellings=counts.spellings,
                rarities=rarities,
                terms=names,
                examples=labels.getnnz(axis=0),
                weights=weights,
                intercepts=intercepts,
                blend=blend,
                cutoff=cutoff,
                fewest=min(1, int(labels.getnnz(axis=1).min())),
            )
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Indexer":
        return cls(read_model(Path(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces an earlier model, but no other kind of file."""
        write_model(self._model, Path(path))

    @property
    def terms(self) -> list[str]:
        """Those with the most training documents first."""
        return list(self._model.terms)

    def words(self, term: str, k: int = 10) -> TermWords:
        """The words that most promote a term, and those that most weaken it."""
        check_count(k)
        model, number = self._model, self._numbers.get(_key(term))
        if number is None:
            close = difflib.get_close_matches(term, model.terms, 3)
            advice = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
            raise UsageError(f"The model has no term {term!r}.{advice}")
        column = model.weights[:, [number]].tocoo()
        order = np.argsort(-np.abs(column.data), kind="stable")
        scored = [(model.spellings[column.row[at]], float(column.data[at])) for at in order]
        promoting = [(word, weight) for word, weight in scored if weight > 0]
        weakening = [(word, weight) for word, weight in scored if weight < 0]
        return TermWords(model.terms[number], int(model.examples[number]), promoting[:k], weakening[:k])

    def label(self, text: str, k: int | None = None) -> Scored:
        """Terms and their probabilities, best first: the top `k`, or else as many as are likely enough."""
        return self.label_all([text], k)[0]

    def label_all(self, texts: Iterable[str], k: int | None = None) -> list[Scored]:
        check_count(k or 0)
        model = self._model
        vectors = weigh_known(self._counter.count(texts), self._columns, model.rarities, _TEXT_WEIGHTING)
        blocks = _evidence(vectors, model.weights, model.intercepts, self._names)
        rows = (row for block in blocks for row in expit(block @ model.blend))
        sizes = vectors.getnnz(axis=1)
        return [self._best(row, k) if size else [] for row, size in zip(rows, sizes, strict=True)]

    def _best(self, chances: Array, k: int | None) -> Scored:
        if k is None:
            k = max(self._model.fewest, int(np.count_nonzero(chances >= self._model.cutoff)))
        if not k:
            return []
        place = max(0, len(chances) - k)
        contenders = np.flatnonzero(chances >= np.partition(chances, place)[place])
        best = contenders[np.argsort(-chances[contenders], kind="stable")[:k]]
        return [(self._model.terms[number], float(chances[number])) for number in best]


def _counter(language: str, dictionary: str) -> TermCounter:
    return TermCounter(language, stop_words=FUNCTION_WORDS, dictionary=dictionary)


def _key(term: str) -> str:
    return " ".join(fold_text(term).split())


def _label_matrix(terms: Iterable[Listed[str]], vocabulary: Iterable[str]) -> tuple[list[str], Matrix, Array]:
    """The terms, commonest first; which documents have each; and which are in `vocabulary`."""
    numbers: dict[str, int] = {}
    names: list[str] = []
    key_of = functools.cache(_key)

    def numbered(listed: object, owner: str) -> list[int]:
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise UsageError(f"{owner} must be a list of strings, not {listed!r}.")
        found = set()
        for term in listed:
            if not isinstance(term, str):
                raise UsageError(f"{owner} must be strings, and {term!r} is not.")
            if key := key_of(term):
                found.add(numbers.setdefault(key, len(numbers)))
                if len(numbers) > len(names):
                    names.append(" ".join(term.split()))
        return sorted(found)

    listed = numbered(vocabulary, "The vocabulary's terms")
    rows = [numbered(each, f"The terms of text {number}") for number, each in enumerate(terms)]
    columns = [number for row in rows for number in row]
    cells = np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])
    labels = sparse.csr_matrix(cells, (len(rows), len(names)))
    order = np.argsort(-labels.getnnz(axis=0), kind="stable")
    return [names[number] for number in order], labels[:, order], np.isin(order, listed)


def _fit(counts: Matrix, labels: Matrix) -> tuple[Array, Matrix, Array]:
    rarities = Collection.of_matrix(counts).rarities(_TEXT_WEIGHTING)
    return rarities, *fit_word_weights(_TEXT_WEIGHTING.weigh(counts, rarities), labels)


def _evidence(vectors: Matrix, weights: Matrix, intercepts: Array, names: Matrix) -> Iterator[Array]:
    """By document and term: 1, the regression's estimate, the share of the name found, and its cosine."""
    shares, step = names.power(2), max(1, _PAIRS_AT_ONCE // len(intercepts))
    for first in range(0, vectors.shape[0], step):
        block = vectors[first : first + step]
        estimates = np.sqrt(np.maximum((block @ weights).toarray() + intercepts, 0))
        by_name = (block.sign() @ shares).toarray(), (block @ names).toarray()
        yield np.stack([np.ones_like(estimates), estimates, *by_name], axis=-1)


def _held_out(
    counts: Counts, names: Counts, labels: Matrix, is_listed: Array
) -> Iterator[tuple[Array, Array]]:
    """Evidence and truth for pairs of a term and a document that the model has not seen."""
    columns = {word: column for column, word in enumerate(counts.terms)}
    folds = np.random.default_rng(0).permutation(labels.shape[0]) % _FOLDS
    for fold in range(_fold_count(labels.shape[0])):
        known, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        rarities, weights, intercepts = _fit(counts.matrix[known], labels[known])
        # Any other term is known only because a held-out document has it, which would flatter its name.
        is_fair = (labels[known].getnnz(axis=0) > 0) | is_listed
        vectors = _TEXT_WEIGHTING.weigh(counts.matrix[held], rarities)
        name_vectors = weigh_known(names, columns, rarities, _NAME_WEIGHTING).T.tocsr()
        for block in _evidence(vectors, weights, intercepts, name_vectors):
            truth, held = labels[held[: len(block)]].toarray() > 0, held[len(block) :]
            yield block[:, is_fair].reshape(-1, block.shape[-1]), truth[:, is_fair].ravel()


def _fold_count(documents: int) -> int:
    return min(_FOLDS, documents, -(-_FOLDS * _ENOUGH_HELD_OUT // documents))


def _calibrate(counts: Counts, names: Counts, labels: Matrix, is_listed: Array) -> tuple[Array, float]:
    """The blend of evidence that gives log odds, and the probability from which to assign a term."""
    documents, term_count = labels.shape
    pair_count = documents * term_count * _fold_count(documents) / _FOLDS
    rate, chance = min(1.0, _MOST_SAMPLED_PAIRS / pair_count), np.random.default_rng(0)
    samples = []
    for evidence, truth in _held_out(counts, names, labels, is_listed):
        is_plain = ~truth & (
            evidence @ _PRIOR_BLEND < _PRIOR_BLEND[0] / 2
        )  # nearly all are, so a sample will do
        kept = ~is_plain | (chance.random(len(truth)) < rate)
        samples.append((evidence[kept], truth[kept], np.where(is_plain[kept], 1 / rate, 1.0)))
    evidence, truth, shares = map(np.concatenate, zip(*samples, strict=True))
    if np.count_nonzero(truth) < _FEWEST_TO_CALIBRATE:
        return _PRIOR_BLEND, 0.5
    blend = fit_logistic(evidence, truth, shares, _PRIOR_BLEND)
    order = np.argsort(-(evidence @ blend))
    f1 = 2 * np.cumsum(truth[order]) / (np.cumsum(shares[order]) + truth.sum())
    # With true probabilities, F1 is highest when the cut-off is half of it.
    return blend, float(f1.max() / 2)
