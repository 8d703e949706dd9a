"""Reads a PDF's text layer, with a section for each page."""

import contextlib
import re
import threading
import zlib

import pypdfium2

from minisearch.errors import PageError
from minisearch.extract.html import one_line
from minisearch.extract.plain import title_line, unwrap
from minisearch.page import MAX_PAGE_BYTES, Page

MAX_INFLATED_BYTES = 1 << 30  # in all; one stream may be as large as a page

_STREAM_START = re.compile(rb">>\s*stream\r?\n")
_UNREAD_STREAM = re.compile(rb"/(?:Subtype\s*/Image|EmbeddedFile)\b")
_PDFIUM = threading.Lock()  # the library is not thread-safe, even across documents
_WRAPPING_HYPHEN = re.compile("[\x02\xad\ufffe](?:\r\n)?")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
# What authoring programs fill in when the author gives no title.
_PLACEHOLDER_TITLE = re.compile(
    r"^(untitled|microsoft word - .*)$|\.(docx?|dvi|indd|pdf|tex)$", re.IGNORECASE
)


def read_pdf(page: Page, data: bytes) -> Page:
    _check_inflation(data)
    try:
        with _PDFIUM, contextlib.closing(pypdfium2.PdfDocument(data)) as document:
            title, texts = _declared_title(document), _page_texts(document)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise PageError("PDF that needs a password" if is_locked else "damaged PDF") from error
    if not texts:
        raise PageError("PDF with no text layer")
    page.title = title or title_line(texts[min(texts)])
    # Not "Page 3", which would make every PDF a strong match for a common word.
    sections = (
        f"hp. {number}\tpage={number}\np{' '.join(unwrap(text).split())}\n" for number, text in texts.items()
    )
    page.text = "".join(sections).encode(errors="replace")
    page.joins = bytes(2 * len(texts))
    return page


def _check_inflation(data: bytes) -> None:
    """PDFium inflates a stream whole, with no limit of its own."""
    total = 0
    for piece in data.split(b"endstream"):
        start = _STREAM_START.search(piece)
        if not start or _UNREAD_STREAM.search(piece[: start.start()].rpartition(b"endobj")[2]):
            continue
        with contextlib.suppress(zlib.error):  # it is stored some other way
            size = len(zlib.decompressobj().decompress(piece[start.end() :], MAX_PAGE_BYTES + 1))
            if size > MAX_PAGE_BYTES or (total := total + size) > MAX_INFLATED_BYTES:
                most = MAX_PAGE_BYTES if size > MAX_PAGE_BYTES else MAX_INFLATED_BYTES
                raise PageError(f"PDF that inflates to more than {most >> 20:,} MB")


def _declared_title(document: pypdfium2.PdfDocument) -> str:
    try:
        title = one_line(_CONTROL.sub("", document.get_metadata_value("Title")))
    except UnicodeDecodeError:
        return ""
    return "" if _PLACEHOLDER_TITLE.search(title) else title


def _page_texts(document: pypdfium2.PdfDocument) -> dict[int, str]:
    """By page number, for the pages that have any."""
    texts, size = {}, 0
    for number, sheet in enumerate(document, 1):
        with contextlib.closing(sheet):
            text = _CONTROL.sub(" ", _WRAPPING_HYPHEN.sub("", sheet.get_textpage().get_text_range()))
        if (size := size + len(text)) > MAX_PAGE_BYTES:
            raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MB")
        if text.strip():
            texts[number] = text
    return texts
