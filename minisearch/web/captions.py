"""Fits titles into pictures. SVG cannot cut or measure text, so widths are estimated."""

import re
import unicodedata

FONT_SIZE = 12  # as in page.css
_SITE_NAME = re.compile(r" [-–—|·] | ?｜")


def text_width(text: str) -> float:
    return FONT_SIZE * sum(map(_ems, text))


def caption(title: str, room: float) -> str:
    """`title` without the site's name after it, cut to at most `room` pixels."""
    text = _SITE_NAME.split(title)[0] or title
    used = 0.0
    for length, character in enumerate(text):
        used += text_width(character)
        if used > room - FONT_SIZE and text_width(text[length:]) > room - used + text_width(character):
            return text[:length].rstrip() + "…"
    return text


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…":
        return 1.0
    if character in " fijlrtI.,:;'()":
        return 0.36
    return 0.72 if character.isupper() else 0.61
