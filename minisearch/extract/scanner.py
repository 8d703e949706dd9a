"""One pass over a page's serialised tree that writes its blocks of text and its links.

Walking the tree from Python would cost several times the parse. Serialising it is one fast call, and
leaves markup in which every element is closed, so a stack is all that this scanner needs.
"""

from typing import NamedTuple

import numpy as np

from minisearch.extract.rules import (
    BLOCK,
    BREAK,
    FRAME,
    HIDDEN,
    IMAGE,
    IS_CODE,
    IS_DEFINITION,
    IS_HEADING,
    IS_MAIN_HEADING,
    ITEM,
    LINK,
    MAIN,
    NAVIGATION,
    NOFOLLOW,
    PROMOTION,
    SECTION,
    SILENT,
    SPACED,
    UNFOLDS,
    VOID,
    rule_table,
)
from minisearch.extract.tags import (
    BANG,
    HASH,
    OPEN,
    QUERY,
    QUOTE,
    SLASH,
    TAG,
    read_byte,
    read_tag,
    skip_comment,
    skip_to,
)
from minisearch.kernel import Array, Record, helper, kernel
from minisearch.page import (
    BLOCK_END,
    CODE,
    CONTENT_BIT,
    DEFINITION,
    ENTRY,
    FRAGMENT_MARK,
    HEADING,
    LINE_BREAK,
    LINK_IN_FURNITURE,
    LINK_NOFOLLOW,
    LINK_PROMOTIONAL,
    MAIN_HEADING,
    PARAGRAPH,
    SPACE,
)

_MAX_LINK_TEXT_BYTES = 120
_MAX_FRAGMENT_BYTES = 300
_LABEL = IS_MAIN_HEADING | IS_HEADING | IS_DEFINITION
_WRAP = BLOCK_END  # a pending gap that the source's own line wrapping made


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int64) for name in names])


_ELEMENT = _record("traits", "inherited", "holds", "first_block", "first_link")
# Furniture is only known when an element closes. Counting where such elements open and close avoids
# revisiting their blocks once for each level of nesting.
_PIECE = _record("place", "value", "furniture_opens", "furniture_closes")
_STATE = _record(
    *("depth", "shallowest", "text_size", "links_size", "block_count", "link_count"),
    *("block_start", "gap", "fragment", "block_fragment", "last_id", "last_id_traits", "opens_item"),
    *("link_depth", "link_target", "link_alt", "link_text", "link_block"),
)


class _Scan(NamedTuple):
    markup: Array
    rules: Array
    text: Array
    link_lines: Array
    blocks: Array  # place: where the block starts in the text; value: its join
    links: Array  # place: the link's block; value: its flags
    stack: Array
    tags: Array
    states: Array


class Scanned(NamedTuple):
    """These are the attributes of a Page."""

    text: bytes
    joins: bytes
    links: bytes
    link_blocks: bytes
    link_flags: bytes


