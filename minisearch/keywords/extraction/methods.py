"""Keywords: the phrases that say what a text is about."""

import functools
import math
import os
import re
import weakref
from collections.abc import Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING

from minisearch.errors import UsageError
from minisearch.keywords.arguments import check_count, check_opened, check_text
from minisearch.keywords.extraction.background import LANGUAGE, Background, IndexedPages
from minisearch.keywords.extraction.blend import blend
from minisearch.keywords.extraction.highlights import highlights
from minisearch.keywords.extraction.phrases import Keywords
from minisearch.keywords.extraction.textrank import textrank
from minisearch.keywords.extraction.tfidf import tfidf
from minisearch.keywords.extraction.wording import read_wording
from minisearch.keywords.prose import page_prose
from minisearch.settings import read_text
from minisearch.text.analyser import fold_text
from minisearch.text.chinese import Segmenter

if TYPE_CHECKING:
    from minisearch.search.searcher import Index

# Each method, and the options that are its own.
METHODS = {
    "blend": (),
    "tfidf": ("parts_of_speech",),
    "textrank": ("parts_of_speech", "window", "merge"),
    "highlights": ("ngram", "threshold"),
}
# Nouns, verbs and adjectives, with jieba's abbreviations, set phrases, idioms and attributives.
PARTS_OF_SPEECH = ("n", "v", "a", "j", "l", "i", "b")
WINDOW, MAX_WINDOW = 5, 20
NGRAM, THRESHOLD = 5, 2.0
PAGE_CHARACTERS = 30_000

WordList = str | os.PathLike[str] | Iterable[str]  # a file, or its lines

_JIEBA_TAG = re.compile("[a-z]{1,4}")
_backgrounds = weakref.WeakKeyDictionary["Index", IndexedPages]()


def extract_keywords(
    text: str,
    k: int = 10,
    method: str | None = None,
    *,
    index: "Index | None" = None,
    stop_words: WordList = (),
    dictionary: WordList | None = None,
    parts_of_speech: str | Iterable[str] | None = None,
    window: int | None = None,
    merge: bool | None = None,
    ngram: int | None = None,
    threshold: float | None = None,
) -> Keywords:
    """The best `k` keywords of `text` as it spells them, each with its score.

    `method` is blend (the default), tfidf, textrank or highlights. Words are compared with the pages of
    `index`, or else with the language at large. No keyword holds one of `stop_words`. `dictionary` is a
    jieba user dictionary, by default the index's. docs/keywords.md has the methods and their options.

    >>> extract_keywords("The connection pool is full. Make the connection pool larger.", k=1)
    [('connection pool', 1.0)]
    """
    method = "blend" if method is None else method
    _check_method(
        method, parts_of_speech=parts_of_speech, window=window, merge=merge, ngram=ngram, threshold=threshold
    )
    check_text(text)
    check_count(k)
    check_opened(index)
    window = WINDOW if window is None else _within("window", window, 2, MAX_WINDOW)
    ngram = NGRAM if ngram is None else _within("ngram", ngram, 3, 6)
    threshold = THRESHOLD if threshold is None else threshold
    if not (isinstance(threshold, Real) and math.isfinite(threshold)):
        raise UsageError(f"threshold must be a number, not {threshold!r}.")
    tags = PARTS_OF_SPEECH if parts_of_speech is None else _tags(parts_of_speech)
    if dictionary is None:
        dictionary = index.settings.dictionary if index is not None else ""

    segmenter = _segmenter(_listed(dictionary))
    wording = read_wording(
        text, segmenter, frozenset(fold_text(_listed(stop_words)).replace(",", " ").split())
    )
    k, background = min(k, len(text)), _background(index)
    if not len(wording.words):
        return []
    match method:
        case "tfidf":
            return tfidf(wording, k, wording.content_words(tags), background)
        case "textrank":
            return textrank(wording, k, wording.content_words(tags), window, merge is None or merge)
        case "highlights":
            return highlights(wording, k, background, ngram, threshold)
    return blend(wording, k, background)


def page_keywords(index: "Index", id: str, k: int = 10, method: str | None = None) -> Keywords:
    """Of an indexed page. To be quick enough for a page view, it reads only the start of a long one."""
    return extract_keywords(page_prose(index, id)[:PAGE_CHARACTERS], k, method, index=index)


def _check_method(method: str, **options: object) -> None:
    if method not in METHODS:
        raise UsageError(f"Unknown method {method!r}. Choose from {', '.join(METHODS)}.")
    for option, value in options.items():
        if value is not None and option not in METHODS[method]:
            owners = " or ".join(name for name, own in METHODS.items() if option in own)
            raise UsageError(f"{option} is an option of the method {owners}, not of {method}.")


def _within(name: str, value: int, least: int, most: int) -> int:
    if not (isinstance(value, Integral) and least <= value <= most):
        raise UsageError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return value


def _tags(given: str | Iterable[str]) -> tuple[str, ...]:
    tags = tuple(given.lower().replace(",", " ").split() if isinstance(given, str) else given)
    if not tags or not all(map(_JIEBA_TAG.fullmatch, tags)):
        raise UsageError(f"Parts of speech are jieba's tags, such as n, nr, vn and a, not {given!r}.")
    return tags


def _listed(words: WordList) -> str:
    if isinstance(words, str | os.PathLike):
        return read_text(Path(words)) if words else ""
    if not isinstance(words, Iterable):
        raise UsageError(f"Expected a list of words, or the path of a file of them, not {words!r}.")
    return "\n".join(words)


@functools.lru_cache(4)
def _segmenter(dictionary: str) -> Segmenter:
    return Segmenter(dictionary)


def _background(index: "Index | None") -> Background:
    return LANGUAGE if index is None else _backgrounds.setdefault(index, IndexedPages(index.reader))
