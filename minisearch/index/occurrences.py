"""Tokenises a batch of documents into numbered words and their occurrences, and cuts them into passages.

A document arrives as lines in the manner of `Page.text`: its title, its blocks, its URL and anchor text.
"""

from typing import NamedTuple

import numpy as np

from minisearch.index.word_table import (
    UNSTEMMED,
    WordTable,
    growing_tables,
    has_room,
    number_word,
    numbered_words,
)
from minisearch.kernel import Array, Record, helper, kernel
from minisearch.page import (
    ANCHOR_FIELD,
    ANCHOR_LINE,
    BLOCK_END,
    CODE,
    DEFINITION,
    DEFINITION_FIELD,
    ENTRY,
    ENTRY_FIELD,
    FIELD_COUNT,
    FRAGMENT_FIELD,
    FRAGMENT_MARK,
    HEADING,
    HEADING_FIELD,
    MAIN_HEADING,
    PARAGRAPH,
    SPACE,
    TEXT_FIELD,
    TITLE_FIELD,
    TITLE_LINE,
    URL_FIELD,
    URL_LINE,
)
from minisearch.text.characters import SEPARATOR, UNSPACED
from minisearch.text.tokens import (
    BLOCK_GAP,
    CHARACTER,
    CHARACTER_COUNT,
    END,
    NAME,
    NEXT_POSITION,
    PARENTHESIS,
    PART,
    POSITION,
    ROLE,
    START,
    TOKENS_PER_BYTE,
    WHOLE,
    WORD,
    Tokens,
    token_space,
    tokenize,
)

# An occurrence is one integer. From the low end: these flags, its field, its word's form, its position
# and its document within the batch.
IS_PART, IN_TEXT, HAS_POSITION = 1, 2, 4
FIELD_SHIFT, FORM_SHIFT, POSITION_SHIFT, DOCUMENT_SHIFT = 3, 6, 11, 42

# A passage is a stretch of content small enough to make a snippet from. One that opens a section has
# the positions of its heading or definition term as `label_size`.
PASSAGE = np.dtype([(name, np.int32) for name in ("position", "start", "end", "label_size")])
_PASSAGE_BYTES = 1000

_FURNITURE = -1
_LINE_FIELDS = np.full(256, _FURNITURE, np.int64)
_LINE_FIELDS[[PARAGRAPH, CODE]] = TEXT_FIELD
_LINE_FIELDS[[HEADING, MAIN_HEADING]] = HEADING_FIELD
_LINE_FIELDS[[DEFINITION, ENTRY, *TITLE_LINE]] = DEFINITION_FIELD, ENTRY_FIELD, TITLE_FIELD
_LINE_FIELDS[[*URL_LINE, *ANCHOR_LINE]] = URL_FIELD, ANCHOR_FIELD
_LONGEST_UNSPACED_WORD = 4
_ZERO, _NINE = b"09"

_STATE = np.dtype(
    [(name, np.int64) for name in ("document", "position", "origin", "occurrences", "passages")]
)


class Occurrences(NamedTuple):
    words: list[str]
    stemmers: Array  # for each word
    uses: Array  # for each word, how often a reader sees it as a word of its own
    word_numbers: Array  # for each occurrence
    occurrences: Array
    lengths: Array  # in positions, by document and field
    extents: Array  # how many positions each document spans, gaps included
    passages: Array
    passage_counts: Array


class _Space(NamedTuple):
    tokens: Tokens
    table: WordTable
    word_numbers: Array
    occurrences: Array
    lengths: Array
    extents: Array
    passages: Array
    passage_counts: Array
    states: Array


