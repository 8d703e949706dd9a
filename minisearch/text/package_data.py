"""Word lists that other packages ship, and the tables that are worked out from them."""

import contextlib
import hashlib
import importlib.util
import os
import uuid
from collections.abc import Callable
from pathlib import Path

import numpy as np

from minisearch.kernel import CACHE_FOLDER, Array, source_digest


def package_file(package: str, name: str) -> Path:
    """Found without importing the package, which can take a second."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent / name


def package_text(package: str, name: str) -> str:
    return package_file(package, name).read_text(encoding="utf-8-sig")


def kept_table(name: str, package: str, work_out: Callable[[], Array]) -> Array:
    """Read-only, and kept in the user's cache until the code that works it out, or the package, changes."""
    # A file's time stands in for the version, which would take longer to look up than the table to load.
    installed = package_file(package, "__init__.py").stat().st_mtime_ns
    recipe = hashlib.sha256(f"{source_digest(work_out.__module__)} {installed}".encode()).hexdigest()[:16]
    path = CACHE_FOLDER / f"{name}-{recipe}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, mmap_mode="r"))
    table = work_out()
    table.flags.writeable = False
    with contextlib.suppress(OSError):
        _save(table, path)
    return table


def _save(table: Array, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            np.save(file, table)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
