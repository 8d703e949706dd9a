"""Turns plain text into blocks."""

import re

from minisearch.page import Page

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def read_plain_text(page: Page, text: str) -> Page:
    """Fill in `page.text`. A blank line ends a block; other line breaks are only wrapping."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _PARAGRAPH_BREAK.split(text))
    blocks = [f"p{paragraph}\n" for paragraph in paragraphs if paragraph]
    page.text = "".join(blocks).encode(errors="replace")
    page.joins = bytes(len(blocks))
    return page
