"""Completes the word that is being typed."""

import bisect
import functools
import heapq
import itertools
import re

import numpy as np

from minisearch.index.reader import Reader
from minisearch.text.analyser import fold_text
from minisearch.text.chinese import HAN

_LAST_WORD = re.compile(r"(?:[\u3400-\u9fff]+|(?:--)?[^\W\u3400-\u9fff](?:[^\W\u3400-\u9fff]|[.:-])*)$")
_LONGEST_WORD = 100
_MOST_WORDS_COMPARED = 50_000
_MOST_COMPLETIONS = 50
_POPULAR_WORDS = 30_000
_LAST_CHARACTER = chr(0x10FFFF)
_RUN_OF_HAN = re.compile(r"[\u3400-\u9fff·]+")
_BETWEEN_RUNS = re.compile(r"[^\u3400-\u9fff·\n]+")
_FIRST_HAN_BYTE = "\u3400".encode()[0]
_LONGEST_HAN_COMPLETION = 12


class Completer:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def complete(self, text: str) -> list[str]:
        """`text` with its last word finished in different ways, likeliest first."""
        last = _LAST_WORD.search(text, max(0, len(text) - _LONGEST_WORD))
        if not last:
            return []
        if HAN.match(last[0]):
            endings = self._title_phrases(fold_text(last[0]))
        else:
            endings = self._words(fold_text(last[0]))
        return [text[: last.start()] + ending for ending in endings]

    def _words(self, prefix: str) -> list[str]:
        lexicon, popular = self._reader.lexicon, self._popular_words
        # A short prefix fits very many words, but then the popular ones are enough.
        fitting = popular[
            bisect.bisect_left(popular, (prefix,)) : bisect.bisect(popular, (prefix + _LAST_CHARACTER,))
        ]
        if len(fitting) < _MOST_COMPLETIONS:
            fitting = list(itertools.islice(lexicon.words_from(prefix), _MOST_WORDS_COMPARED))
        commonest: dict[int, str] = {}  # one form of each stem, since they all find the same pages
        for word, count in heapq.nsmallest(_MOST_COMPLETIONS, fitting, key=lambda each: (-each[1], each[0])):
            if count:
                commonest.setdefault(lexicon.term(lexicon.keys_of(word)[0]), word)
        return list(commonest.values())

    @functools.cached_property
    def _popular_words(self) -> list[tuple[str, int]]:
        return sorted(self._reader.lexicon.most_used(_POPULAR_WORDS))

    def _title_phrases(self, prefix: str) -> list[str]:
        """The index has no Chinese words, only pairs of characters, so titles supply the endings."""
        titles, folded = self._han_titles
        phrases: dict[str, str] = {}
        for found in itertools.islice(re.finditer(re.escape(prefix), folded), 2000):
            run = _RUN_OF_HAN.match(titles, found.start())
            if run and len(run[0]) <= len(prefix) + _LONGEST_HAN_COMPLETION:
                phrases.setdefault(folded[run.start() : run.end()], run[0])
        return list(phrases.values())

    @functools.cached_property
    def _han_titles(self) -> tuple[str, str]:
        """The Chinese in all titles, highest PageRank first: as written, and folded."""
        catalogue = self._reader.catalogue
        data, starts = catalogue.titles.arrays
        if data.max(initial=0) < _FIRST_HAN_BYTE:
            return "", ""
        titled = np.flatnonzero(np.diff(starts))
        chinese = titled[np.maximum.reduceat(data, starts[titled]) >= _FIRST_HAN_BYTE]
        chinese = chinese[np.argsort(-catalogue.pagerank[chinese], kind="stable")]
        stored, spans = (
            data.tobytes(),
            zip(starts[chinese].tolist(), starts[chinese + 1].tolist(), strict=True),
        )
        titles = b"\n".join([stored[start:end] for start, end in spans]).decode()
        written = _BETWEEN_RUNS.sub("\n", titles)
        return written, _folded(written)


def _folded(text: str) -> str:
    """Each distinct character is folded once, as the tokeniser would also cut all the text into tokens."""
    codes = np.frombuffer(text.encode("utf-16-le"), "<u2")
    table = np.zeros(1 << 16, "<u2")
    table[codes] = codes
    distinct = np.flatnonzero(table)
    folded = np.zeros(len(table), "<u4")
    folded[distinct] = list(map(ord, fold_text("".join(map(chr, distinct.tolist())))))
    return str(folded[codes].tobytes(), "utf-32-le")
