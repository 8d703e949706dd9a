"""What is known of words beyond the index: the site's synonyms and dictionary, and regional Chinese."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from minisearch.settings import Settings, read_text
from minisearch.text.analyser import Token, fold_text, read_tokens
from minisearch.text.chinese import HAN, Segmenter, regional_wordings
from minisearch.text.stemming import stem
from minisearch.text.tokens import CHARACTER, WHOLE, WORD

_SPACED_WORD = re.compile(r"(?:[^\W\u2e80-\ud7ff]|[\xad\u0300-\u036f\u200b-\u200d])+")
_VERSION = re.compile(r"(?<![\w.])(v?)(\d+(?:\.\d+)+)(?!\.?\w)", re.IGNORECASE | re.ASCII)


def spine(tokens: Sequence[Token]) -> tuple[str, ...]:
    """One stem for each position: what wordings are compared by."""
    stems: list[str] = []
    for text, _, role in tokens:
        if role in (WORD, CHARACTER):
            stems.append(stem(text, 0))
        elif role == WHOLE:  # C, C++ and C# are three things
            stems[-1] = stems[-1].rstrip("+#") + text[len(text.rstrip("+#")) :]
    return tuple(stems)


class Thesaurus:
    def __init__(self, settings: Settings) -> None:
        dictionary = read_text(Path(settings.dictionary)) if settings.dictionary else ""
        self.segmenter = Segmenter(dictionary)
        self._others: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        for group in settings.synonyms:
            for wording in group:
                self._others[spine(read_tokens(wording))] += (other for other in group if other != wording)
        self._lengths = sorted({len(key) for key in self._others if key})

    def alternatives(self, text: str) -> list[tuple[range, str]]:
        """Each with the positions that it stands in for."""
        regional = list(_regional_words(text)) if not text.isascii() and HAN.search(text) else []
        words = spine(read_tokens(text)) if self._lengths else ()
        synonyms = [
            (range(start, start + length), other)
            for length in self._lengths
            for start in range(len(words) - length + 1)
            for other in self._others.get(words[start : start + length], ())
        ]
        return synonyms + [(range(0), other) for other in regional]


def version_spellings(text: str) -> list[str]:
    """2.1.0 for v2.1.0, and the other way round."""
    return [number if mark else f"v{number}" for mark, number in _VERSION.findall(text)]


def respell(query: str, corrections: Mapping[str, str]) -> str:
    """`corrections` is keyed by folded words."""
    return _SPACED_WORD.sub(lambda word: corrections.get(fold_text(word[0]), word[0]), query)


def _regional_words(text: str) -> Iterator[str]:
    """The stretch of each regional wording that differs from the query, if it is a word or more."""
    others = set(map(fold_text, regional_wordings(text) - {text})) - {fold_text(text)}
    words = spine(read_tokens(text)) if others else ()
    for other in sorted({spine(read_tokens(wording)) for wording in others} - {words}):
        start = next((at for at, pair in enumerate(zip(words, other, strict=False)) if pair[0] != pair[1]), 0)
        tails = zip(reversed(words[start:]), reversed(other[start:]), strict=False)
        end = len(other) - next((at for at, pair in enumerate(tails) if pair[0] != pair[1]), 0)
        # 軟體 and 软件 differ in one character, which would match far too much alone.
        start = max(0, min(start, end - 2))
        if len(changed := other[start : max(end, start + 2)]) > 1:
            yield "".join(word if HAN.match(word) else f" {word} " for word in changed)
