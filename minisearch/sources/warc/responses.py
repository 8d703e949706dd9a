"""The HTTP response in a record: its status, its headers, and its body as the server meant it."""

import io
import re
import zlib
from typing import NamedTuple

from minisearch.errors import PageError
from minisearch.page import MAX_PAGE_BYTES
from minisearch.sources.warc.framing import Record, read_fields
from minisearch.sources.warc.members import GZIP_MAGIC, GZIP_WINDOW

NO_STATUS = 0
_STATUS_LINE = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})[^\n]*\n")
_LIMIT = MAX_PAGE_BYTES + 1
_TOO_LARGE = f"larger than {MAX_PAGE_BYTES >> 20} MB"


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    payload: bytes  # as sent: perhaps chunked and compressed


def response_in(record: Record) -> Response:
    if record.fields.get("warc-type") == "resource":
        return Response(200, {"content-type": record.fields.get("content-type", "")}, record.block)
    stream, status, headers = io.BytesIO(record.block), NO_STATUS, {}
    # Interim responses, such as 103 Early Hints, come before the real one.
    while status < 200 and (found := _STATUS_LINE.match(record.block, stream.tell())):
        stream.seek(found.end())
        status, headers = int(found[1]), read_fields(stream)
    return Response(status, headers, stream.read())


def body_of(response: Response) -> bytes:
    body = response.payload
    if len(body) > MAX_PAGE_BYTES:
        raise PageError(_TOO_LARGE)
    applied = (
        f"{response.headers.get('content-encoding', '')},{response.headers.get('transfer-encoding', '')}"
    )
    for coding in reversed(re.findall(r"[\w-]+", applied.lower())):
        if len(body := _undo(coding, body)) > MAX_PAGE_BYTES:
            raise PageError(_TOO_LARGE)
    return body


def _undo(coding: str, body: bytes) -> bytes:
    import brotlicffi
    import zstandard
    from warcio.bufferedreaders import ChunkedDataReader

    try:
        match coding:
            case "chunked":
                body = ChunkedDataReader(io.BytesIO(body)).read()
            # Some tools store the decoded body under the original headers.
            case "gzip" | "x-gzip" if body.startswith(GZIP_MAGIC):
                body = zlib.decompressobj(GZIP_WINDOW).decompress(body, _LIMIT)
            case "deflate":  # servers send it with and without zlib's header
                has_header = int.from_bytes(body[:2]) % 31 == 0 and body[:1] and body[0] & 0x0F == 8
                window = zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS
                body = zlib.decompressobj(window).decompress(body, _LIMIT)
            case "br":
                body = brotlicffi.Decompressor().decompress(body, output_buffer_limit=_LIMIT)
            case "zstd":
                body = zstandard.ZstdDecompressor().stream_reader(body).read(_LIMIT)
    except (zlib.error, brotlicffi.error, zstandard.ZstdError) as error:
        raise PageError(f"damaged {coding} body") from error
    return body
