"""Counts each text's tokens, numbered as the index numbers them, without its fields and positions."""

from typing import Any, NamedTuple

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.occurrences import NUMBERED_WORD, READING_STATE, UNSTEMMED, number_word
from minisearch.kernel import Array, kernel
from minisearch.text.analyser import as_array, space_for
from minisearch.text.tokens import (
    END,
    MAX_TOKEN_CHARACTERS,
    PART,
    ROLE,
    START,
    TOKENS_PER_BYTE,
    Tokens,
    tokenize,
)


class Tally(NamedTuple):
    words: list[str]  # folded
    stemmers: Array  # for each word
    counts: Array  # these three are the parts of a CSR matrix of texts by words
    word_numbers: Array
    row_starts: Array


class _Space(NamedTuple):
    tokens: Tokens
    slots: Array  # a hash table of word numbers plus one
    words: Array  # `uses` is one more than the word's latest cell
    spellings: Array
    states: Array
    counts: Array
    word_numbers: Array
    row_starts: Array


def tally_words(texts: list[str], stemmer: int) -> Tally:
    encoded = [text.encode(errors="replace") for text in texts]
    sizes = list(map(len, encoded))
    data, starts, tokens = as_array(b"".join(encoded)), starts_of(sizes), space_for(max(sizes, default=0))
    most_cells = TOKENS_PER_BYTE * len(data) + 1  # only the memory that is used gets mapped
    slot_count = 1 << (len(data) // 32 + 1024).bit_length()
    while True:
        space = _Space(
            tokens,
            np.zeros(slot_count, np.int32),
            np.empty(slot_count // 2, NUMBERED_WORD),
            np.empty(slot_count // 2 * (MAX_TOKEN_CHARACTERS + 1), np.int32),
            np.zeros(1, READING_STATE),
            np.empty(most_cells, np.int32),
            np.empty(most_cells, np.int32),
            np.zeros(len(starts), np.int32),
        )
        if _count_tokens(data, starts, stemmer, space):
            break
        slot_count *= 4
    state, cell_count = space.states[0], space.row_starts[-1]
    return Tally(
        space.spellings[: state["spelt"]].tobytes().decode("utf-32-le", "replace").split("\n")[:-1],
        space.words["stemmer"][: state["words"]],
        space.counts[:cell_count],
        space.word_numbers[:cell_count],
        space.row_starts,
    )


@kernel
def _count_tokens(data: Array, starts: Array, stemmer: int, space: Any) -> bool:
    """Returns False if there are more words than the hash table can take."""
    state, rows, cell_count = space.states[0], space.tokens.rows, 0
    for text in range(len(starts) - 1):
        first_cell = cell_count
        for row in range(tokenize(data, starts[text], starts[text + 1], 0, False, space.tokens)):
            if state.words == len(space.words):
                return False
            word_stemmer = stemmer if rows[row, ROLE] <= PART else UNSTEMMED
            number = number_word(space, state, rows[row, START], rows[row, END], word_stemmer)
            word = space.words[number]
            # Whether a word is new to its text is a coin toss, so this is written without a branch.
            is_new = word.uses <= first_cell
            space.word_numbers[cell_count], space.counts[cell_count] = number, 0
            cell_count += is_new
            word.uses += is_new * (cell_count - word.uses)
            space.counts[word.uses - 1] += 1
        space.row_starts[text + 1] = cell_count
    return True
