"""A learned indexing model, and the JSON file that holds it."""

import json
import re
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from scipy import sparse

from minisearch.errors import StorageError
from minisearch.files import check_replaceable, replace_file
from minisearch.kernel import Array
from minisearch.keywords.vectors.counts import Matrix

FORMAT = "minisearch-indexer"
_MARK = re.compile(rb'"format":\s*"minisearch-indexer"')
VERSION = 1
_BLEND_SIZE = 4
_Count = Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)]


class Model(NamedTuple):
    language: str
    dictionary: str  # the text of the user dictionary, so that the model needs no other file
    words: list[str]  # stemmed
    spellings: list[str]
    rarities: Array
    terms: list[str]
    examples: Array  # for each term, how many training documents have it
    weights: Matrix  # a row for each word, a column for each term
    intercepts: Array
    blend: Array
    cutoff: float
    fewest: int  # terms for a document: 1 if every training document had some, or else 0


class _Header(msgspec.Struct):
    format: str
    version: int


class _Term(msgspec.Struct):
    name: str
    examples: _Count
    intercept: float
    words: list[_Count]
    weights: list[float]


class _File(_Header):
    language: str
    dictionary: str
    blend: Annotated[list[float], msgspec.Meta(min_length=_BLEND_SIZE, max_length=_BLEND_SIZE)]
    cutoff: float
    fewest: _Count
    words: Annotated[list[tuple[str, str, float]], msgspec.Meta(min_length=1)]  # stem, spelling and idf
    terms: Annotated[list[_Term], msgspec.Meta(min_length=1)]


def check_writable(path: Path) -> None:
    """A slip of the hand must not put a model in place of its training documents."""
    check_replaceable(path, _MARK, "a model")


def write_model(model: Model, path: Path) -> None:
    check_writable(path)
    by_term = model.weights.tocsc()
    words, weights = (np.split(cells, by_term.indptr[1:-1]) for cells in (by_term.indices, by_term.data))
    stored = _File(
        FORMAT,
        VERSION,
        model.language,
        model.dictionary,
        model.blend.tolist(),
        model.cutoff,
        model.fewest,
        list(zip(model.words, model.spellings, model.rarities.tolist(), strict=True)),
        [
            _Term(
                name,
                int(model.examples[number]),
                float(model.intercepts[number]),
                words[number].tolist(),
                weights[number].tolist(),
            )
            for number, name in enumerate(model.terms)
        ],
    )
    with replace_file(path) as file:
        file.write(msgspec.json.encode(stored).decode())


def read_model(path: Path) -> Model:
    data = _read(path)
    try:
        text = data.decode(json.detect_encoding(data))
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise ValueError(f"its format is {header.format!r}")
        if header.version != VERSION:
            versions = f"version {header.version}, and this release reads version {VERSION}"
            raise StorageError(f"The model {path} has format {versions}. Train it again.")
        return _model_of(msgspec.json.decode(text, type=_File))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise StorageError(
            f"{path} is not a model from `minisearch learn`, or is damaged: {error}."
        ) from error


def _model_of(stored: _File) -> Model:
    words, spellings, rarities = zip(*stored.words, strict=True)
    if len(set(words)) < len(words) or any(len(term.words) != len(term.weights) for term in stored.terms):
        raise ValueError("its words and weights do not match")
    cells = (
        np.concatenate([np.array(term.weights, np.float64) for term in stored.terms]),
        np.concatenate([np.array(term.words, np.int32) for term in stored.terms]),
        np.cumsum([0, *(len(term.words) for term in stored.terms)]),
    )
    weights = sparse.csc_matrix(cells, (len(words), len(stored.terms)))
    weights.check_format()  # scipy's loops do not check bounds
    return Model(
        language=stored.language,
        dictionary=stored.dictionary,
        words=list(words),
        spellings=list(spellings),
        rarities=np.array(rarities),
        terms=[term.name for term in stored.terms],
        examples=np.array([term.examples for term in stored.terms]),
        weights=weights.tocsr(),
        intercepts=np.array([term.intercept for term in stored.terms]),
        blend=np.array(stored.blend),
        cutoff=stored.cutoff,
        fewest=stored.fewest,
    )


def _read(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise StorageError(f"{path} is not a file.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise StorageError(f"Cannot read the model {path}: {error.strerror}.") from error
