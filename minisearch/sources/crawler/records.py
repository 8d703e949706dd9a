"""A response as one gzipped WARC record, and back."""

import gzip
import http
import io
from typing import NamedTuple

from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from minisearch.sources.crawler.fetching import USER_AGENT
from minisearch.sources.crawler.response import KEPT_HEADERS, Response

_COMPRESSION_LEVEL = 2  # the usual 9 would cost more time than parsing


class Record(NamedTuple):
    address: str  # empty for the record that opens a file
    response: Response


def opening_record(file_name: str) -> bytes:
    writer = BufferWARCWriter(gzip=False)
    about = {"software": USER_AGENT, "format": "WARC File Format 1.0", "robots": "obey"}
    writer.write_record(writer.create_warcinfo_record(file_name, about))
    return gzip.compress(writer.get_contents())


def pack(address: str, response: Response) -> bytes:
    status = f"{response.status} {http.HTTPStatus(response.status).phrase}"
    headers = [*response.headers, ("Content-Length", str(len(response.body)))]
    writer = BufferWARCWriter(gzip=False)
    record = writer.create_warc_record(
        address,
        "response",
        io.BytesIO(response.body),
        len(response.body),
        http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
    )
    writer.write_record(record)
    return gzip.compress(writer.get_contents(), _COMPRESSION_LEVEL)


def parse(inflated: bytes) -> Record:
    record = next(ArchiveIterator(io.BytesIO(inflated)))
    if record.rec_type != "response":
        return Record("", Response(0))
    headers = tuple((name, value) for name, value in record.http_headers.headers if name in KEPT_HEADERS)
    response = Response(int(record.http_headers.get_statuscode()), headers, record.raw_stream.read())
    return Record(record.rec_headers.get_header("WARC-Target-URI"), response)
