"""Where the words are in a query's runs of Chinese characters."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from minisearch.kernel import Array, helper, kernel
from minisearch.search.weighing import FIRST_LANGUAGE, IS_FUNCTION_WORD, ONLY_SCORES, STRADDLES, TRAITS
from minisearch.text.analyser import Token
from minisearch.text.chinese import FIRST_HAN, LAST_HAN
from minisearch.text.keys import NO_KEY
from minisearch.text.readings import WORD_CHANCE, read_words
from minisearch.text.tokens import CHARACTER, PAIR, ROLE, START

NO_CHANCES = np.frombuffer(b"", WORD_CHANCE)  # enough for a query without a Chinese character
SHORTEST_POSSIBLE, SHORTEST_USUAL = 3, 4  # runs to split: three characters are usually one word


@kernel
def mark_runs(codes: Array, rows: Array, slots: Array, chances: Array, steps: Array, shortest: int) -> None:
    """Set the tokens' traits: within a run, pairs decide what matches and characters only add to the score.

    A run is split into words if it is no shorter than `shortest`, or if the site has none of its pairs.
    """
    first = 0
    while first < len(rows):
        last, is_unknown = first, True
        while last + 1 < len(rows) and rows[last + 1, ROLE] == PAIR:  # characters and pairs alternate
            slots[last, TRAITS] |= ONLY_SCORES
            slots[last + 2, TRAITS] |= ONLY_SCORES
            is_unknown &= slots[last + 1, FIRST_LANGUAGE] == NO_KEY
            last += 2
        run = codes[rows[first, START] : rows[last, START] + 1]
        is_long = len(run) >= (SHORTEST_POSSIBLE if is_unknown else shortest)
        if is_long and len(chances) and FIRST_HAN <= run[0] <= LAST_HAN:
            read_words(chances, run, steps)
            _mark_words(slots[first : last + 1], steps[: len(run)], is_unknown)
        first = last + 1


@helper
def _mark_words(slots: Array, steps: Array, is_unknown: bool) -> None:
    start = 0
    while start < len(steps):
        end, is_lone = steps[start].end, _is_lone(slots, steps, start)
        # Lone characters side by side are most often a name, or a word that the dictionary lacks.
        while is_lone and end < len(steps) and _is_lone(slots, steps, end):
            end += 1
        if end < len(steps):
            slots[2 * end - 1, TRAITS] |= STRADDLES
        if is_unknown and is_lone and end == start + 1:
            slots[2 * start, TRAITS] &= ~ONLY_SCORES  # 猫和狗 has no pair in common with a page about 猫
        start = end


@helper
def _is_lone(slots: Array, steps: Array, start: int) -> bool:
    """Whether the word from `start` is one character, and no particle."""
    return bool(steps[start].end == start + 1 and not slots[2 * start, TRAITS] & IS_FUNCTION_WORD)


def unbroken_words(tokens: Sequence[Token], slots: Array, user_words: Collection[str]) -> Iterator[range]:
    """After `mark_runs`: the positions of the pairs of each of the user's words, which match only whole."""
    word, traits = "", slots[:, TRAITS].tolist()
    for number, (text, position, role) in enumerate(tokens):
        if role == CHARACTER:
            word += text
            is_in_pair = number + 1 < len(tokens) and tokens[number + 1].role == PAIR
            if not is_in_pair or traits[number + 1] & STRADDLES:
                if len(word) > 2 and word in user_words:
                    yield range(position + 1 - len(word), position)
                word = ""
