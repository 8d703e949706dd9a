"""Reads a text file, gzipped or not, by numbered lines."""

import contextlib
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from minisearch.errors import SourceError
from minisearch.graph.edge_layout import Line
from minisearch.page import MAX_PAGE_BYTES

_UNDECODED = re.compile("[\udc80-\udcff]")


def malformed(path: Path, line: int, problem: str) -> SourceError:
    return SourceError(f"{path}, line {line}: {problem}.")


def quoted(text: str) -> str:
    return repr(text.strip()[:60])


@contextlib.contextmanager
def open_text(path: Path, errors: str = "replace") -> Iterator[io.TextIOWrapper]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise SourceError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def numbered(path: Path, file: io.TextIOWrapper) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_PAGE_BYTES + 1), ""), 1):
        if len(line) > MAX_PAGE_BYTES:
            raise malformed(path, number, f"the line is longer than {MAX_PAGE_BYTES >> 20} MB")
        yield number, line


def all_lines(path: Path) -> Iterator[Line]:
    with open_text(path, "surrogateescape") as file:
        for number, line in numbered(path, file):
            if not line.isascii() and _UNDECODED.search(line):
                raise malformed(path, number, "this is not UTF-8 text. Save the file as UTF-8")
            # Joined files keep each one's BOM, and DOS ended a file with Ctrl-Z.
            yield number, line.strip("\ufeff\x1a")


def filled_lines(path: Path) -> Iterator[Line]:
    return ((number, line.strip()) for number, line in all_lines(path) if line.strip())
