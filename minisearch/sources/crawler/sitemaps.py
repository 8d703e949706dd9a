"""Reads a sitemap or a sitemap index: XML or plain text, gzipped or not."""

import contextlib
import io
import zlib
from typing import NamedTuple
from xml.etree import ElementTree

from minisearch.extract.addresses import is_web_address

SITEMAP_BYTES = 50 << 20  # the protocol's own limit, after decompression


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]
    is_damaged: bool = False  # the lists hold what came before the damage


def read_sitemap(data: bytes) -> Sitemap:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, SITEMAP_BYTES)
        except zlib.error:
            return Sitemap([], [], is_damaged=True)
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.startswith(b"<"):
        lines = map(str.strip, data.decode(errors="replace").splitlines())
        return Sitemap([line for line in lines if is_web_address(line)], [])
    found = Sitemap([], [])
    lists = {"url": found.pages, "sitemap": found.sitemaps}
    with contextlib.suppress(ElementTree.ParseError, LookupError, ValueError):  # the last two: encodings
        for _, element in ElementTree.iterparse(io.BytesIO(data)):
            if (entries := lists.get(element.tag.rpartition("}")[2])) is not None:
                if location := element.findtext("{*}loc", "").strip():
                    entries.append(location)
                element.clear()
        return found
    return found._replace(is_damaged=True)
