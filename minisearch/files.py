"""Writes a result whole or not at all, and never over a file of another kind."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from minisearch.errors import StorageError

_OPENING_BYTES = 512


def check_replaceable(path: Path, mark: re.Pattern[bytes], kind: str) -> None:
    """A slip of the hand must not put a result in place of its input. One of `kind` opens with `mark`."""
    try:
        if not path.absolute().parent.is_dir():
            raise StorageError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.is_file() or path.is_dir():
            with path.open("rb") as file:
                opening = file.read(_OPENING_BYTES)
            if opening and not mark.search(opening):
                raise StorageError(f"{path} exists and is not {kind}, so it will not be replaced.")
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error


@contextlib.contextmanager
def replace_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Line ends are written as given. An old file's permissions, and links to it, are kept."""
    target = path.resolve()
    is_device = path.exists() and not path.is_file()
    draft = path if is_device else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
            yield file
            if not is_device:
                file.flush()
                os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        if not is_device:
            draft.replace(target)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not is_device:
            with contextlib.suppress(OSError):
                draft.unlink()
