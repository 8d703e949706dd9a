"""The prose of a document or an indexed page: its title and blocks, with a blank line after each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from minisearch.extract.formats import Format, read_document
from minisearch.extract.html import decode_text
from minisearch.page import CODE, CONTENT_BIT, HEADING, Page
from minisearch.search.results import PageView

if TYPE_CHECKING:
    from minisearch.search.searcher import Index


def find_page(index: "Index", name: str) -> PageView:
    """By its id or its URL."""
    catalogue = index.reader.catalogue
    page = index.page(catalogue.ids[catalogue.find(name)])
    assert page is not None
    return page


def page_prose(index: "Index", name: str) -> str:
    page = find_page(index, name)
    prose = [block.text for block in page.blocks if block.kind != "code"]
    return _joined(page.title, prose or [block.text for block in page.blocks])


def document_prose(data: bytes, kind: Format) -> str:
    """Without code and furniture, unless there is nothing else. Raises PageError."""
    if kind is Format.TEXT:
        return decode_text(data)
    page = read_document(Page(""), data, kind.value)
    lines = [line.partition(b"\t")[0] for line in page.text.split(b"\n") if line]
    unread = (CODE, HEADING) if kind is Format.PDF else (CODE,)  # a PDF's headings are its page numbers
    prose = [line for line in lines if line[0] & CONTENT_BIT and line[0] not in unread]
    return _joined(page.title, [line[1:].decode().replace("\r", "\n") for line in prose or lines])


def _joined(title: str, blocks: Sequence[str]) -> str:
    return "\n\n".join([title, *blocks] if title and title not in blocks[:1] else blocks)
