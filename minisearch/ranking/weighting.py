"""TF-IDF in all its variants, named by three letters as in SMART: tf, idf and normalisation."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_Log = Callable[[Array], Array]

# Of a count f, its document's divisor (see `Weighting.divisors`) and the logarithm.
_TF: dict[str, tuple[str, Callable[[Array, Array | float, _Log], Array]]] = {
    "n": ("f", lambda f, divisor, log: f),
    "b": ("1", lambda f, divisor, log: np.ones_like(f)),
    "r": ("f / length", lambda f, divisor, log: f / divisor),
    "m": ("f / max f", lambda f, divisor, log: f / divisor),
    "a": ("0.5 + 0.5 f / max f", lambda f, divisor, log: 0.5 + 0.5 * f / divisor),
    "g": ("log f", lambda f, divisor, log: log(f)),
    "h": ("log(f + 1)", lambda f, divisor, log: log(f + 1)),
    "l": ("1 + log f", lambda f, divisor, log: 1 + log(f)),
    "d": ("1 + log(1 + log f)", lambda f, divisor, log: 1 + log(1 + log(f))),
}
# Of the number n of documents that have the term, the number of all documents and the logarithm.
_IDF: dict[str, tuple[str, Callable[[Array, int, _Log], Array]]] = {
    "n": ("1", lambda n, total, log: np.ones_like(n)),
    "t": ("log(N/n)", lambda n, total, log: log(total / np.maximum(n, 1))),
    "u": ("1 + log(N/n)", lambda n, total, log: 1 + log(total / np.maximum(n, 1))),
    "k": ("1 + log((N+1)/(n+1))", lambda n, total, log: 1 + log((total + 1) / (n + 1))),
}
DISCRIMINATION = "v"  # in place of an idf; only a whole collection can tell it
TF_LETTERS, IDF_LETTERS, NORM_LETTERS = "".join(_TF), "".join(_IDF) + DISCRIMINATION, "nc"

_ALIASES = {"tfidf": "nkc", "tfc": "ntc"}
_BASES = {None: math.e, "e": math.e, "2": 2.0, "10": 10.0}
_CODE = re.compile(f"([{TF_LETTERS}])([{IDF_LETTERS}])([{NORM_LETTERS}])")
_NAME = re.compile(r"(\w+)(?:\.(\w+))?(?:@(e|2|10))?")

VALID_SCHEMES = (
    f"A scheme is {', '.join(_ALIASES)}, or three letters such as ltc: "
    f"tf ({'; '.join(f'{letter}: {formula}' for letter, (formula, _) in _TF.items())}), "
    f"idf ({'; '.join(f'{letter}: {formula}' for letter, (formula, _) in _IDF.items())}; "
    f"{DISCRIMINATION}: discrimination value) and normalisation (n: none; c: cosine). "
    "lnc.ltc weighs pages one way and queries another, and ltc@2 or ltc@10 changes the log's base."
)


@dataclass(frozen=True)
class Weighting:
    tf: str
    idf: str
    norm: str
    base: float = math.e

    @classmethod
    def named(cls, name: str) -> "Weighting":
        """The weighting that a scheme gives to documents."""
        scheme = read_scheme(name)
        if scheme is None:
            raise UsageError(f"Unknown scheme {name!r}. {VALID_SCHEMES}")
        return scheme.documents

    @property
    def is_linear(self) -> bool:
        """Whether a term's weight is in proportion to its count."""
        return self.tf in "nrm"

    @property
    def is_relative(self) -> bool:
        return self.tf in "rma"

    def divisors(self, lengths: Array, maxima: Array) -> Array:
        """For each document, what its counts are relative to: their sum or the largest."""
        divisors: Array = np.maximum(lengths if self.tf == "r" else maxima, 1)
        return divisors

    def frequencies(self, counts: Array, divisors: Array | float = 1.0) -> Array:
        """The tf of counts that are at least 1."""
        return _TF[self.tf][1](np.asarray(counts, np.float64), divisors, self._log)

    def rarities(self, holders: Array, document_count: int) -> Array:
        """The idf of terms that this many documents have."""
        if self.idf == DISCRIMINATION:
            raise UsageError("Weighting by discrimination value needs a collection of documents.")
        return _IDF[self.idf][1](np.asarray(holders, np.float64), document_count, self._log)

    def scales(self, squares: Array) -> Array:
        """What normalisation multiplies vectors by, given the sums of their squared weights."""
        scales: Array = 1 / np.sqrt(np.where((squares > 0) & (self.norm == "c"), squares, 1.0))
        return scales

    def weigh(self, counts: "csr_array", rarities: Array) -> "csr_array":
        """A vector for each row of counts. The matrix must store no zero and no cell twice."""
        sizes = np.diff(counts.indptr)
        divisors: Array | float = 1.0
        if self.is_relative:
            lengths, maxima = (_by_row(each, counts.data, counts.indptr) for each in (np.add, np.maximum))
            divisors = np.repeat(self.divisors(lengths, maxima), sizes)
        weights = self.frequencies(counts.data, divisors) * rarities[counts.indices]
        weights *= np.repeat(self.scales(_by_row(np.add, weights * weights, counts.indptr)), sizes)
        return type(counts)((weights, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)

    def _log(self, values: Array) -> Array:
        logarithms: Array = np.log(values) / math.log(self.base)
        return logarithms


class Scheme(NamedTuple):
    documents: Weighting
    queries: Weighting


def read_scheme(name: str) -> Scheme | None:
    """None if `name` is not one."""
    if not (parts := _NAME.fullmatch(name.lower())):
        return None
    documents, queries = (
        _CODE.fullmatch(_ALIASES.get(code, code)) for code in (parts[1], parts[2] or parts[1])
    )
    if not (documents and queries):
        return None
    return Scheme(*(Weighting(code[1], code[2], code[3], _BASES[parts[3]]) for code in (documents, queries)))


def _by_row(operation: np.ufunc, values: Array, starts: Array) -> Array:
    results, filled = np.zeros(len(starts) - 1), np.flatnonzero(np.diff(starts))
    results[filled] = operation.reduceat(values, starts[filled])
    return results
