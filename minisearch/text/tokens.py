"""The tokeniser: UTF-8 in, folded tokens with positions out.

Each word and each character of an unspaced script takes one position. Other tokens share the position
at which they start, so `os.getCwd` gives os@0, getcwd@1, get@1, cwd@1 and os.getcwd@0.
"""

from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array, helper, kernel
from minisearch.text.characters import (
    CODE_MASK,
    DIGIT,
    EXPANDS,
    IGNORED,
    KIND_SHIFT,
    LOWER,
    SEPARATOR,
    TABLE_CHARACTERS,
    UNSPACED,
    UPPER,
    VOICING,
    folding_table,
)

WORD = 0  # a run of letters and digits
PART = 1  # of a camelCase word, or the letters of a word with digits
WHOLE = 2  # words joined into a name: snake_case, dotted, C++, --flag
CHARACTER = 3  # of an unspaced script
PAIR = 4  # of such characters
NAME = 5  # a whole short line, such as a title, without its spaces and punctuation

START, END, POSITION, ROLE = range(4)  # a token's columns; START and END index the folded characters
TOKEN_COUNT, NEXT_POSITION, CHARACTER_COUNT = range(3)

BLOCK_GAP = 6  # positions left empty between lines, so that neither a phrase nor nearness spans them
MAX_TOKEN_CHARACTERS = 100
MAX_NAME_CHARACTERS = 48
TOKENS_PER_BYTE = 3  # no text has more; the three bytes of ㍿ are four characters and their pairs

UNDERSCORE, HYPHEN, DOT, COLON, AT, PLUS, HASH, EQUALS, SPACE, NEWLINE, PARENTHESIS, BAR = b"_-.:@+#= \n(|"
EN_DASH, EM_DASH, LETTER_S = map(ord, "–—s")
_FIRST_JAMO = 0x1100


class Tokens(NamedTuple):
    """The tokeniser's working space and its output."""

    table: Array
    codes: Array  # folded characters
    kinds: Array
    offsets: Array  # where each folded character starts in the original bytes
    rows: Array
    totals: Array


def token_space(byte_count: int) -> Tokens:
    characters = 2 * byte_count + MAX_NAME_CHARACTERS + 8
    return Tokens(
        folding_table(),
        np.empty(characters, np.int32),
        np.empty(characters, np.uint8),
        np.empty(characters, np.int32),
        np.empty((TOKENS_PER_BYTE * characters, 4), np.int32),
        np.empty(3, np.int64),
    )


@kernel
def tokenize(text: Array, start: int, end: int, position: int, named: bool, tokens: Tokens) -> int:
    """Fill `tokens` from `text[start:end]`, with a NAME last if `named`. Returns how many there are."""
    length = _fold(text, start, end, tokens)
    kinds, totals = tokens.kinds, tokens.totals
    totals[TOKEN_COUNT] = 0
    totals[NEXT_POSITION] = position
    totals[CHARACTER_COUNT] = length
    at = 0
    while at < length:
        if kinds[at] == UNSPACED:
            _emit(tokens, at, at + 1, totals[NEXT_POSITION], CHARACTER)
            if kinds[at + 1] == UNSPACED:
                _emit(tokens, at, at + 2, totals[NEXT_POSITION], PAIR)
            totals[NEXT_POSITION] += 1
            at += 1
        elif _is_in_name(tokens, at) or _prefix_length(tokens, at):
            at = _read_joined_names(tokens, at)
        else:
            totals[NEXT_POSITION] += BLOCK_GAP * (tokens.codes[at] == NEWLINE)
            at += 1
    if named:
        _read_line_name(tokens, length, position)
    count: int = totals[TOKEN_COUNT]
    return count


