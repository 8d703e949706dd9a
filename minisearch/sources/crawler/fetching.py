"""One request, within the limits. The only module that knows the HTTP client."""

import contextlib
import os
import re
from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple

import aiohttp
import yarl

from minisearch.extract.addresses import path_of, resolve
from minisearch.extract.formats import is_readable
from minisearch.sources.crawler.credentials import Credentials
from minisearch.sources.crawler.options import Limits
from minisearch.sources.crawler.response import (
    KEPT_HEADERS,
    REDIRECTS,
    CutOffError,
    FetchError,
    Headers,
    Response,
)
from minisearch.sources.crawler.spelling import without_credentials

AGENT_NAME = "minisearch"
USER_AGENT = f"{AGENT_NAME} (site search crawler)"

_LONGEST_HEADER_BYTES = 64 << 10  # a Content-Security-Policy can outgrow the client's 8 KB
_UNPRINTABLE = re.compile(r"[^ -~]")


class Request(NamedTuple):
    address: str
    conditions: Mapping[str, str] = {}
    opening_bytes: int | None = None  # read this much of a file of any type, instead of a whole document


class Fetcher:
    def __init__(self, session: aiohttp.ClientSession, credentials: Credentials, limits: Limits) -> None:
        self._session, self._credentials, self._limits = session, credentials, limits

    async def fetch(self, request: Request) -> tuple[Response, str]:
        """The response and its Retry-After. Redirects are left to the caller, who knows the scope."""
        url = yarl.URL(request.address, encoded=True)
        headers = {**request.conditions, **self._credentials.headers_for(request.address)}
        try:
            async with self._session.get(url, headers=headers, allow_redirects=False) as reply:
                body = await self._read(reply, request) if reply.status == 200 else b""
                response = Response(reply.status, _kept_headers(reply, request.address), body)
                return response, reply.headers.get("Retry-After", "")
        except TimeoutError:
            raise CutOffError(f"took more than {self._limits.response_seconds:g} s") from None
        except aiohttp.ClientError as error:
            raise FetchError(_cause(error)) from None  # the client's errors hold the request's headers

    async def _read(self, reply: aiohttp.ClientResponse, request: Request) -> bytes:
        content_type = reply.headers.get("Content-Type", "")
        if not request.opening_bytes and not is_readable(content_type, path_of(request.address)):
            return b""
        body = bytearray()
        async for piece in reply.content.iter_any():
            body += piece
            if request.opening_bytes and len(body) >= request.opening_bytes:
                return bytes(body[: request.opening_bytes])
            if len(body) > self._limits.response_bytes:
                raise CutOffError(f"larger than {self._limits.response_bytes / (1 << 20):g} MB")
        return bytes(body)


@contextlib.asynccontextmanager
async def open_fetcher(credentials: Credentials, limits: Limits) -> AsyncIterator[Fetcher]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),  # the crawl bounds each host; a queue here would time out
        headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip, deflate"},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=limits.response_seconds),
        max_line_size=_LONGEST_HEADER_BYTES,
        max_field_size=_LONGEST_HEADER_BYTES,
    ) as session:
        yield Fetcher(session, credentials, limits)


def _kept_headers(reply: aiohttp.ClientResponse, address: str) -> Headers:
    if reply.status in REDIRECTS:
        location = reply.headers.get("Location", "").encode(errors="surrogateescape").decode(errors="replace")
        target = location and resolve(address, location)
        return (("Location", without_credentials(target)),) if target else ()
    values = ((name, value) for name in KEPT_HEADERS for value in reply.headers.getall(name, ()))
    return tuple((name, _UNPRINTABLE.sub(" ", value).strip()) for name, value in values if name != "Location")


def _cause(error: aiohttp.ClientError) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return "the TLS certificate is not trusted"
        case aiohttp.ClientSSLError():
            return "the TLS handshake failed"
        case aiohttp.ClientConnectorDNSError():
            return "the host name is unknown"
        case aiohttp.ClientConnectorError(errno=int(number)):
            return f"cannot connect: {os.strerror(number).lower()}"
        case aiohttp.ClientPayloadError():
            return "the body is incomplete or damaged"
        case aiohttp.ClientResponseError():
            return "the response is not valid HTTP"
    return "the connection failed"
