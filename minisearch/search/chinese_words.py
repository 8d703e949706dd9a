"""Where the words are in a query's runs of Chinese characters."""

from collections.abc import Iterator, Sequence

from minisearch.index.keys import NO_KEY
from minisearch.kernel import Array
from minisearch.search.weighing import FIRST_LANGUAGE, ONLY_SCORES, STRADDLES, TRAITS
from minisearch.text.analyser import Token
from minisearch.text.chinese import HAN, Segmenter
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.tokens import CHARACTER, PAIR

_SHORTEST_SPLIT = 4  # a shorter run is usually one word, and not worth loading jieba for


def mark_chinese_words(
    tokens: Sequence[Token], slots: Array, segmenter: Segmenter, weighs_words: bool
) -> list[range]:
    """Set the tokens' traits: within a run, pairs decide what matches and characters only add to the score.

    Returns the positions of the pairs of each word from the user's dictionary, which matches only whole.
    """
    unbroken = []
    for first, run in _runs(tokens):
        own = slots[first : first + 2 * len(run) - 1]  # characters and pairs alternate
        characters, pairs = own[::2, TRAITS], own[1::2, TRAITS]
        characters |= ONLY_SCORES
        if len(run) < 3 or not HAN.match(run):
            continue
        is_unknown = own[1::2, FIRST_LANGUAGE].max() == NO_KEY
        if not ((weighs_words and len(run) >= _SHORTEST_SPLIT) or is_unknown or segmenter.user_words):
            continue
        start, position = 0, tokens[first].position
        for end in segmenter.word_ends(run):
            word = run[start:end]
            if end < len(run):
                pairs[end - 1] |= STRADDLES
            if word in segmenter.user_words and len(word) > 2:
                unbroken.append(range(position + start, position + end - 1))
            elif len(word) == 1 and is_unknown and word not in FUNCTION_WORDS:
                characters[start] &= ~ONLY_SCORES  # 猫和狗 has no pair in common with a page about 猫
            start = end
    return unbroken


def _runs(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Each run of two or more characters, after the number of its first token."""
    run = ""
    for number, (text, _, role) in enumerate(tokens):
        if role == CHARACTER:
            run += text
            if number + 1 == len(tokens) or tokens[number + 1].role != PAIR:
                if len(run) > 1:
                    yield number - 2 * (len(run) - 1), run
                run = ""
