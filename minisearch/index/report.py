"""The summary of a build, which a generation keeps so that a build with nothing to do can repeat it."""

import dataclasses
from pathlib import Path

import msgspec
import zstandard

from minisearch.index.catalogue import Catalogue
from minisearch.index.standing import StandingReader
from minisearch.sources.source import Skipped

_REPORT = "report.json.zst"


@dataclasses.dataclass(frozen=True)
class BuildReport:
    pages: int
    links: int
    dangling: list[str]  # ids of the pages that link to no page of the index
    traps: list[list[str]]
    skipped: list[Skipped]
    parsed: int  # pages that were new or changed, and so had to be read


def write_report(folder: Path, report: BuildReport) -> None:
    """Without the dangling pages, which are stored already and may be all of them."""
    text = msgspec.json.encode(dataclasses.replace(report, dangling=[]))
    (folder / _REPORT).write_bytes(zstandard.compress(text, 1))


def read_report(folder: Path) -> BuildReport:
    ids = Catalogue(folder).ids
    dangling = [ids[number] for number in StandingReader(folder, len(ids)).dangling().tolist()]
    return dataclasses.replace(_stored_report(folder), dangling=dangling)


def earlier_skips(folder: Path) -> list[Skipped]:
    try:
        return _stored_report(folder).skipped
    except (OSError, zstandard.ZstdError, msgspec.DecodeError):  # only the store has to be whole
        return []


def _stored_report(folder: Path) -> BuildReport:
    return msgspec.json.decode(zstandard.decompress((folder / _REPORT).read_bytes()), type=BuildReport)
