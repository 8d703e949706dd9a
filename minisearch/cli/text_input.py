"""The input of commands that read one text: given as it is, in a file, on standard input, or in an index."""

import functools
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minisearch.cli.common import DEFAULT_INDEX
from minisearch.errors import PageError, SourceError

if TYPE_CHECKING:
    from minisearch.search.searcher import Index

_FORMATS = ("text", "html", "markdown", "pdf")
# A mistyped path must not be taken for a text.
_PATH = re.compile(r"[^\n]*\.(?:[sx]?html?|pdf|md|markdown|txt)|[!-~]+\.[a-z]{2,4}|(?:\.{0,2}|~)/\S+", re.I)


@dataclass(frozen=True)
class TextInput:
    text: str  # where it comes from markup, a blank line separates its blocks, and the title is the first
    index: "Index | None"


def text_input(command: Callable[..., None]) -> Callable[..., None]:
    """Add the argument, `--page`, `--index` and `--format`, and call `command` with a TextInput first."""

    @click.argument("source", metavar="[TEXT | FILE | -]", required=False)
    @click.option("--page", "page_id", metavar="ID", help="Read this page of the index.")
    @click.option(
        "--index",
        "index_path",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help=f"The index's folder.  [default with --page: {DEFAULT_INDEX}]",
    )
    @click.option(
        "--format",
        "format_name",
        type=click.Choice(_FORMATS),
        help="Of the input.  [default: by the file's ending, or else text]",
    )
    @functools.wraps(command)
    def reading(
        source: str | None, page_id: str | None, index_path: Path | None, format_name: str | None, **rest: Any
    ) -> None:
        command(_read_input(source, page_id, index_path, format_name), **rest)

    return reading


def _read_input(
    source: str | None, page_id: str | None, index_path: Path | None, format_name: str | None
) -> TextInput:
    if source is not None and page_id is not None:
        raise click.UsageError("Give a text or file, or --page, but not both.")
    if page_id is None and index_path is None:
        return TextInput(_read_source(source, format_name), None)

    from minisearch.keywords.prose import page_prose
    from minisearch.search.searcher import open_index

    index = open_index(index_path or DEFAULT_INDEX)
    text = _read_source(source, format_name) if page_id is None else page_prose(index, page_id)
    return TextInput(text, index)


def _read_source(source: str | None, format_name: str | None) -> str:
    from minisearch.extract.formats import Format, format_of
    from minisearch.keywords.prose import document_prose
    from minisearch.page import MAX_PAGE_BYTES

    if source is None and sys.stdin.isatty():
        raise click.UsageError("Give a text, a file or --page ID, or pipe a text in.")
    kind = Format[format_name.upper()] if format_name else None
    if source is None or source == "-":
        name, data = "standard input", sys.stdin.buffer.read(MAX_PAGE_BYTES + 1)
    elif os.path.exists(source) or _PATH.fullmatch(source):  # noqa: PTH110 - Path.exists raises on a long text
        name, data = source, _read_file(Path(source), MAX_PAGE_BYTES + 1)
        kind = kind or format_of("application/octet-stream", source)
    elif kind is None:
        return source
    else:
        name, data = "the text", source.encode(errors="replace")
    if len(data) > MAX_PAGE_BYTES:
        raise SourceError(f"Cannot read {name}: it is larger than {MAX_PAGE_BYTES >> 20} MB.")
    try:
        return document_prose(data, kind or Format.TEXT)
    except PageError as error:
        raise SourceError(f"Cannot read {name}: {error}.") from error


def _read_file(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error