def scan(markup: bytes) -> Scanned:
    most_tags = len(markup) // 3 + 2
    space = _Scan(
        np.frombuffer(markup, np.uint8),
        rule_table(),
        np.empty(2 * len(markup), np.uint8),
        np.empty(2 * len(markup), np.uint8),
        np.empty(most_tags, _PIECE),
        np.empty(most_tags // 3, _PIECE),
        np.empty(most_tags, _ELEMENT),
        np.zeros(1, TAG),
        np.zeros(1, _STATE),
    )
    text_size, links_size, block_count, link_count = _scan(space)
    links = space.links[:link_count]
    return Scanned(
        space.text[:text_size].tobytes(),
        space.blocks["value"][:block_count].astype(np.uint8).tobytes(),
        space.link_lines[:links_size].tobytes(),
        links["place"].astype("<i4").tobytes(),
        links["value"].astype(np.uint8).tobytes(),
    )


@kernel
def _scan(scan: _Scan) -> tuple[int, int, int, int]:
    markup, state, tag = scan.markup, scan.states[0], scan.tags[0]
    scan.stack[0].inherited = 0
    at = 0
    while at < len(markup):
        closes = False
        if markup[at] != OPEN:
            at = _read_text(scan, state, at)
        elif markup[at + 1] in (BANG, QUERY):
            at = skip_comment(markup, at)
        elif markup[at + 1] == SLASH:
            at = read_tag(markup, at + 2, scan.rules, tag)
            closes = state.depth > 0 and not tag.traits & VOID  # within SVG, even <link> gets an end tag
        else:
            at = read_tag(markup, at + 1, scan.rules, tag)
            _open_element(scan, state, tag)
            closes = tag.traits & VOID != 0
        if closes:
            _close_element(scan, state)
    _end_block(scan, state)
    _mark_furniture(scan, state)
    return state.text_size, state.links_size, state.block_count, state.link_count


@helper
def _open_element(scan: _Scan, state: Record, tag: Record) -> None:
    traits = tag.traits
    parent = scan.stack[state.depth]
    if traits & HIDDEN and not traits & UNFOLDS:
        traits |= NAVIGATION if traits & BLOCK else SILENT
    if parent.inherited & (MAIN | SECTION):
        traits &= ~FRAME
    if traits & (BLOCK | NAVIGATION | FRAME):
        traits |= BLOCK
        _end_block(scan, state)
    elif traits & BREAK:
        state.gap = LINE_BREAK
    elif traits & SPACED:
        state.gap = SPACE
    state.opens_item |= traits & ITEM
    state.depth += 1
    element = scan.stack[state.depth]
    element.traits = element.holds = traits
    element.inherited = (parent.inherited | traits) & ~(PROMOTION if traits & MAIN else 0)
    element.first_block, element.first_link = state.block_count, state.link_count
    if tag.id and not traits & SPACED:  # the id of a button or a picture is no place to link to
        state.last_id, state.last_id_traits = tag.id, traits
        # A label's own id is the best link to it, then one inside it, then the last one before it.
        if element.inherited & _LABEL and not state.fragment:
            state.fragment = tag.id
    if traits & LINK and tag.target and not state.link_depth:
        state.link_depth, state.link_target = state.depth, tag.target
        state.link_alt = state.link_text = 0
        state.link_block = -1
    if traits & (IMAGE | LINK) and tag.alt:
        state.link_alt = tag.alt


@helper
def _close_element(scan: _Scan, state: Record) -> None:
    element = scan.stack[state.depth]
    if state.depth == state.link_depth:
        _end_link(scan, state, element.inherited)
    if element.traits & BLOCK:
        _end_block(scan, state)
    elif element.traits & SPACED:
        state.gap = SPACE
    if element.traits & _LABEL:
        state.fragment = 0
    if element.traits & (NAVIGATION | FRAME) and not element.holds & MAIN:
        _call_furniture(scan.links, element.first_link, state.link_count)
        if element.traits & NAVIGATION or not element.holds & IS_MAIN_HEADING:
            _call_furniture(scan.blocks, element.first_block, state.block_count)
    state.depth -= 1
    scan.stack[state.depth].holds |= element.holds
    state.shallowest = min(state.shallowest, state.depth)


@helper
def _read_text(scan: _Scan, state: Record, at: int) -> int:
    markup, text = scan.markup, scan.text
    traits = scan.stack[state.depth].inherited
    if traits & SILENT:
        return skip_to(markup, at, OPEN)
    while at < len(markup) and markup[at] != OPEN:
        byte, at = read_byte(markup, at)
        if byte > SPACE:
            _begin_word(scan, state, traits, byte)
            size = state.text_size
            while True:
                text[size] = byte
                size += 1
                if at == len(markup) or markup[at] <= SPACE or markup[at] == OPEN:
                    break
                byte, following = read_byte(markup, at)
                if byte == SPACE:
                    break
                at = following
            state.text_size = size
        elif traits & IS_CODE and state.block_start:
            text[state.text_size] = LINE_BREAK if byte == BLOCK_END else SPACE
            state.text_size += 1
        elif byte == BLOCK_END and state.gap != LINE_BREAK:
            state.gap = _WRAP
        elif not state.gap:
            state.gap = SPACE
    return at


@helper
def _begin_word(scan: _Scan, state: Record, traits: int, first_byte: int) -> None:
    if not state.block_start:
        _begin_block(scan, state, traits)
    elif state.gap:
        # Browsers show no space where the source wraps a line between two Chinese characters.
        after_han = state.text_size >= 3 and 0xE3 <= scan.text[state.text_size - 3] <= 0xE9
        if not (state.gap == _WRAP and after_han and 0xE3 <= first_byte <= 0xE9):
            scan.text[state.text_size] = LINE_BREAK if state.gap == LINE_BREAK else SPACE
            state.text_size += 1
    state.gap = 0
    if state.link_depth and not state.link_text:
        state.link_text, state.link_block = state.text_size, state.block_count - 1


@helper
def _begin_block(scan: _Scan, state: Record, traits: int) -> None:
    _add_piece(scan.blocks, state.block_count, state.text_size, min(state.shallowest, 255))
    state.block_count += 1
    state.shallowest = state.depth
    is_entry = state.opens_item and traits & ITEM and not state.link_depth
    state.opens_item = 0
    kind = CODE if traits & IS_CODE else ENTRY if is_entry else PARAGRAPH
    if traits & _LABEL:
        kind = MAIN_HEADING if traits & IS_MAIN_HEADING else HEADING if traits & IS_HEADING else DEFINITION
    # A section's id names its heading, but not a definition term that happens to come first in it.
    is_named = traits & _LABEL and not (kind == DEFINITION and state.last_id_traits & BLOCK)
    state.block_fragment = state.last_id if is_named else 0
    state.last_id = 0
    scan.text[state.text_size] = kind
    state.text_size += 1
    state.block_start = state.text_size


@helper
def _end_block(scan: _Scan, state: Record) -> None:
    if not state.block_start:
        return
    size = state.text_size
    while size > state.block_start and scan.text[size - 1] <= SPACE:
        size -= 1
    fragment = state.fragment or state.block_fragment
    if fragment and skip_to(scan.markup, fragment, QUOTE) - fragment <= _MAX_FRAGMENT_BYTES:
        scan.text[size] = FRAGMENT_MARK
        size = _copy_value(scan.markup, fragment, QUOTE, scan.text, size + 1)
    scan.text[size] = BLOCK_END
    state.text_size = size + 1
    state.block_start = state.fragment = 0
    if fragment:
        state.last_id = 0


@helper
def _end_link(scan: _Scan, state: Record, traits: int) -> None:
    state.link_depth = 0
    lines = scan.link_lines
    if scan.markup[state.link_target] in (HASH, QUOTE):
        if state.block_start and state.link_text and _is_one_symbol(scan.text, state):
            state.text_size = state.link_text  # a heading's ¶
        return
    size = _copy_value(scan.markup, state.link_target, HASH, lines, state.links_size)
    lines[size] = FRAGMENT_MARK
    size += 1
    if state.link_text:
        for at in range(state.link_text, state.text_size):
            byte = scan.text[at]
            too_long = at - state.link_text >= _MAX_LINK_TEXT_BYTES and byte & 0xC0 != 0x80
            if too_long or byte in (BLOCK_END, FRAGMENT_MARK):
                break
            lines[size] = byte
            size += 1
    elif state.link_alt and not traits & SILENT:
        size = _copy_value(scan.markup, state.link_alt, QUOTE, lines, size)
    lines[size] = BLOCK_END
    state.links_size = size + 1
    flags = (LINK_NOFOLLOW if traits & NOFOLLOW else 0) | (LINK_PROMOTIONAL if traits & PROMOTION else 0)
    _add_piece(scan.links, state.link_count, state.link_block, flags)
    state.link_count += 1


@helper
def _is_one_symbol(text: Array, state: Record) -> bool:
    first, size = text[state.link_text], state.text_size - state.link_text
    symbol_size = 1 if first == HASH else 2 if first == 0xC2 else 4 if first == 0xF0 else 0
    return bool(size == symbol_size and state.link_text >= state.block_start)


@helper
def _copy_value(markup: Array, at: int, stop: int, output: Array, size: int) -> int:
    while markup[at] != QUOTE and markup[at] != stop:
        byte, at = read_byte(markup, at)
        if byte >= SPACE:
            output[size] = byte
            size += 1
    return size


@helper
def _add_piece(pieces: Array, number: int, place: int, value: int) -> None:
    piece = pieces[number]
    piece.place, piece.value = place, value
    piece.furniture_opens = piece.furniture_closes = 0


@helper
def _call_furniture(pieces: Array, first: int, end: int) -> None:
    if first < end:
        pieces[first].furniture_opens += 1
        pieces[end - 1].furniture_closes += 1


@helper
def _mark_furniture(scan: _Scan, state: Record) -> None:
    nesting = 0
    for block in scan.blocks[: state.block_count]:
        nesting += block.furniture_opens
        if nesting:
            scan.text[block.place] &= ~CONTENT_BIT
        nesting -= block.furniture_closes
    for link in scan.links[: state.link_count]:
        nesting += link.furniture_opens
        if nesting:
            link.value |= LINK_IN_FURNITURE
        nesting -= link.furniture_closes
