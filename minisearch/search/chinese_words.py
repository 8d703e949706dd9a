"""Where the words are in a query's runs of Chinese characters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minisearch.index.lexicon import Lexicon
from minisearch.text.analyser import Token
from minisearch.text.chinese import HAN, Segmenter
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.tokens import CHARACTER, PAIR

_SHORTEST_SPLIT = 4  # a shorter run is usually one word, and not worth loading jieba for


class ChineseWords(NamedTuple):
    """By position in the query."""

    paired: set[int]  # characters that only add to the score, as their pairs decide what matches
    straddling: set[int]  # pairs that span two words
    unbroken: list[range]  # the pairs of each word from the user's dictionary, which matches only whole


NO_CHINESE = ChineseWords(set(), set(), [])


def find_chinese_words(tokens: Sequence[Token], segmenter: Segmenter, lexicon: Lexicon) -> ChineseWords:
    found = ChineseWords(set(), set(), [])
    for start, run in _runs(tokens):
        found.paired.update(range(start, start + len(run)))
        if len(run) < 3 or not HAN.match(run):
            continue
        is_unknown = not any(lexicon.find_unstemmed(run[at : at + 2]) for at in range(len(run) - 1))
        if len(run) < _SHORTEST_SPLIT and not (is_unknown or segmenter.user_words):
            continue
        for word in segmenter.words(run):
            end = start + len(word)
            found.straddling.add(end - 1)
            if word in segmenter.user_words and len(word) > 2:
                found.unbroken.append(range(start, end - 1))
            elif len(word) == 1 and is_unknown and word not in FUNCTION_WORDS:
                found.paired.remove(start)  # 猫和狗 has no pair in common with a page about 猫
            start = end
    return found


def _runs(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Each run of two or more characters, after the position of its first."""
    continued = {position for _, position, role in tokens if role == PAIR}
    run = ""
    for text, position, role in tokens:
        if role == CHARACTER:
            run += text
            if position not in continued:
                if len(run) > 1:
                    yield position + 1 - len(run), run
                run = ""
