"""Chooses the stretch of a passage to quote."""

from minisearch.kernel import Array, helper, kernel
from minisearch.search.highlights import OF_CLAUSE, continues_character, join_spans
from minisearch.text.tokens import END, NEWLINE, SPACE, START

SNIPPET_BYTES = 240
_LEAD_BYTES = 60  # of context before the first highlight
_STRETCH_BYTES = SNIPPET_BYTES - _LEAD_BYTES
_MOST_MATCHES_WEIGHED = 24  # in one stretch, which keeps the choice of a stretch linear
_CLEARLY_MORE = 1 + 1e-9  # equal weights may be added in different orders


@kernel
def choose_excerpt(
    text: Array, body: int, matches: Array, clauses: Array, spans: Array
) -> tuple[int, int, bool, int]:
    """Returns its start and end, whether an ellipsis opens it, and how many `spans` it has.

    What comes before `body` is a heading, which is shown anyway. So that is quoted only for a word that is
    not under it too.
    """
    in_heading = 0
    while in_heading < len(matches) and matches[in_heading, START] < body:
        in_heading += 1
    for number in range(in_heading):
        if not _has_clause(matches[in_heading:], matches[number, OF_CLAUSE]):
            body = 0
    quoted = matches[in_heading if body else 0 :]
    start = _opening(text, body, _densest(quoted, clauses) if len(quoted) else body)
    end = _ending(text, start, quoted)
    is_cut = start > body and text[start - 1] != NEWLINE
    return start, end, is_cut, join_spans(text, quoted, start, end, int(is_cut), spans)


@helper
def _densest(matches: Array, clauses: Array) -> int:
    """Where the first stretch that shows the most of the query starts."""
    best, best_start = 0.0, matches[0, START]
    for first in range(len(matches)):
        stretch, worth = matches[first : first + _MOST_MATCHES_WEIGHED], 0.0
        limit = stretch[0, START] + _STRETCH_BYTES
        for number in range(len(stretch)):
            clause = stretch[number, OF_CLAUSE]
            if stretch[number, END] <= limit and not _has_clause(stretch[:number], clause):
                worth += clauses[clause].weight
        if worth > best * _CLEARLY_MORE:
            best, best_start = worth, stretch[0, START]
    return int(best_start)


@helper
def _has_clause(matches: Array, clause: int) -> bool:
    number = 0
    while number < len(matches) and matches[number, OF_CLAUSE] != clause:
        number += 1
    return number < len(matches)


@helper
def _opening(text: Array, earliest: int, focus: int) -> int:
    """A little before `focus`: at the start of its line if there is enough after that, or else of a word."""
    start = max(earliest, min(focus - _LEAD_BYTES, len(text) - SNIPPET_BYTES))
    line_start = _last(text, NEWLINE, start, focus) + 1
    if line_start and len(text) - line_start >= SNIPPET_BYTES // 2:
        return line_start
    if start == earliest:
        return start
    for at in range(start, focus):
        if text[at] == SPACE:
            return at + 1
    return _character_start(text, start)


@helper
def _ending(text: Array, start: int, matches: Array) -> int:
    end = start + SNIPPET_BYTES
    if end >= len(text):
        return len(text)
    space = _last(text, SPACE, end - _LEAD_BYTES // 2, end)
    end = reach = space if space > 0 else _character_start(text, end)
    # A match is shown whole, unless it is a blob such as a key or encoded data.
    for number in range(len(matches)):
        if start <= matches[number, START] < end:
            reach = max(reach, matches[number, END])
    return reach if reach <= end + SNIPPET_BYTES else _character_start(text, end + SNIPPET_BYTES)


@helper
def _last(text: Array, byte: int, start: int, end: int) -> int:
    for at in range(end - 1, start - 1, -1):
        if text[at] == byte:
            return at
    return -1


@helper
def _character_start(text: Array, at: int) -> int:
    while continues_character(text[at]):
        at -= 1
    return at
