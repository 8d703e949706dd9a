"""A text as a row of words, each of which knows its neighbours and its original spelling."""

import functools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from minisearch.extract.plain import unwrap
from minisearch.index.numbering import number_all, numbering
from minisearch.kernel import Array
from minisearch.keywords.extraction.grammar import (
    ADJECTIVE,
    NOUN,
    OTHER,
    chinese_part,
    english_part,
    in_context,
    mended_tag,
)
from minisearch.text.analyser import folded_text, tokens_of
from minisearch.text.chinese import HAN, Segmenter
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.stemming import ENGLISH, stem, stemmer_number
from minisearch.text.tokens import (
    CHARACTER_COUNT,
    END,
    MAX_TOKEN_CHARACTERS,
    NEWLINE,
    ROLE,
    SPACE,
    START,
    WHOLE,
    WORD,
)

_ENGLISH = stemmer_number(ENGLISH)
# jieba's time grows with the square of a run of characters that make no known word.
_HAN_RUN = re.compile(f"{HAN.pattern}{{1,200}}")
# Katakana, Hangul, and Thai to Khmer: with no segmenter for these, a run is a word.
_OTHER_RUN = re.compile("[\u30a1-\u30fa\u30fc]+|[\uac00-\ud7a3]+|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+")
_WRAP = re.compile(r"\n(?=[ \t]*[a-z])")
_NAME_DOT = re.compile(f"[·‧・](?<={HAN.pattern}.)(?={HAN.pattern})")  # as in 勒布朗·詹姆斯
_LONE_BREAK = re.compile(r"\n(?<!\n\n)(?!\n)")
_ADDRESS = re.compile("https?://[!-~]+")
_POSSESSIVE = re.compile("['’]s$")
_APOSTROPHES = ord("'"), ord("’")
_SENTENCE_END = re.compile(rf"[\n。!?;]|\.(?![^\s{HAN.pattern[1:-1]}])")
_WRAPPED_WIDTHS, _FULL_LINE = range(40, 250), 0.7  # in bytes, which suits both scripts


class Wording(NamedTuple):
    data: bytes  # the text, in UTF-8
    folded: str
    offsets: Array  # where each folded character starts in `data`
    # For each distinct word:
    forms: list[str]  # folded
    tags: Sequence[str]  # jieba's part of speech; empty unless it is Chinese
    # For each word of the text:
    words: Array  # which form it is
    terms: Array  # a number that its inflections share
    chinese: Array
    stopped: Array  # whether it is one of the user's stop words
    starts: Array  # in `folded`
    ends: Array
    parts: Array
    joined: Array  # whether nothing but spaces comes between it and the word before
    sentences: Array

    def content_words(self, parts_of_speech: tuple[str, ...]) -> Array:
        """Flags English nouns and adjectives, and Chinese words whose tag starts with one of these."""
        wanted = [
            len(form) > 1 and tag.startswith(parts_of_speech) and form not in FUNCTION_WORDS
            for form, tag in zip(self.forms, self.tags, strict=True)
        ]
        chinese = np.array(wanted, bool)[self.words] & ~self.stopped
        return np.where(self.chinese, chinese, self.parts >= ADJECTIVE)

    def spelling(self, first: int, length: int) -> str:
        offsets, end = self.offsets, int(self.ends[first + length - 1])
        while offsets[end] == offsets[end - 1]:  # inside a character that folds to several, such as ½
            end += 1
        return " ".join(self.data[offsets[self.starts[first]] : offsets[end]].decode().split())


