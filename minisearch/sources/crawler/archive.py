"""A site's WARC file, and the journal in which a crawl gathers the next one."""

import contextlib
import gzip
import os
import re
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import filelock
import xxhash

from minisearch.errors import StorageError
from minisearch.extract.addresses import host_of
from minisearch.sources import durable
from minisearch.sources.crawler import records
from minisearch.sources.crawler.response import Response

_RESUMABLE_SECONDS = 7 * 24 * 3600
_READ_BYTES = 1 << 15


class Capture(NamedTuple):
    """Where a record lies, and enough of it to compare one crawl with the next."""

    file: BinaryIO
    offset: int
    length: int
    digest: int | None  # of the body; None for a redirect

    def packed(self) -> bytes:
        self.file.seek(self.offset)
        return self.file.read(self.length)

    def response(self) -> Response:
        return records.parse(gzip.decompress(self.packed())).response


def archive_name(addresses: Sequence[str]) -> str:
    ordered = sorted(set(addresses))
    host = re.sub(r"[^\w.-]", "-", host_of(ordered[0]))[:100]
    return f"{host}-{xxhash.xxh3_64_hexdigest(' '.join(ordered).encode())[:8]}.warc.gz"


class Archive:
    def __init__(self, path: Path, files: contextlib.ExitStack) -> None:
        self.path, self._files = path, files
        self.earlier = _captures(files.enter_context(path.open("rb"))) if path.exists() else {}
        self._journal_path = path.with_suffix(".journal")
        self._journal = files.enter_context(self._journal_path.open("a+b"))
        is_recent = time.time() - self._journal_path.stat().st_mtime < _RESUMABLE_SECONDS
        self.resumed = _captures(self._journal) if is_recent else {}
        # A crawl that was killed may have left half a record.
        self._journal.truncate(max((each.offset + each.length for each in self.resumed.values()), default=0))

    def append(self, response: Response, packed: bytes) -> Capture:
        offset = self._journal.seek(0, os.SEEK_END)
        self._journal.write(packed)
        self._journal.flush()
        return Capture(self._journal, offset, len(packed), _digest(response))

    def finish(self, captures: Mapping[str, Capture]) -> None:
        """Make `captures` the archive in one rename. With none, it stays as it was."""
        draft = self.path.with_suffix(".new")
        if captures:
            with draft.open("wb") as file:
                file.write(records.opening_record(self.path.name))
                file.writelines(captures[address].packed() for address in sorted(captures))
        self._files.close()  # Windows does not replace an open file
        if captures:
            durable.sync(self.path.parent.parent)
            durable.replace(draft, self.path)
        self._journal_path.unlink()  # last, so that the pages are always in one file or the other


@contextlib.contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        path.parent.mkdir(exist_ok=True)
        with filelock.FileLock(path.with_suffix(".lock"), blocking=False), contextlib.ExitStack() as files:
            yield Archive(path, files)
    except filelock.Timeout:
        raise StorageError(f"Another process is crawling into {path}. Try again later.") from None
    except OSError as error:
        raise StorageError(f"Cannot write the archive {path}: {error.strerror or error}") from error


def _digest(response: Response) -> int | None:
    return xxhash.xxh3_64_intdigest(response.body) if response.status == 200 else None


def _captures(file: BinaryIO) -> dict[str, Capture]:
    """The records before the first incomplete or damaged one. Those after it are simply fetched again."""
    captures, offset = {}, file.seek(0)
    while inflated := _next_gzip_member(file):
        address, response = records.parse(inflated)
        if address:
            captures[address] = Capture(file, offset, file.tell() - offset, _digest(response))
        offset = file.tell()
    return captures


def _next_gzip_member(file: BinaryIO) -> bytes:
    inflater, pieces = zlib.decompressobj(wbits=31), []
    with contextlib.suppress(zlib.error):
        while not inflater.eof and (piece := file.read(_READ_BYTES)):
            pieces.append(inflater.decompress(piece))
    file.seek(-len(inflater.unused_data), os.SEEK_CUR)
    return b"".join(pieces) if inflater.eof else b""
