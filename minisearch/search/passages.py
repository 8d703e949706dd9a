"""Finds the passages of a page that answer a query, from positions alone, without reading its text."""

from minisearch.index.blocks import Postings, read_positions
from minisearch.kernel import Array, helper, kernel
from minisearch.search.cursors import SHOWN, Query, Scratch, holds, rewind

# What an occurrence is worth beyond being there, as shares of its term's weight.
_BESIDE_ANOTHER = 0.5
_IN_LABEL = 1.0  # and as much again, divided by the label's length
_REPEATED = 0.05
_ALSO_IN_TITLE = 0.3  # a factor: such a word says little about which part of the page is wanted


@kernel
def score_passages(
    postings: Postings,
    query: Query,
    scratch: Scratch,
    document: int,
    passages: Array,
    marks: Array,
    scores: Array,
) -> tuple[bool, bool, int, int]:
    """Mark the positions of the query's words and score each passage. `marks` and `scores` start as zeros.

    Returns whether the title has any of the words; whether it has all that the page has, so that the page
    as a whole is the answer; the best passage; and the passage that opens its section, or -1.
    """
    cursors, positions = scratch.cursors, scratch.positions
    rewind(postings, query, cursors)
    title_end, title_has_any, title_has_all = scratch.title_lengths[document], False, True
    for scoring in (False, True):
        for number, clause in enumerate(query.clauses):
            cursor, bit = cursors[number], 1 << (number & 7)
            if clause.role & SHOWN and holds(postings, cursor, document, False):
                found = positions[: read_positions(postings.data, cursor.offset, cursor.row, positions)]
                in_title = len(found) == 0 or found[0] < title_end
                title_has_any |= in_title
                title_has_all &= in_title
                if scoring:
                    weight = clause.weight * (_ALSO_IN_TITLE if in_title else 1.0)
                    _credit(found, weight, bit, not title_has_all, passages, marks, scores)
                else:
                    for position in found:
                        marks[position] |= bit
    best = 0
    for number in range(len(scores)):
        best = number if scores[number] > scores[best] else best
    label = best if len(passages) else -1
    while label >= 0 and not passages[label].label_size:
        label -= 1
    if label == best and not title_has_all:
        best = _fullest_under(passages, marks, label)
    return title_has_any, title_has_all, best, label


@helper
def _fullest_under(passages: Array, marks: Array, label: int) -> int:
    """A heading is shown anyway, so quote the passage under it that adds the most other query words."""
    start, in_heading = passages[label].position, 0
    for mark in marks[start : start + passages[label].label_size]:
        in_heading |= mark
    best, most = label, 0
    for number in range(label, len(passages)):
        if number > label and passages[number].label_size:
            break
        end = passages[number + 1].position if number + 1 < len(passages) else len(marks)
        words, count = in_heading, 0
        for mark in marks[passages[number].position : end]:
            words |= mark
        for bit in range(8):
            count += words >> bit & 1
        if count > most:
            best, most = number, count
    return best


@helper
def _credit(
    found: Array, weight: float, bit: int, seeks_section: bool, passages: Array, marks: Array, scores: Array
) -> None:
    number, best = -1, 0.0
    for position in found:
        while number + 1 < len(passages) and passages[number + 1].position <= position:
            number, best = number + 1, 0.0
        if number < 0:
            continue
        worth = 1 + _BESIDE_ANOTHER * ((marks[position - 1] | marks[position + 1]) & ~bit != 0)
        label_size = passages[number].label_size
        if seeks_section and label_size and position <= passages[number].position + label_size:
            worth += _IN_LABEL * (1 + 1 / label_size)
        if seeks_section and best:
            worth = max(worth, min(best + _REPEATED, 1.25))
        if worth > best:
            scores[number] += weight * (worth - best)
            best = worth
