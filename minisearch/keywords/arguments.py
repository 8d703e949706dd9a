"""Checks of the arguments that several of this package's calls take."""

import os
from numbers import Integral

from minisearch.errors import UsageError
from minisearch.page import MAX_PAGE_BYTES


def check_count(k: object) -> None:
    if not isinstance(k, Integral) or int(k) < 0:
        raise UsageError(f"k must be a whole number that is not negative, not {k!r}.")


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise UsageError(f"text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_PAGE_BYTES:
        raise UsageError(f"A text may have {MAX_PAGE_BYTES:,} characters, not {len(text):,}.")


def check_opened(index: object) -> None:
    if isinstance(index, str | os.PathLike):
        raise UsageError(f"index must be an open one: pass minisearch.open_index({os.fspath(index)!r}).")
