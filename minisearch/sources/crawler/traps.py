"""Notices the parts of a site that have no end."""

import re
from collections import Counter

import xxhash

MAX_ADDRESS_CHARACTERS = 2000
MAX_SEGMENT_REPEATS = 3
MAX_LINK_DEPTH = 1000
MAX_REPETITIVE_PAGES = 100

GROWING = "crawler trap: an ever-growing address"
TOO_DEEP = f"crawler trap: more than {MAX_LINK_DEPTH:,} links from the start"
REPETITIVE = "crawler trap: an endless series of pages that say nothing new"

_VARIABLE_PART = re.compile(r"\d+|(?<==)[^&]+")
_NUMBER = re.compile(rb"\b\d+(?:st|nd|rd|th)?\b")


def address_trap(address: str, depth: int) -> str:
    """Why `address` looks like part of a trap; empty if it does not."""
    parts = Counter(part for part in re.split(r"[/?&]", address)[3:] if part and not part.isdecimal())
    if len(address) > MAX_ADDRESS_CHARACTERS or max(parts.values(), default=0) > MAX_SEGMENT_REPEATS:
        return GROWING
    return TOO_DEEP if depth > MAX_LINK_DEPTH else ""


class Repetition:
    """A calendar differs from a long run of numbered articles in that only its numbers change."""

    def __init__(self) -> None:
        self._wordings: set[int] = set()
        self._repeats: Counter[str | int] = Counter()

    def is_endless(self, address: str, text: bytes) -> bool:
        """Note a page that leads somewhere new, and say whether its kind has done so too often."""
        host, _, path = address.partition("://")[2].partition("/")
        shape = _VARIABLE_PART.sub("#", path)
        wording = xxhash.xxh3_64_intdigest(text if shape == path else _NUMBER.sub(b"", text))
        if wording not in self._wordings:
            self._wordings.add(wording)
            return False
        kinds = (f"{host}/{shape}", wording)
        self._repeats.update(kinds)
        return max(self._repeats[kind] for kind in kinds) > MAX_REPETITIVE_PAGES