def find_occurrences(text: Array, document_starts: Array, stemmers: Array) -> Occurrences:
    count = len(stemmers)
    line_ends = np.flatnonzero(text == BLOCK_END)
    tokens = token_space(int(np.diff(line_ends, prepend=-1).max()))
    # These are sized for the worst case, but only the memory that is used gets mapped.
    most_tokens = TOKENS_PER_BYTE * len(text)
    for table in growing_tables(len(text)):
        space = _Space(
            tokens,
            table,
            np.empty(most_tokens, np.int32),
            np.empty(most_tokens, np.int64),
            np.zeros((count, FIELD_COUNT), np.int32),
            np.zeros(count, np.int32),
            np.empty(len(line_ends) + len(text) // _PASSAGE_BYTES, PASSAGE),
            np.zeros(count, np.int32),
            np.zeros(1, _STATE),
        )
        if _read_documents(text, document_starts, stemmers, _LINE_FIELDS, space):
            break
    state = space.states[0]
    spellings, words = numbered_words(table)
    return Occurrences(
        spellings,
        words["stemmer"].copy(),
        words["uses"].copy(),
        space.word_numbers[: state["occurrences"]],
        space.occurrences[: state["occurrences"]],
        space.lengths,
        space.extents,
        space.passages[: state["passages"]].copy(),
        space.passage_counts,
    )


@kernel
def _read_documents(text: Array, starts: Array, stemmers: Array, line_fields: Array, space: _Space) -> bool:
    """Returns False if there are more words than the hash table can take."""
    state = space.states[0]
    for document in range(len(stemmers)):
        state.document, state.position = document, 0
        at, field, continues = starts[document], TITLE_FIELD, False
        while at < starts[document + 1]:
            if text[at] == FRAGMENT_MARK:
                field = _FURNITURE if field == _FURNITURE else FRAGMENT_FIELD
            else:
                field = line_fields[text[at]]
            end = at + 1
            while text[end] != BLOCK_END and text[end] != FRAGMENT_MARK:
                end += 1
            if field != _FURNITURE and not (field == FRAGMENT_FIELD and _is_serial(text, at, end)):
                named = field not in (TEXT_FIELD, ENTRY_FIELD, FRAGMENT_FIELD)
                count = tokenize(text, at + 1, end, state.position, named, space.tokens)
                if not has_room(space.table, count):
                    return False
                _record_tokens(space, state, count, field, stemmers[document])
                if field <= ENTRY_FIELD and field != TITLE_FIELD:
                    opens_section = field == HEADING_FIELD or text[end] == FRAGMENT_MARK
                    _extend_passages(space, state, count, at + 1, end, opens_section, continues)
                if field <= ENTRY_FIELD:
                    state.position = space.tokens.totals[NEXT_POSITION] + BLOCK_GAP
            continues = field not in (_FURNITURE, TITLE_FIELD)
            at = end + (text[end] == BLOCK_END)
            if field == TITLE_FIELD:
                state.origin = at
            elif continues and field <= FRAGMENT_FIELD:
                space.passages[state.passages - 1].end = at - state.origin
        space.extents[document] = state.position
    return True


@helper
def _is_serial(text: Array, start: int, end: int) -> bool:
    """Whether a fragment is a generated number, like `id-1.9.3` or `hd3150499`, and so says nothing."""
    digits = 0
    for byte in text[start:end]:
        digits += _ZERO <= byte <= _NINE
    return 4 * digits > end - start


@helper
def _record_tokens(space: _Space, state: Record, count: int, field: int, stemmer: int) -> None:
    rows = space.tokens.rows
    is_visible = field <= ENTRY_FIELD
    length = space.tokens.totals[NEXT_POSITION] - state.position
    space.lengths[state.document, field] += 1 if field == ENTRY_FIELD else length
    if is_visible and field != TEXT_FIELD:
        space.lengths[state.document, TEXT_FIELD] += length
    field_end = _entry_name_end(space.tokens) if field == ENTRY_FIELD else 1 << 31
    for row in range(count):
        role, position = rows[row, ROLE], rows[row, POSITION]
        word_stemmer = stemmer if role <= PART else UNSTEMMED
        word = number_word(space.table, space.tokens.codes, rows[row, START], rows[row, END], word_stemmer)
        flags = IS_PART if role == PART else 0
        if is_visible and role != NAME:
            flags |= IN_TEXT | HAS_POSITION
            space.table.words[word].uses += role != PART
        elif field == FRAGMENT_FIELD and role == WHOLE:
            # Just after its label, so that a search for the fragment's name leads to that section.
            flags |= HAS_POSITION
            position = state.position - BLOCK_GAP
        space.word_numbers[state.occurrences] = word
        counted_in = field if rows[row, END] <= field_end else TEXT_FIELD
        place = state.document << DOCUMENT_SHIFT | np.int64(position) << POSITION_SHIFT
        space.occurrences[state.occurrences] = place | counted_in << FIELD_SHIFT | flags
        state.occurrences += 1


@helper
def _entry_name_end(tokens: Tokens) -> int:
    """An entry is about its first word: the rest is ordinary text."""
    end = 0
    while end < tokens.totals[CHARACTER_COUNT] and tokens.codes[end] not in (SPACE, PARENTHESIS):
        end += 1
        if end >= _LONGEST_UNSPACED_WORD and tokens.kinds[end] == UNSPACED:
            break
    return end


@helper
def _extend_passages(
    space: _Space, state: Record, count: int, start: int, end: int, opens_section: bool, continues: bool
) -> None:
    tokens = space.tokens
    opened = space.passages[state.passages - 1].start + state.origin if continues else start
    if opens_section or not continues or end - opened > _PASSAGE_BYTES:
        label_size = max(1, tokens.totals[NEXT_POSITION] - state.position) if opens_section else 0
        _open_passage(space, state, state.position, start, label_size)
        opened = start
    for row in range(count if end - start > _PASSAGE_BYTES else 0):
        first = tokens.rows[row, START]
        size = tokens.offsets[first] - opened
        if size > _PASSAGE_BYTES and tokens.rows[row, ROLE] in (WORD, CHARACTER):
            after_gap = tokens.kinds[first - 1] == SEPARATOR and _is_break(tokens.codes[first - 1])
            if (after_gap or size > 4 * _PASSAGE_BYTES) and tokens.offsets[first - 1] < opened + size:
                opened += size
                space.passages[state.passages - 1].end = opened - state.origin
                _open_passage(space, state, tokens.rows[row, POSITION], opened, 0)


@helper
def _is_break(code: int) -> bool:
    """White space, or punctuation that is never inside a name."""
    return code <= 0x20 or code == 0x2C or code >= 0x3000


@helper
def _open_passage(space: _Space, state: Record, position: int, start: int, label_size: int) -> None:
    passage = space.passages[state.passages]
    passage.position, passage.start, passage.label_size = position, start - state.origin, label_size
    state.passages += 1
    space.passage_counts[state.document] += 1
