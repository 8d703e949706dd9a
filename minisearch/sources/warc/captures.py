"""Notes what each record says of its address, without keeping its body."""

import functools
import re
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import xxhash

from minisearch.extract.addresses import resolve
from minisearch.sources.source import Skipped
from minisearch.sources.warc.framing import DAMAGED, Place, Record, read_records
from minisearch.sources.warc.responses import NO_STATUS, Response, response_in

_NOT_MODIFIED = 304
_CAPTURE_TYPES = ("response", "resource", "revisit")
_HEADERS_THAT_MATTER = ("content-type", "content-language", "x-robots-tag", "location")
_OTHER_METHOD = re.compile(rb"(?!GET )[A-Z]+ ")


class Payload(msgspec.Struct, frozen=True, order=True, gc=False):
    path: str
    place: Place
    size: int
    digest: int


class Capture(msgspec.Struct, gc=False):
    address: str
    time: float
    source: int
    status: int
    headers: dict[str, str]  # shared between captures, so never changed
    payload: Payload | None  # None for a revisit, until its original is found
    names: tuple[str, ...]  # by which revisits refer to it or, for a revisit, by which it refers


def payload_digest(response: Response) -> int:
    codings = [response.headers.get(name) for name in ("content-encoding", "transfer-encoding")]
    return xxhash.xxh3_128_intdigest(response.payload, xxhash.xxh3_64_intdigest(ascii(codings).encode()))


def list_captures(path: Path, source: int, skipped: list[Skipped]) -> list[Capture]:
    def report(offset: int, fault: str) -> None:
        skipped.append(Skipped(f"{path.name}, byte {offset}", fault))

    captures: list[tuple[Capture, tuple[str, ...]]] = []
    not_gets: set[str] = set()  # the answer to a POST or a HEAD is not the page
    for record in read_records(path, report):
        kind = record.fields.get("warc-type")
        if kind == "request" and _OTHER_METHOD.match(record.block):
            not_gets.update(_exchange(record))
        elif kind in _CAPTURE_TYPES and (address := _address(record.fields.get("warc-target-uri", ""))):
            try:
                captures.append((_capture(record, address, path, source), _exchange(record)))
            except ValueError:
                skipped.append(Skipped(address, DAMAGED))
    return [capture for capture, exchange in captures if not_gets.isdisjoint(exchange)]


def resolve_revisits(captures: list[Capture]) -> None:
    """Give each revisit the payload that it repeats. `captures` are oldest first."""
    wanted = {name for capture in captures if not capture.payload for name in capture.names}
    originals = {name: each for each in captures if each.payload for name in each.names if name in wanted}
    latest: dict[str, Capture] = {}
    for capture in captures:
        if capture.payload is None or capture.status == _NOT_MODIFIED:
            references = () if capture.payload else capture.names
            original = next((originals[name] for name in references if name in originals), None)
            if not original and (capture.status == _NOT_MODIFIED or not references):
                original = latest.get(capture.address)
            capture.payload = original.payload if original else None
            if original and capture.status in (NO_STATUS, _NOT_MODIFIED):
                # A 304 has no content, so any type that it gives is the server's default.
                own = {name: value for name, value in capture.headers.items() if name != "content-type"}
                capture.status, capture.headers = original.status, original.headers | own
        if capture.payload and capture.status == 200:
            latest[capture.address] = capture
        capture.names = ()  # a third of its memory


def _capture(record: Record, address: str, path: Path, source: int) -> Capture:
    fields, response = record.fields, response_in(record)
    time = _time(fields.get("warc-date", ""))
    headers = _shared_headers(*map(response.headers.get, _HEADERS_THAT_MATTER))
    names = [fields.get("warc-payload-digest", "")]
    if fields["warc-type"] == "revisit":
        payload = None
        if "warc-refers-to-date" in fields:
            target = _address(fields.get("warc-refers-to-target-uri", address))
            names.insert(0, f"{target} {_time(fields['warc-refers-to-date'])}")
        names.insert(0, fields.get("warc-refers-to", ""))
    elif response.status == NO_STATUS:
        raise ValueError("not an HTTP response")
    else:
        payload = Payload(str(path), record.place, len(response.payload), payload_digest(response))
        names += fields.get("warc-record-id", ""), f"{address} {time}"
    return Capture(address, time, source, response.status, headers, payload, tuple(filter(None, names)))


@functools.lru_cache(256)
def _shared_headers(*values: str | None) -> dict[str, str]:
    pairs = zip(_HEADERS_THAT_MATTER, values, strict=True)
    return {name: value for name, value in pairs if value is not None}


def _exchange(record: Record) -> tuple[str, ...]:
    """Ids that a request and its response share. Either one may name the other."""
    return (
        *record.fields.get("warc-record-id", "").split(),
        *record.fields.get("warc-concurrent-to", "").split(),
    )


def _address(uri: str) -> str:
    uri = uri.strip("<>")  # wget writes these brackets
    return resolve(uri, uri)


def _time(date: str) -> float:
    moment = datetime.fromisoformat(date)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