@helper
def _fold(text: Array, at: int, end: int, tokens: Tokens) -> int:
    length = 0
    while at < end:
        code, size = _decode(text, at, end)
        entry = tokens.table[code] if code < TABLE_CHARACTERS else IGNORED << KIND_SHIFT
        kind = entry >> KIND_SHIFT
        if kind < IGNORED:
            if code < _FIRST_JAMO or not _joins_syllable(tokens, length, code):
                length = _append(tokens, length, entry, at)
        elif kind == EXPANDS:
            piece = entry & CODE_MASK
            while tokens.table[piece]:
                if tokens.table[piece] >> KIND_SHIFT < IGNORED:
                    length = _append(tokens, length, tokens.table[piece], at)
                piece += 1
        elif kind == VOICING and length and tokens.kinds[length - 1] == UNSPACED:
            # A voiced kana is the next code point after the plain one, a half-voiced one the next again.
            tokens.codes[length - 1] += (entry & CODE_MASK) - 0x3098
        at += size
    for padding in range(3):  # so that looking ahead needs no bounds test
        _append(tokens, length + padding, 0, end)
    return length


@helper
def _joins_syllable(tokens: Tokens, length: int, code: int) -> bool:
    """Compose Korean that is spelt letter by letter, as macOS file names are (Unicode, section 3.12)."""
    before = tokens.codes[length - 1] if length else 0
    if 0x1161 <= code <= 0x1175 and _FIRST_JAMO <= before <= 0x1112:
        tokens.codes[length - 1] = 0xAC00 + ((before - _FIRST_JAMO) * 21 + code - 0x1161) * 28
    elif 0x11A8 <= code <= 0x11C2 and 0xAC00 <= before <= 0xD7A3 and (before - 0xAC00) % 28 == 0:
        tokens.codes[length - 1] += code - 0x11A7
    else:
        return False
    tokens.kinds[length - 1] = UNSPACED
    return True


@helper
def _decode(text: Array, at: int, end: int) -> tuple[int, int]:
    code = np.int64(text[at])
    if code < 0x80:
        return int(code), 1
    size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0xFF >> (size + 1)
    for following in range(at + 1, min(at + size, end)):
        code = code << 6 | text[following] & 0x3F
    return int(code), size


@helper
def _append(tokens: Tokens, length: int, entry: int, offset: int) -> int:
    tokens.codes[length] = entry & CODE_MASK
    tokens.kinds[length] = entry >> KIND_SHIFT
    tokens.offsets[length] = offset
    return length + 1


@helper
def _emit(tokens: Tokens, start: int, end: int, position: int, role: int) -> None:
    row = tokens.totals[TOKEN_COUNT]
    tokens.rows[row, START] = start
    tokens.rows[row, END] = end
    tokens.rows[row, POSITION] = position
    tokens.rows[row, ROLE] = role
    tokens.totals[TOKEN_COUNT] = row + 1


@helper
def _is_in_word(tokens: Tokens, at: int) -> bool:
    return bool(LOWER <= tokens.kinds[at] <= DIGIT)


@helper
def _is_in_name(tokens: Tokens, at: int) -> bool:
    return _is_in_word(tokens, at) or tokens.codes[at] == UNDERSCORE


@helper
def _prefix_length(tokens: Tokens, at: int) -> int:
    """Of the dashes that open a command-line flag here, or the dot of a name like .NET."""
    if tokens.codes[at] == DOT and (at == 0 or tokens.codes[at - 1] <= SPACE):
        return int(LOWER <= tokens.kinds[at + 1] <= UPPER)
    if tokens.codes[at] != HYPHEN or (at and (_is_in_word(tokens, at - 1) or tokens.codes[at - 1] == HYPHEN)):
        return 0
    dashes = 2 if tokens.codes[at + 1] == HYPHEN else 1
    return dashes if LOWER <= tokens.kinds[at + dashes] <= UPPER else 0


@helper
def _joiner_length(tokens: Tokens, at: int) -> int:
    code = tokens.codes[at]
    if code not in (DOT, HYPHEN, COLON, AT):
        return 0
    length = 2 if code == COLON and tokens.codes[at + 1] == COLON else 1
    return length if _is_in_name(tokens, at + length) else 0


