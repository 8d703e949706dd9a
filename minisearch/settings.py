"""The optional `minisearch.toml`. Every setting acts at search time, so none needs a rebuild."""

import difflib
import io
import json
import os
import tomllib
from collections.abc import Collection
from pathlib import Path

import msgspec

from minisearch.errors import UsageError
from minisearch.page import FIELDS

FILE_NAME = "minisearch.toml"
MAX_WEIGHT = 1000


class Settings(msgspec.Struct, frozen=True):
    scorer: str = "bm25f"
    link_weight: float = 1.0
    k1: float | None = None  # these three are BM25F's
    b: float | None = None
    weights: dict[str, float] = {}  # of fields
    synonyms: list[list[str]] = []  # groups of words or phrases that find each other
    pins: dict[str, str | list[str]] = {}  # a query, and the ids of the pages to show first for it
    dictionary: str = ""  # the path of a jieba user dictionary


def settings_path(index: Path | None) -> Path:
    """The file that a search reads if it exists: the one in the current folder, or else beside the index."""
    here = Path(FILE_NAME)
    return here if index is None or here.is_file() else Path(os.path.normpath(index / ".." / FILE_NAME))


def find_settings(index: Path) -> Settings:
    path = settings_path(index)
    return read_settings(path) if path.is_file() else Settings()


def read_settings(path: str | os.PathLike[str]) -> Settings:
    path = Path(path)
    try:
        table = tomllib.loads(read_text(path))
        _refuse_unknown(path, "setting", table, Settings.__struct_fields__)
        _check_tables(path, table)
        settings = msgspec.convert(table, Settings)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UsageError(f"{path}: {error}") from error
    for name, weight in {**settings.weights, "link_weight": settings.link_weight}.items():
        if not 0 <= weight <= MAX_WEIGHT:
            raise UsageError(f"{path}: {name} must be a number from 0 to {MAX_WEIGHT}, not {weight}.")
    if settings.k1 is not None and not 0 < settings.k1 <= MAX_WEIGHT:
        raise UsageError(f"{path}: k1 must be a number above 0 and up to {MAX_WEIGHT}, not {settings.k1}.")
    if settings.b is not None and not 0 <= settings.b <= 1:
        raise UsageError(f"{path}: b must be a number from 0 to 1, not {settings.b}.")
    dictionary = settings.dictionary and str(path.absolute().parent / settings.dictionary)
    return msgspec.structs.replace(settings, dictionary=dictionary)


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def _check_tables(path: Path, table: dict[str, object]) -> None:
    """msgspec says that a table has a wrong value, but not under which key."""
    for name, kind in (("weights", float), ("pins", str | list[str])):
        entries = table.get(name)
        for key, value in entries.items() if isinstance(entries, dict) else ():
            if name == "weights" and key in Settings.__struct_fields__:
                raise UsageError(f"{path}: move `{key}` to the top of the file, above [{name}].")
            if name == "weights":
                _refuse_unknown(path, "field in [weights]", [key], FIELDS)
            try:
                msgspec.convert(value, kind)
            except msgspec.ValidationError as error:
                raise UsageError(f"{path}: `{key}` in [{name}]: {error}") from error


def _refuse_unknown(path: Path, what: str, keys: Collection[str], valid: Collection[str]) -> None:
    for key in keys:
        if key not in valid:
            close = difflib.get_close_matches(key, valid, 1)
            advice = f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(valid)}."
            raise UsageError(f"{path}: unknown {what} `{key}`. {advice}")
