"""Picks the reader for each source."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import NamedTuple

import msgspec

from minisearch.errors import SourceError
from minisearch.sources import records
from minisearch.sources.folder import list_folder
from minisearch.sources.source import Item, Skipped, Source

SourceLike = Source | str | os.PathLike[str]


class Listing(NamedTuple):
    items: Iterator[Item]
    total: int | None  # unknown when a source is streamed
    skipped: list[Skipped]


def as_sources(given: SourceLike | Iterable[SourceLike]) -> list[Source]:
    """With absolute paths, so that an index can be refreshed from any folder."""
    each = [given] if isinstance(given, Source | str | os.PathLike) else given
    sources = [source if isinstance(source, Source) else Source(os.fspath(source)) for source in each]
    if not all(source.path for source in sources):  # an unset shell variable must not publish the folder
        raise SourceError("The name of a source is empty. Give . for the current folder.")
    absolute = (msgspec.structs.replace(source, path=str(Path(source.path).resolve())) for source in sources)
    return list({source.path: source for source in absolute}.values())


def list_sources(sources: Sequence[Source]) -> Listing:
    skipped: list[Skipped] = []
    listed = [_list_source(source, number, skipped) for number, source in enumerate(sources)]
    sizes = [len(items) for items in listed if isinstance(items, Sized)]
    return Listing(itertools.chain(*listed), sum(sizes) if len(sizes) == len(listed) else None, skipped)


def _list_source(source: Source, number: int, skipped: list[Skipped]) -> Iterable[Item]:
    path = Path(source.path)
    if path.is_dir():
        return list_folder(source, number, skipped)
    if not path.exists():
        raise SourceError(f"There is no folder or file at {path}.")
    if path.name.lower().endswith(records.SUFFIXES):
        return records.list_records(path, number)
    raise SourceError(f"Cannot index {path}: give a folder of pages, or a .jsonl or .jsonl.gz file.")
