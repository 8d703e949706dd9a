"""Turns plain text into blocks."""

import re

from minisearch.page import Page

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_WRAP_IN_UNSPACED_TEXT = re.compile(rf"(?<={_UNSPACED})[ \t\r]*\n[ \t]*(?={_UNSPACED})")
_FIRST_LINE = re.compile(r"^.*[^\W_].*", re.MULTILINE)
_MAX_TITLE_LINE = 120


def unwrap(text: str) -> str:
    """Chinese is wrapped in the middle of words, so there a line break is not a space."""
    return _WRAP_IN_UNSPACED_TEXT.sub("", text)


def title_line(text: str) -> str:
    """The first line with a word in it, if it is short enough to be a title."""
    found = _FIRST_LINE.search(text[:2000])
    line = " ".join(found[0].split()) if found else ""
    return line if len(line) <= _MAX_TITLE_LINE else ""


def read_plain_text(page: Page, text: str) -> Page:
    """Fill in `page.text`. A blank line ends a block; other line breaks are only wrapping."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _PARAGRAPH_BREAK.split(text))
    blocks = [f"p{paragraph}\n" for paragraph in paragraphs if paragraph]
    page.text = "".join(blocks).encode(errors="replace")
    page.joins = bytes(len(blocks))
    return page
