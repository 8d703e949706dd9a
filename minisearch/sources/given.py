"""Turns what a caller names into sources that an index can remember."""

import itertools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from minisearch.errors import SourceError
from minisearch.sources.source import Source

Records = Iterable[Mapping[str, Any]]
SourceLike = Source | str | os.PathLike[str] | Records


class GivenRecords(Source, frozen=True, dict=True):
    """Carries its records outside its fields, so that a manifest holds only the name."""

    @classmethod
    def of(cls, records: Iterable[object], number: int) -> "GivenRecords":
        source = cls("<records>" if number == 1 else f"<records-{number}>", in_memory=True)
        vars(source)["_records"] = records
        return source

    @property
    def records(self) -> Iterable[object]:
        records: Iterable[object] = vars(self)["_records"]
        return records


def as_sources(given: SourceLike | Iterable[SourceLike]) -> list[Source]:
    """With absolute paths, so that an index can be refreshed from any folder."""
    sources, record_numbers = [], itertools.count(1)
    for each in _one_by_one(given):
        if isinstance(each, str | os.PathLike):
            sources.append(_absolute(Source(os.fspath(each))))
        elif isinstance(each, Source):
            sources.append(each if each.in_memory else _absolute(each))
        elif isinstance(each, Iterable) and not isinstance(each, Mapping | bytes):
            sources.append(GivenRecords.of(each, next(record_numbers)))
        else:
            raise SourceError(f"A source is a path or an iterable of records, not a {type(each).__name__}.")
    return list({source.path: source for source in sources}.values())


def _one_by_one(given: object) -> Iterable[object]:
    if isinstance(given, Source | str | bytes | Mapping) or not isinstance(given, Iterable):
        return [given]
    rest = iter(given)
    first = list(itertools.islice(rest, 1))
    whole = itertools.chain(first, rest)
    return [whole] if first and isinstance(first[0], Mapping) else whole


def _absolute(source: Source) -> Source:
    if not source.path:  # an unset shell variable must not publish the folder
        raise SourceError("The name of a source is empty. Give . for the current folder.")
    return msgspec.structs.replace(source, path=str(Path(source.path).resolve()))
