"""Marks as furniture the blocks that a site's template repeats, when its markup does not say so."""

from collections.abc import Callable, Sequence

import numpy as np

from minisearch.index.numbering import numbering
from minisearch.index.templates import Site, repeated_pieces
from minisearch.kernel import Array, helper, kernel
from minisearch.page import CONTENT_BIT, MAIN_HEADING

_NO_TEMPLATE = -1
_LONGEST_LABEL = 40  # bytes; shorter repeats amid content, like "Returns" or "In stock", are content
_MOST_OWN_BYTES_IN_BAR = 300
_REPEATED, _REPEATED_LINKS, _OWN_BYTES = range(3)


class Furniture:
    """Knows which blocks repeat around each page. `hashes_of` gives those of one page's blocks."""

    def __init__(self, sites: Sequence[Site], page_count: int, hashes_of: Callable[[int], list[int]]) -> None:
        self._template_of = np.full(page_count, _NO_TEMPLATE)
        numbers = numbering()
        for pages, repeated in repeated_pieces(sites, hashes_of):
            self._template_of[pages] = numbers[frozenset(repeated)]
        self._templates = [np.array(sorted(repeated), np.uint64) for repeated in numbers]

    def mark(self, pages: slice, blocks: Array, block_starts: Array) -> None:
        """Clear CONTENT_BIT in the kind of each such block of these pages."""
        most_blocks = int(np.diff(block_starts).max(initial=0)) + 1
        sums, stack = np.zeros((most_blocks, 3), np.int64), np.empty(most_blocks, np.int64)
        doomed, templates = np.empty(most_blocks, np.bool_), self._template_of[pages]
        for template in set(templates.tolist()) - {_NO_TEMPLATE}:
            own = np.flatnonzero(templates == template)
            _mark_pages(blocks, block_starts, own, self._templates[template], sums, stack, doomed)


@kernel
def _mark_pages(
    blocks: Array, block_starts: Array, pages: Array, known: Array, sums: Array, stack: Array, doomed: Array
) -> None:
    for page in pages:
        own = blocks[block_starts[page] : block_starts[page + 1]]
        _tally(own, known, sums, doomed)
        if sums[len(own), _OWN_BYTES]:
            _doom_link_bars(own, sums, stack, doomed)
            _remove_doomed(own, doomed)
        else:
            # A page that is all furniture has been misjudged, or is hidden until a script runs.
            has_content = False
            for block in own:
                has_content |= block.kind & CONTENT_BIT != 0
            for number in range(len(own)):
                if not has_content and not doomed[number] and not own[number].linked:
                    own[number].kind |= CONTENT_BIT


@helper
def _tally(blocks: Array, known: Array, sums: Array, doomed: Array) -> None:
    """Doom repeated blocks, and keep running sums so that any stretch of blocks is quick to judge."""
    for number, block in enumerate(blocks):
        low, high = 0, len(known)
        while low < high:
            middle = (low + high) >> 1
            if known[middle] < block.hash:
                low = middle + 1
            else:
                high = middle
        repeated = low < len(known) and known[low] == block.hash
        doomed[number] = repeated
        is_own = not repeated and block.kind & CONTENT_BIT != 0
        weight = _MOST_OWN_BYTES_IN_BAR + 1 if block.kind == MAIN_HEADING else block.size
        sums[number + 1, _REPEATED] = sums[number, _REPEATED] + repeated
        sums[number + 1, _REPEATED_LINKS] = sums[number, _REPEATED_LINKS] + (repeated and block.linked)
        sums[number + 1, _OWN_BYTES] = sums[number, _OWN_BYTES] + (weight if is_own else 0)


@helper
def _doom_link_bars(blocks: Array, sums: Array, stack: Array, doomed: Array) -> None:
    """Doom whole elements that are mostly repeated links, such as Prev and Next with the pages' names.

    An element is a longest stretch of blocks whose joins are all at least some depth.
    """
    height = 0
    for end in range(1, len(blocks) + 1):
        depth = blocks[end].join if end < len(blocks) else -1
        while height and blocks[stack[height - 1]].join > depth:
            level = blocks[stack[height - 1]].join
            while height and blocks[stack[height - 1]].join == level:
                height -= 1
            first = stack[height - 1] if height else 0
            links = sums[end, _REPEATED_LINKS] - sums[first, _REPEATED_LINKS]
            repeats = sums[end, _REPEATED] - sums[first, _REPEATED]
            own_bytes = sums[end, _OWN_BYTES] - sums[first, _OWN_BYTES]
            is_minor = own_bytes <= _MOST_OWN_BYTES_IN_BAR and 2 * own_bytes < sums[len(blocks), _OWN_BYTES]
            if links >= 2 and 2 * repeats >= end - first and is_minor:
                for number in range(first, end):
                    doomed[number] = True
                    blocks[number].linked = True
        stack[height] = end
        height += 1


@helper
def _remove_doomed(blocks: Array, doomed: Array) -> None:
    first, last = len(blocks), 0
    for number, block in enumerate(blocks):
        if not doomed[number] and block.kind & CONTENT_BIT:
            first, last = min(first, number), number
    for number, block in enumerate(blocks):
        is_label = first < number < last and not block.linked and block.size <= _LONGEST_LABEL
        if doomed[number] and not is_label:
            block.kind &= ~CONTENT_BIT
