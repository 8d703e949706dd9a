"""Folding: a table that makes case, accents, width and Chinese script not matter.

Folding one character at a time lets every token keep its place in the original text.
"""

import functools
import re
import unicodedata

import numpy as np

from minisearch.kernel import Array
from minisearch.text.package_data import kept_table

# What a character is to the tokeniser. The last three never survive folding.
SEPARATOR, LOWER, UPPER, DIGIT, UNSPACED, IGNORED, EXPANDS, VOICING = range(8)

# An entry is `kind << KIND_SHIFT | folded code point`. For EXPANDS the low bits point further into the
# table, at a zero-terminated list of entries.
KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1
TABLE_CHARACTERS = 0x33000  # through the last Han extension
MAX_EXPANSION = 4

# Scripts that put no spaces between words (or, for Korean, between words and particles), and emoji.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3105-\u312f\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U00032fff]"
)
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")
# Accents, Hebrew and Arabic vowel points, and variation selectors. Indic vowel signs are letters.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")
# Marks that make a different letter, not an accented one.
_KEPT_WHOLE = re.compile("[йЙ\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3™℠]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"‐": "-", "ʼ": "'"}
)


@functools.cache
def folding_table() -> Array:
    return kept_table(f"folding-{unicodedata.unidata_version}", "opencc", _work_out_table)


def _work_out_table() -> Array:
    simplified = _simplified_characters()
    table = [0] * TABLE_CHARACTERS
    for code in range(TABLE_CHARACTERS):
        character = chr(code)
        folded = _fold(character).translate(simplified)[:MAX_EXPANSION]
        entries = [_kind(each, character.isupper()) << KIND_SHIFT | ord(each) for each in folded]
        if len(entries) > 1:
            table[code] = EXPANDS << KIND_SHIFT | len(table)
            table += [*entries, 0]
        else:
            table[code] = entries[0] if entries else IGNORED << KIND_SHIFT
    return np.array(table, np.int32)


def _fold(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    if _KEPT_WHOLE.match(character):
        return character.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return _MARKS.sub("", decomposed).translate(_PLAIN_LETTERS)


def _kind(character: str, capital: bool) -> int:
    category = unicodedata.category(character)[0]
    if character in "\u3099\u309a":
        return VOICING
    if _EMOJI.match(character) or (category in "LMNC" and _UNSPACED.match(character)):
        return UNSPACED
    if category == "N":
        return DIGIT
    if category in "LM":
        return UPPER if capital else LOWER
    return SEPARATOR


def _simplified_characters() -> dict[int, str]:
    import opencc

    han = [chr(code) for code in (*range(0x3400, 0xA000), *range(0x20000, TABLE_CHARACTERS))]
    converted = "\n".join(han)
    # Taiwan's and Hong Kong's variants first. Twice over, as one conversion can feed another.
    for profile in ("tw2s", "hk2s") * 2:
        converted = opencc.OpenCC(profile).convert(converted)
    # Taiwan writes the rare 幺 as 么, so the two are merged. Keep the one of 什么, which jieba knows.
    simplified = converted.replace("幺", "么").split("\n")
    return {ord(old): new for old, new in zip(han, simplified, strict=True) if old != new}
