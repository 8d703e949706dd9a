"""The tokeniser as Python sees it."""

import threading
from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array
from minisearch.text.stemming import ENGLISH, stem, stemmer_number
from minisearch.text.tokens import CHARACTER_COUNT, MAX_TOKEN_CHARACTERS, PART, Tokens, token_space, tokenize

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


def fold_text(text: str) -> str:
    """`text` without the differences that never matter to a search."""
    data = text.encode(errors="replace")
    tokens = space_for(len(data))
    tokenize(as_array(data), 0, len(data), 0, False, tokens)
    return folded_text(tokens, tokens.totals[CHARACTER_COUNT])


def read_tokens(text: str, named: bool = False) -> list[Token]:
    """The tokens of `text`, in the order that the tokeniser finishes them."""
    data = text.encode(errors="replace")
    tokens = space_for(len(data))
    rows = tokens.rows[: tokenize(as_array(data), 0, len(data), 0, named, tokens)].tolist()
    folded = folded_text(tokens, rows[-1][1] + MAX_TOKEN_CHARACTERS if rows else 0)
    return [
        Token(folded[start:end][:MAX_TOKEN_CHARACTERS], position, role) for start, end, position, role in rows
    ]


def analyze(text: str, language: str = ENGLISH) -> list[str]:
    """The terms that the index counts for `text`.

    >>> analyze("Running os.getCwd")
    ['run', 'os', 'getcwd', 'get', 'cwd', 'os.getcwd']
    """
    stemmer = stemmer_number(language)
    return [stem(word, stemmer) if role <= PART else word for word, _, role in read_tokens(text)]
