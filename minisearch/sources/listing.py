"""Picks the reader for each source."""

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import NamedTuple

import xxhash

from minisearch.errors import SourceError
from minisearch.sources import records
from minisearch.sources.folder import list_folder
from minisearch.sources.given import GivenRecords, SourceLike, as_sources
from minisearch.sources.source import Item, Skipped, Source
from minisearch.sources.warc.items import list_archives

__all__ = ["Listing", "SourceLike", "as_sources", "list_sources"]


class Listing(NamedTuple):
    items: Iterator[Item]
    total: int | None  # unknown when a source is streamed
    skipped: list[Skipped]  # complete once `items` has run out
    on_demand: dict[str, Item]  # by page key: documents to index only if a page links to them
    stamp: str  # changes whenever any of the above could; empty if that cannot be known


def list_sources(sources: Sequence[Source]) -> Listing:
    """Walks folders, but opens no file of records until `items` reaches it."""
    skipped: list[Skipped] = []
    listed: list[Iterable[Item]] = []
    on_demand: dict[str, Item] = {}
    archives: dict[int, Source] = {}
    stamps = [ascii(list(sources))]
    for number, source in enumerate(sources):
        path = Path(source.path)
        if source.in_memory:
            listed.append(records.list_given_records(_records_of(source), source.path, number))
        elif path.is_dir():
            files, linkable = list_folder(source, number, skipped)
            listed.append(files)
            on_demand = {**linkable, **on_demand}
            stamps += [file.stamp for file in itertools.chain(files, linkable.values())]
        elif not path.exists():
            raise SourceError(f"There is no folder or file at {path}.")
        elif path.name.lower().endswith(records.SUFFIXES):
            listed.append(records.list_records(path, number))
            stamps.append(_file_stamp(path))
        elif source.is_archive:
            archives[number] = source
            stamps.append(_file_stamp(path))
        else:
            raise SourceError(
                f"Cannot index {path}: give a folder, or a .jsonl or .warc file, gzipped or not."
            )
    if archives:
        listed.append(list_archives(archives, skipped))
    sizes = [len(items) for items in listed if isinstance(items, Sized)]
    is_known = all(stamps) and not any(source.in_memory for source in sources)
    stamp = xxhash.xxh3_128_hexdigest("\0".join([*stamps, ascii(skipped)]).encode()) if is_known else ""
    total = sum(sizes) if len(sizes) == len(listed) else None
    return Listing(itertools.chain(*listed), total, skipped, on_demand, stamp)


def _records_of(source: Source) -> Iterable[object]:
    if not isinstance(source, GivenRecords):
        raise SourceError(
            f"The index holds {source.path}, given in Python, which cannot be read again. "
            "Pass them to build_index again, or name the other sources with --replace to drop them."
        )
    return source.records


def _file_stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if path.is_file() else ""