def read_wording(text: str, segmenter: Segmenter, stop_words: Collection[str]) -> Wording:
    text = _ADDRESS.sub(",", _unwrapped(text))
    space, rows = tokens_of(text)
    length = space.totals[CHARACTER_COUNT]
    folded, codes = folded_text(space, length), space.codes[: length + 1]
    starts, ends = _spans(folded, codes, rows, segmenter)
    numbers = numbering()
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    words = number_all(numbers, [folded[start:end] for start, end in spans])
    forms = list(numbers)
    described = [_describe(form, segmenter) for form in forms]
    tags, stems, parts = zip(*described, strict=True) if forms else ((), (), ())

    in_name = np.zeros(len(codes), bool)
    in_name[[dot.start() for dot in _NAME_DOT.finditer(folded)]] = True
    marks = np.cumsum(((codes > SPACE) & ~in_name) | (codes == NEWLINE), dtype=np.int32)
    joined = np.zeros(len(words), bool)
    joined[1:] = marks[starts[1:] - 1] == marks[ends[:-1] - 1]
    own_parts = np.array(parts, np.int8)
    stop_stems = {stem(word, _ENGLISH) for word in stop_words}
    stopped = np.array([own in stop_stems for own in stems], bool)
    own_parts[stopped] = OTHER
    return Wording(
        text.encode(errors="replace"),
        folded,
        space.offsets[: length + 1].copy(),
        forms,
        tags,
        words,
        number_all(numbering(), stems)[words],
        np.array(list(map(bool, tags)), bool)[words],
        stopped[words],
        starts,
        ends,
        in_context(own_parts[words], forms, words, joined),
        joined,
        np.searchsorted([end.start() for end in _SENTENCE_END.finditer(folded)], starts),
    )


@functools.lru_cache(1 << 16)
def _describe(form: str, segmenter: Segmenter) -> tuple[str, str, int]:
    """Its tag, stem and part."""
    if HAN.search(form):
        tag = segmenter.tag(form) if form in segmenter.user_words else mended_tag(form, segmenter.tag(form))
        return tag, form, NOUN if form in segmenter.user_words else chinese_part(form, tag)
    form = _POSSESSIVE.sub("", form)
    return "", stem(form, _ENGLISH), NOUN if form in segmenter.user_words else english_part(form)


def _unwrapped(text: str) -> str:
    """A line break ends a phrase, as after a title, unless the lines were only wrapped."""
    lines = text.splitlines()
    widths = [len(line.encode(errors="replace")) for line in lines]
    width = max(widths, default=0)
    full = [own > _FULL_LINE * width for own in widths]
    if width not in _WRAPPED_WIDTHS or sum(full) < 2:
        return _WRAP.sub(" ", "\n".join(lines))
    text = "".join(line + ("\n" if wraps else "\n\n") for line, wraps in zip(lines, full, strict=True))
    return _LONE_BREAK.sub(" ", unwrap(text))


def _spans(folded: str, codes: Array, rows: Array, segmenter: Segmenter) -> tuple[Array, Array]:
    """A joined name such as `os.getcwd` or `two-phase` is one word."""
    spaced = rows[(rows[:, ROLE] == WORD) | (rows[:, ROLE] == WHOLE)][:, [START, END]]
    unspaced = np.array(([], []) if folded.isascii() else _unspaced_spans(folded, segmenter), np.int32)
    starts, ends = np.concatenate([spaced.T, unspaced], axis=1)
    order = np.lexsort((-ends, starts))
    starts, reaches = starts[order], np.maximum.accumulate(ends[order])
    gaps, between = starts[1:] - reaches[:-1], codes[reaches[:-1]]
    elided = (gaps == 1) & ((between == _APOSTROPHES[0]) | (between == _APOSTROPHES[1]))
    elided &= (codes[starts[1:]] < 0x3000) & (codes[reaches[:-1] - 1] < 0x3000)
    opens, closes = np.ones((2, len(starts)), bool)
    opens[1:] = closes[:-1] = (gaps >= 0) & ~elided
    starts, ends = starts[opens], reaches[closes]
    short = ends - starts <= MAX_TOKEN_CHARACTERS
    return starts[short], ends[short]


def _unspaced_spans(folded: str, segmenter: Segmenter) -> tuple[list[int], list[int]]:
    """Their starts and their ends, in no order."""
    whole = list(_OTHER_RUN.finditer(folded))
    # The segmenter sees only Chinese characters, so the user's words like 维生素c are found here.
    mixed = [word for word in segmenter.user_words if HAN.search(word) and not _HAN_RUN.fullmatch(word)]
    if mixed:
        pattern = re.compile("|".join(map(re.escape, sorted(mixed, key=len, reverse=True))))
        whole += pattern.finditer(folded)
        folded = pattern.sub(lambda found: " " * len(found[0]), folded)
    starts, ends = [found.start() for found in whole], [found.end() for found in whole]
    for run in _HAN_RUN.finditer(folded):
        start = run.start()
        own = [start + end for end in segmenter.word_ends(run[0])]
        starts += start, *own[:-1]
        ends += own
    return starts, ends
