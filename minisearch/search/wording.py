"""What is known of words beyond the index: the site's synonyms and dictionary, and regional Chinese."""

import functools
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from minisearch.index.lexicon import Lexicon
from minisearch.settings import Settings, read_text
from minisearch.text.analyser import Token, fold_text, read_tokens
from minisearch.text.chinese import MAY_BE_HAN, Segmenter
from minisearch.text.regions import regional_wordings
from minisearch.text.stemming import stem
from minisearch.text.tokens import CHARACTER, PAIR, PART, WHOLE, WORD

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


class StandIn(NamedTuple):
    text: str
    share: float  # less than 1 if it has more terms than what was typed, which it would then outweigh
    positions: range = range(0)  # of the words that it stands in for, if it is a synonym


class Thesaurus:
    def __init__(self, settings: Settings, lexicon: Lexicon) -> None:
        self._regional = functools.cache(functools.partial(_regional_stand_in, lexicon))
        dictionary = read_text(Path(settings.dictionary)) if settings.dictionary else ""
        self.segmenter = Segmenter(dictionary)
        self._others: defaultdict[tuple[str, ...], list[StandIn]] = defaultdict(list)
        for group in settings.synonyms:
            for wording in group:
                others = (_stand_in(wording, other) for other in group if other != wording)
                self._others[spine(read_tokens(wording))] += others
        self._lengths = sorted({len(key) for key in self._others if key})

    def alternatives(self, text: str) -> list[StandIn]:
        regional = self.regional(text) if MAY_BE_HAN.search(text) else []
        words = spine(read_tokens(text)) if self._lengths else ()
        synonyms = [
            other._replace(positions=range(start, start + length))
            for length in self._lengths
            for start in range(len(words) - length + 1)
            for other in self._others.get(words[start : start + length], ())
        ]
        return synonyms + regional

    def regional(self, text: str) -> list[StandIn]:
        """The other region's words, less those that the site lacks."""
        return [found for pair in dict.fromkeys(regional_wordings(text)) if (found := self._regional(*pair))]


def _stand_in(typed: str, other: str) -> StandIn:
    own, others = (sum(token.role != PART for token in read_tokens(text)) or 1 for text in (typed, other))
    return StandIn(other, min(1.0, own / others))


def _regional_stand_in(lexicon: Lexicon, typed: str, other: str) -> StandIn | None:
    terms = (text for text, _, role in read_tokens(other) if role in (CHARACTER, PAIR))
    return _stand_in(typed, other) if all(map(lexicon.has, terms)) else None


def version_spellings(text: str) -> list[str]:
    """2.1.0 for v2.1.0, and the other way round."""
    return [number if mark else f"v{number}" for mark, number in _VERSION.findall(text)]


def respell(query: str, corrections: Mapping[str, str]) -> str:
    """`corrections` is keyed by folded words."""
    return _SPACED_WORD.sub(lambda word: corrections.get(fold_text(word[0]), word[0]), query)
