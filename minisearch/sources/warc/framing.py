"""Cuts a WARC file into records, and finds the next record after a bad one.

warcio's own iterator returns half a record from a truncated file and stops at bad gzip, both silently.
"""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from minisearch.page import MAX_PAGE_BYTES
from minisearch.sources.warc.members import GZIP_MAGIC, Member, find_member

DAMAGED, TRUNCATED = "damaged WARC record", "truncated WARC file"
_MAX_HEADER_BYTES = 1 << 18
_MAX_BLOCK_BYTES = MAX_PAGE_BYTES + _MAX_HEADER_BYTES
_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n\Z")

Report = Callable[[int, str], None]  # the offset in the file, and the fault


class Place(NamedTuple):
    offset: int  # in the file, of the record or of the gzip member that holds it
    within: int  # that member; above 0 only when records were compressed together


class Record(NamedTuple):
    place: Place
    fields: dict[str, str]
    block: bytes  # cut off a little above the largest page


def read_records(path: Path, report: Report, offset: int = 0) -> Iterator[Record]:
    with path.open("rb") as file:
        file.seek(offset)
        opening = file.read(len(GZIP_MAGIC))
        # Browsers unpack a download and keep its name, and a damaged file may have lost its opening.
        if opening == GZIP_MAGIC or (path.suffix.lower() == ".gz" and opening != b"WAR"):
            yield from _packed_records(file, offset, report)
        else:
            file.seek(offset)
            yield from _records(file, lambda position: Place(position, 0), report)


def read_fields(stream: BinaryIO) -> dict[str, str]:
    """WARC or HTTP header lines, by lower-case name. The values of a repeated name are joined by newlines."""
    fields: dict[str, str] = {}
    name, room = "", _MAX_HEADER_BYTES
    while (line := stream.readline(room)).strip():
        room -= len(line)
        text = line.decode(errors="replace")
        if text[0] in " \t" and name:
            fields[name] += f" {text.strip()}"
        else:
            name, _, value = text.partition(":")
            name, value = name.strip().lower(), value.strip()
            fields[name] = f"{fields[name]}\n{value}" if name in fields else value
    return fields


def _packed_records(file: BinaryIO, offset: int, report: Report) -> Iterator[Record]:
    size, is_lost = file.seek(0, io.SEEK_END), False
    while offset < size:
        member = Member(file, offset)
        try:
            yield from _member_records(member, offset, report)
        except (EOFError, zlib.error) as error:
            if not is_lost:  # what only looks like a member, inside a damaged one, is not a second fault
                report(offset, TRUNCATED if isinstance(error, EOFError) else DAMAGED)
            offset, is_lost = find_member(file, offset + 1) or size, True
        else:
            offset, is_lost = member.end, False


def _member_records(member: Member, offset: int, report: Report) -> Iterator[Record]:
    faults = []  # held back, as a failed checksum would report the same damage again
    stream = io.BufferedReader(member, 1 << 16)
    yield from _records(stream, lambda position: Place(offset, position), lambda *fault: faults.append(fault))
    for _ in faults:  # the member is whole, so a record that ends early is not a truncated file
        report(offset, DAMAGED)


def _records(stream: BinaryIO, place_of: Callable[[int], Place], report: Report) -> Iterator[Record]:
    line, _ = _next_line(stream)
    while line:
        after_line = stream.tell()
        start, is_whole = after_line - len(line), line.endswith(b"\n")
        if _VERSION_LINE.match(line):
            fields, is_whole = read_fields(stream), False
            length = fields.get("content-length", "")
            if length.isdecimal() and len(length) < 16:
                block, is_whole = _read_block(stream, int(length))
                line, blank_lines = _next_line(stream)
                if is_whole and (blank_lines >= 2 or not line or _VERSION_LINE.match(line)):
                    yield Record(place_of(start), fields, block)
                    continue
            stream.seek(after_line)  # a wrong length may have run over good records
        line = _next_version_line(stream)
        report(start, DAMAGED if line or is_whole else TRUNCATED)


def _read_block(stream: BinaryIO, length: int) -> tuple[bytes, bool]:
    """The block's opening, and whether all of it is there."""
    block = stream.read(min(length, _MAX_BLOCK_BYTES))
    missing = length - len(block)
    while missing and (piece := stream.read(min(missing, 1 << 20))):
        missing -= len(piece)
    return block, not missing


def _next_line(stream: BinaryIO) -> tuple[bytes, int]:
    """The next line that is not blank, and how many blank ones came first."""
    blank_lines = 0
    while (line := stream.readline(_MAX_HEADER_BYTES)).isspace():
        blank_lines += 1
    return line, blank_lines


def _next_version_line(stream: BinaryIO) -> bytes:
    while line := stream.readline(_MAX_HEADER_BYTES):
        if found := _VERSION_LINE.search(line):  # a writer that was interrupted resumes in mid-line
            return found[0]
    return b""
