"""Where the words are in a query's runs of Chinese characters."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from minisearch.kernel import Array, helper, kernel
from minisearch.search.weighing import FIRST_LANGUAGE, IS_FUNCTION_WORD, ONLY_SCORES, STRADDLES, TRAITS
from minisearch.text.analyser import Token
from minisearch.text.keys import NO_KEY
from minisearch.text.readings import WORD_CHANCE, read_words
from minisearch.text.tokens import CHARACTER, PAIR, ROLE, START

NO_CHANCES = np.frombuffer(b"", WORD_CHANCE)  # enough for a query without a Chinese character
_FIRST_HAN, _LAST_HAN = 0x3400, 0x9FFF


@kernel
def mark_runs(codes: Array, rows: Array, slots: Array, chances: Array, steps: Array, is_eager: bool) -> None:
    """Set the tokens' traits: within a run, pairs decide what matches and characters only add to the score.

    A run of three characters is usually one word, so it is split only if `is_eager` or if it finds nothing.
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
        is_long = len(run) > (2 if is_eager or is_unknown else 3)
        if is_long and len(chances) and _FIRST_HAN <= run[0] <= _LAST_HAN:
            read_words(chances, run, steps)
            _mark_words(slots[first : last + 1], steps[: len(run)], is_unknown)
        first = last + 1


@helper
def _mark_words(slots: Array, steps: Array, is_unknown: bool) -> None:
    start = 0
    while start < len(steps):
        end = steps[start].end
        # Lone characters side by side are most often a word that the dictionary lacks.
        if end < len(steps) and not (_is_lone(slots, steps, start) and _is_lone(slots, steps, end)):
            slots[2 * end - 1, TRAITS] |= STRADDLES
        if is_unknown and _is_lone(slots, steps, start):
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
