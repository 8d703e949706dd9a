"""Splits English and Chinese text into sentences, as typed, pasted or hard-wrapped."""

import re
from collections.abc import Iterator
from itertools import pairwise

MAX_SENTENCE_CHARACTERS = 1000

_WIDE = "\u3000-\u30ff\u3400-\u9fff\uff01-\uff60"
_CLOSERS = "\"'”’)\\]）」』》】"
_STOP = re.compile(
    rf"[.!?…。！？．](?:(?<=[。！？])[。！？!?]*+[{_CLOSERS}]*+"
    rf"|(?<=[{_WIDE}][!?．])[!?]*+[{_CLOSERS}]*+"
    rf"|(?<![.!?…].)[.!?…]*+[{_CLOSERS}]*+(?:\[\d{{1,3}}\]){{0,9}}(?= ))"  # [12] is a footnote's mark
)
_FINISHED = re.compile(rf"[.!?。！？．][{_CLOSERS}]*(?:\[\d+\])*$")
_QUESTION = re.compile(rf"[?？][{_CLOSERS}]*$")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[A-Z]")
_BULLET = re.compile(r"(?:[-*+>]|#{1,6}|\(?\d{1,3}[.)]) +|[•·▪●]\s*|\d{1,3}、|（\d{1,3}）")
_PARAGRAPH_BREAK = re.compile(r"\n{2,}")
_WRAP_INSIDE_CHINESE = re.compile(rf"\n(?<=[{_WIDE}]\n)(?=[{_WIDE}])")
_LONGEST_PIECE = re.compile(
    rf".{{1,{MAX_SENTENCE_CHARACTERS}}}(?:$|(?<=[ ，；、]))|.{{{MAX_SENTENCE_CHARACTERS}}}"
)

# Abbreviations, by what can follow them within a sentence.
_BEFORE_ANYTHING = re.compile(r"(?i)mrs?|ms|dr|prof|st|mt|gen|maj|gov|sen|rev|capt|lt|sgt|vs?|cf|e\.g|i\.e")
_BEFORE_A_NUMBER = re.compile(r"(?i)nos?|figs?|eq|vol|pp?|ch|sec|ca?|jan|feb|mar|apr|aug|sept?|oct|nov|dec")
_BEFORE_NO_CAPITAL = re.compile(r"(?i)etc|al|inc|ltd|co|corp|jr|sr|dept|ave|approx|resp|incl|viz")
# After initials, a capital more often continues a name. These words do not.
_OPENER = re.compile(r"(?:The|This|That|These|There|It|He|She|They|We|You|In|If|But|However|When|For|An?),? ")
_FULL_LINE = 0.6  # of the paragraph's longest
_NARROWEST_WRAP, _WIDEST_WRAP = 30, 140  # in columns
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 24, 450
_LONGEST_ABBREVIATION = 12


def split_sentences(text: str) -> list[str]:
    """Each with its white space tidied. A heading or list item is a sentence, with or without a stop."""
    return [
        piece.strip()
        for paragraph in _paragraphs(text)
        for sentence in _sentences(paragraph)
        for piece in _bounded(sentence)
    ]


def is_finished(sentence: str) -> bool:
    """Whether it ends as a sentence does, unlike most headings, captions and table cells."""
    return bool(_FINISHED.search(sentence[-40:]))


def is_statement(sentence: str) -> bool:
    """Whether it can be quoted by itself: finished, not a question, and neither a scrap nor a long list."""
    return (
        is_finished(sentence)
        and not _QUESTION.search(sentence[-4:])
        and _SHORTEST_STATEMENT <= _columns(sentence) <= _LONGEST_STATEMENT
    )


def _paragraphs(text: str) -> Iterator[str]:
    tidy = "\n".join(" ".join(line.split()) for line in text.removeprefix("\ufeff").splitlines())
    for block in _PARAGRAPH_BREAK.split(tidy.strip()):
        for lines in _wrapped_together(block.split("\n")):
            joined = _WRAP_INSIDE_CHINESE.sub("", "\n".join(lines)).replace("\n", " ")
            bullet = _BULLET.match(joined)
            yield joined[bullet.end() :] if bullet else joined


def _wrapped_together(lines: list[str]) -> Iterator[list[str]]:
    """A line that stops well short of the margin was ended on purpose, unless a small letter follows."""
    margin = max(map(_columns, lines)) if len(lines) > 1 else 0
    is_wrapped = _NARROWEST_WRAP <= margin <= _WIDEST_WRAP
    together = lines[:1]
    for line, following in pairwise(lines):
        is_full = is_wrapped and _columns(line) >= _FULL_LINE * margin
        if _BULLET.match(following) or not (is_full or following[0].islower()):
            yield together
            together = []
        together.append(following)
    yield together


def _columns(line: str) -> int:
    """Near enough: a character of three bytes, as Chinese ones are, takes two."""
    return (len(line) + len(line.encode(errors="replace"))) // 2


def _sentences(paragraph: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(paragraph):
        if _ends_sentence(paragraph, stop, start):
            yield paragraph[start : stop.end()]
            start = stop.end()
    if start < len(paragraph):
        yield paragraph[start:]


def _ends_sentence(paragraph: str, stop: re.Match[str], start: int) -> bool:
    following = paragraph[stop.end() : stop.end() + _LONGEST_ABBREVIATION].lstrip()
    if stop[0] != ".":
        return not (following[:1] in ",，、;；" or (stop[0][0] in ".!?…" and following[0].islower()))
    word = _LAST_WORD.findall(paragraph, max(start, stop.start() - _LONGEST_ABBREVIATION), stop.start())[0]
    if _BEFORE_ANYTHING.fullmatch(word) or (following[:1].isdigit() and _BEFORE_A_NUMBER.fullmatch(word)):
        return False
    if _INITIALS.fullmatch(word):
        return bool(_OPENER.match(following))
    return following[:1].isupper() or not _BEFORE_NO_CAPITAL.fullmatch(word)


def _bounded(sentence: str) -> list[str]:
    """Text without stops would otherwise be its own summary."""
    return [sentence] if len(sentence) <= MAX_SENTENCE_CHARACTERS else _LONGEST_PIECE.findall(sentence)
