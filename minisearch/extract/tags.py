"""Reads the tags and entities of serialised HTML.

The parser's serialisation is regular: names are lower-case, every attribute is `name="value"`, and
there are only six entities.
"""

import numpy as np

from minisearch.extract.rules import (
    ATTRIBUTE_SEED,
    ELEMENT_TRAITS,
    HAS_ALT,
    HAS_DECLARATIONS,
    HAS_ID,
    HAS_NAME,
    HAS_TARGET,
    HAS_WORDS,
    LINK,
    TAG_SEED,
    extend_hash,
    traits_of,
)
from minisearch.kernel import Array, Record, helper
from minisearch.page import SPACE

OPEN, CLOSE, QUOTE, AMPERSAND, SEMICOLON, EQUALS, SLASH, BANG, QUERY, DASH, HASH = b'<>"&;=/!?-#'
_A, _L, _G, _Q = b"algq"

# `id`, `target` and `alt` are where those values start in the markup, or 0. A value ends at a quote.
TAG = np.dtype([(name, np.int64) for name in ("traits", "id", "target", "alt")])


@helper
def read_byte(markup: Array, at: int) -> tuple[int, int]:
    """The byte that the markup stands for here, and where the next one starts."""
    byte = int(markup[at])
    if byte != AMPERSAND:
        return byte, at + 1
    letter = markup[at + 1]
    if letter == _A:
        return AMPERSAND, at + len("&amp;")
    if letter == _L:
        return OPEN, at + len("&lt;")
    if letter == _G:
        return CLOSE, at + len("&gt;")
    if letter == HASH:
        return SPACE, at + len("&#13;")
    return (QUOTE if letter == _Q else SPACE), at + len("&nbsp;")


@helper
def skip_to(markup: Array, at: int, byte: int) -> int:
    while at < len(markup) and markup[at] != byte:
        at += 1
    return at


@helper
def skip_comment(markup: Array, start: int) -> int:
    """Also skips a doctype or a processing instruction."""
    at = skip_to(markup, start, CLOSE)
    if markup[start + 2] == DASH and markup[start + 1] == BANG:
        while at < len(markup) and not (at >= start + 6 and markup[at - 1] == markup[at - 2] == DASH):
            at = skip_to(markup, at + 1, CLOSE)
    return at + 1


@helper
def read_tag(markup: Array, at: int, rules: Array, tag: Record) -> int:
    key = TAG_SEED
    while markup[at] != SPACE and markup[at] != CLOSE:
        key = extend_hash(key, markup[at])
        at += 1
    tag.traits = traits_of(rules, key)
    tag.id = tag.target = tag.alt = 0
    while at < len(markup) and markup[at] == SPACE:
        at = _read_attribute(markup, at + 1, rules, tag)
    return at + 1


@helper
def _read_attribute(markup: Array, at: int, rules: Array, tag: Record) -> int:
    key = extend_hash(ATTRIBUTE_SEED, markup[at])  # even = can open a name
    at += 1
    while at < len(markup) and markup[at] != EQUALS:
        key = extend_hash(key, markup[at])
        at += 1
    value = at + len('="')
    end = skip_to(markup, value, QUOTE)
    traits = traits_of(rules, key)
    if not traits or end >= len(markup):
        return end + 1
    tag.traits |= traits & ELEMENT_TRAITS
    if traits & (HAS_WORDS | HAS_DECLARATIONS):
        separator = SPACE if traits & HAS_WORDS else SEMICOLON
        tag.traits |= _word_traits(markup, value, end, extend_hash(key, EQUALS), separator, rules)
    elif traits & HAS_TARGET:
        tag.target = value
    elif traits & HAS_ALT:
        tag.alt = value
    elif end > value and (traits & HAS_ID or (traits & HAS_NAME and tag.traits & LINK and not tag.id)):
        tag.id = value
    return end + 1


@helper
def _word_traits(markup: Array, start: int, end: int, name_key: int, separator: int, rules: Array) -> int:
    traits = 0
    key = name_key
    for at in range(start, end + 1):
        byte = markup[at]
        if at == end or byte == separator:
            traits |= traits_of(rules, key)
            key = name_key
        elif byte > SPACE:
            key = extend_hash(key, byte | 0x20)  # lower-cases letters and leaves - : ! alone
    return traits
