"""Picks the reader for a document: HTML, PDF, Markdown or plain text."""

import enum
import re

from minisearch.errors import PageError
from minisearch.extract.addresses import is_web_address, path_of
from minisearch.extract.html import decode_text, language_tag, one_line, read_html
from minisearch.extract.plain import read_plain_text, title_line, unwrap
from minisearch.page import Page


class Format(enum.Enum):
    HTML = "text/html"
    PDF = "application/pdf"
    MARKDOWN = "text/markdown"
    TEXT = "text/plain"


HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_BY_SUFFIX = dict.fromkeys(HTML_SUFFIXES, Format.HTML) | {
    ".pdf": Format.PDF,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".txt": Format.TEXT,
}
DOCUMENT_SUFFIXES = tuple(suffix for suffix in _BY_SUFFIX if suffix not in HTML_SUFFIXES)
_BY_TYPE = {kind.value: kind for kind in Format} | {
    "application/xhtml+xml": Format.HTML,
    "application/x-pdf": Format.PDF,
    "text/x-markdown": Format.MARKDOWN,
}
_VAGUE_TYPES = ("", "application/octet-stream", "binary/octet-stream")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)


def format_of(content_type: str, name: str) -> Format | None:
    """The Content-Type decides. Where it is absent or vague, the ending of the path or address does."""
    media_type = content_type.partition(";")[0].partition(",")[0].strip().lower()
    declared = _BY_TYPE.get(media_type)
    if declared and declared is not Format.TEXT:
        return declared
    _, dot, ending = _file_name(name).lower().rpartition(".")
    named = _BY_SUFFIX.get(dot + ending)
    if media_type in _VAGUE_TYPES:
        return named if dot or media_type else Format.HTML
    # Most servers call Markdown plain text.
    return named if declared is Format.TEXT and named is Format.MARKDOWN else declared


def is_readable(content_type: str, name: str) -> bool:
    return format_of(content_type, name) is not None


def read_document(page: Page, data: bytes, content_type: str) -> Page:
    """Fill in `page`, which has its id and addresses, from its bytes. Raises PageError."""
    name = page.address or page.id
    charset = found[1] if (found := _CHARSET.search(content_type)) else None
    match format_of(content_type, name):
        case Format.HTML:
            return read_html(page, data, charset)
        case Format.PDF:
            from minisearch.extract.pdf import read_pdf

            read_pdf(page, data)
        case Format.MARKDOWN:
            from minisearch.extract.markdown import read_markdown

            read_markdown(page, decode_text(data, charset))
        case Format.TEXT:
            text = decode_text(data, charset)
            page.title = title_line(text)
            read_plain_text(page, unwrap(text))
        case None:
            raise PageError("not HTML, PDF, Markdown or plain text")
    page.language = language_tag(page.language)
    if page.text and not page.title:
        page.title = one_line(_file_name(name))
    return page


def _file_name(name: str) -> str:
    return (path_of(name) if is_web_address(name) else name).rpartition("/")[2]
