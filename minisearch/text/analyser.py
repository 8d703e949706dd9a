"""The tokeniser as Python sees it."""

import threading
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array
from minisearch.text.stemming import ENGLISH, stem, stemmer_number
from minisearch.text.tokens import (
    CHARACTER_COUNT,
    END,
    MAX_TOKEN_CHARACTERS,
    PART,
    Tokens,
    token_space,
    tokenize,
)

_REUSED_BYTES = 8192


class Token(NamedTuple):
    text: str  # folded, not stemmed
    position: int
    role: int


class _ReusedSpace(threading.local):
    tokens: Tokens | None = None


_reused = _ReusedSpace()


def space_for(byte_count: int) -> Tokens:
    """Working space for the tokeniser, valid until this thread next asks for some."""
    if byte_count > _REUSED_BYTES:
        return token_space(byte_count)
    if _reused.tokens is None:
        _reused.tokens = token_space(_REUSED_BYTES)
    return _reused.tokens


def as_array(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)


def folded_text(tokens: Tokens, end: int) -> str:
    return tokens.codes[:end].tobytes().decode("utf-32-le", "replace")


class Tokenized(NamedTuple):
    """Valid until this thread next tokenises."""

    space: Tokens
    rows: Array

    def tokens(self) -> list[Token]:
        rows = self.rows.tolist()
        folded = folded_text(self.space, rows[-1][END] + MAX_TOKEN_CHARACTERS if rows else 0)
        return [Token(folded[start:end][:MAX_TOKEN_CHARACTERS], at, role) for start, end, at, role in rows]


def tokens_of(text: str, named: bool = False) -> Tokenized:
    data = text.encode(errors="replace")
    space = space_for(len(data))
    return Tokenized(
        space, space.rows[: tokenize(np.frombuffer(data, np.uint8), 0, len(data), 0, named, space)]
    )


def fold_text(text: str) -> str:
    """`text` without the differences that never matter to a search."""
    space = tokens_of(text).space
    return folded_text(space, space.totals[CHARACTER_COUNT])


def read_tokens(text: str, named: bool = False) -> list[Token]:
    """The tokens of `text`, in the order that the tokeniser finishes them."""
    return tokens_of(text, named).tokens()


def analyze(text: str, language: str = ENGLISH) -> list[str]:
    """The terms that the index counts for `text`.

    >>> analyze("Running os.getCwd")
    ['run', 'os', 'getcwd', 'get', 'cwd', 'os.getcwd']
    """
    stemmer = stemmer_number(language)
    return [stem(word, stemmer) if role <= PART else word for word, _, role in read_tokens(text)]