@helper
def _read_joined_names(tokens: Tokens, start: int) -> int:
    position = tokens.totals[NEXT_POSITION]
    at = start + _prefix_length(tokens, start)
    while True:
        name_start = at
        at = _read_name(tokens, at)
        joiner = _joiner_length(tokens, at)
        if not joiner:
            break
        at += joiner
    if name_start > start and tokens.totals[NEXT_POSITION] > position:
        _emit(tokens, start, at, position, WHOLE)
    return at


@helper
def _read_name(tokens: Tokens, start: int) -> int:
    """Read words and underscores, and the ending of a name like C++ or F#."""
    position = tokens.totals[NEXT_POSITION]
    at = start
    plain = True
    while _is_in_name(tokens, at):
        if _is_in_word(tokens, at):
            at = _read_word(tokens, at)
        else:
            plain = False
            at += 1
    if tokens.codes[at] == PLUS and tokens.codes[at + 1] == PLUS:
        plain = False
        at += 2
    elif tokens.codes[at] == HASH and at == start + 1 and not _is_in_word(tokens, at + 1):
        plain = False
        at += 1
    if not plain and tokens.totals[NEXT_POSITION] > position:
        _emit(tokens, start, at, position, WHOLE)
    return at


@helper
def _read_word(tokens: Tokens, start: int) -> int:
    position = tokens.totals[NEXT_POSITION]
    tokens.totals[NEXT_POSITION] = position + 1
    end = start + 1
    while tokens.kinds[end] == LOWER:
        end += 1
    mixed = tokens.kinds[start] == DIGIT or _is_in_word(tokens, end)
    while _is_in_word(tokens, end):
        end += 1
    _emit(tokens, start, end, position, WORD)
    if mixed and end - start <= MAX_TOKEN_CHARACTERS:
        part = start
        for at in range(start + 1, end + 1):
            if at == end or _starts_part(tokens, at, end):
                if 1 < at - part < end - start and tokens.kinds[part] != DIGIT:
                    _emit(tokens, part, at, position, PART)
                part = at
    return end


@helper
def _starts_part(tokens: Tokens, at: int, end: int) -> bool:
    before, kind = tokens.kinds[at - 1], tokens.kinds[at]
    if (before == DIGIT) != (kind == DIGIT):
        return True
    # HTTPServer splits before the S, but the s of URLs is not a word.
    opens_word = at + 2 < end and tokens.kinds[at + 1] == LOWER
    return bool(kind == UPPER and (before == LOWER or opens_word))


@helper
def _read_line_name(tokens: Tokens, length: int, position: int) -> None:
    """After the folded text, write `=` and the line's letters, less its number, subtitle and plurals."""
    at = dots = 0
    while tokens.kinds[at] == DIGIT or tokens.codes[at] == DOT:
        dots += tokens.codes[at] == DOT
        at += 1
    if not dots or at == length or tokens.kinds[at] != SEPARATOR:
        at = 0
    start = length + 3
    tokens.codes[start] = EQUALS
    end = start + 1
    for character in range(at, length):
        if end > start + 1 and _opens_subtitle(tokens, character):
            break
        if _is_plural_ending(tokens, character):
            continue
        if tokens.kinds[character] != SEPARATOR or tokens.codes[character] in (UNDERSCORE, PLUS):
            if end - start > MAX_NAME_CHARACTERS:
                return
            tokens.codes[end] = tokens.codes[character]
            end += 1
    if end > start + 1:
        _emit(tokens, start, end, position, NAME)


@helper
def _is_plural_ending(tokens: Tokens, at: int) -> bool:
    return bool(tokens.codes[at] == LETTER_S and at > 2 and not _is_in_name(tokens, at + 1))


@helper
def _opens_subtitle(tokens: Tokens, at: int) -> bool:
    code = tokens.codes[at]
    ends_word = tokens.codes[at + 1] == SPACE
    return bool(code in (PARENTHESIS, BAR, EM_DASH) or (ends_word and code in (COLON, HYPHEN, EN_DASH)))
