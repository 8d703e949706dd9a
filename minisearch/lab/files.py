"""Writes a result whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from minisearch.errors import StorageError


@contextlib.contextmanager
def replace_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Line ends are written as given. An old file's permissions, and links to it, are kept."""
    target = path.resolve()
    is_device = path.exists() and not path.is_file()
    draft = path if is_device else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
            yield file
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
