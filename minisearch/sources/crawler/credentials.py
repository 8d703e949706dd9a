"""Decides which requests carry the user's secrets. No message here repeats one."""

import base64
import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote_to_bytes, urlsplit

from minisearch.errors import UsageError
from minisearch.sources.crawler.scope import web_address
from minisearch.sources.crawler.spelling import origin_of, tidy

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e]+")


class Credentials:
    """`headers` belong to the first address's origin, and user:password@ to that of its own address."""

    def __init__(self, urls: Sequence[str], headers: Mapping[str, str]) -> None:
        if not all(
            _HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(headers[name]) for name in headers
        ):
            raise UsageError("A header must look like 'Name: value', in ASCII and on one line.")
        addresses = [web_address(url) for url in urls]
        self._headers: dict[str, dict[str, str]] = {origin_of(tidy(address)): {} for address in addresses}
        for address in addresses:
            parts = urlsplit(address)
            if parts.username or parts.password:
                pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
                basic = f"Basic {base64.b64encode(pair).decode()}"
                self._headers[origin_of(tidy(address))]["Authorization"] = basic
        self._headers[origin_of(tidy(addresses[0]))] |= {name.title(): headers[name] for name in headers}

    def headers_for(self, address: str) -> dict[str, str]:
        origin = origin_of(address)
        # What may go to a host in the clear may go to it encrypted, but never the reverse.
        return self._headers.get(origin, self._headers.get(origin.replace("https://", "http://"), {}))
