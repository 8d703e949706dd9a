"""Counts each text's tokens, numbered as the index numbers them, without its fields and positions."""

from typing import NamedTuple

import numpy as np

from minisearch.graph.links import starts_of
from minisearch.index.word_table import (
    UNSTEMMED,
    WordTable,
    growing_tables,
    has_room,
    number_word,
    numbered_words,
)
from minisearch.kernel import Array, kernel
from minisearch.text.analyser import as_array, space_for
from minisearch.text.tokens import (
    END,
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
    table: WordTable  # a word's `uses` is one more than its latest cell
    counts: Array
    word_numbers: Array
    row_starts: Array


def tally_words(texts: list[str], stemmer: int) -> Tally:
    encoded = [text.encode(errors="replace") for text in texts]
    sizes = list(map(len, encoded))
    data, starts, tokens = as_array(b"".join(encoded)), starts_of(sizes), space_for(max(sizes, default=0))
    most_cells = TOKENS_PER_BYTE * len(data) + 1  # only the memory that is used gets mapped
    for table in growing_tables(len(data)):
        space = _Space(
            tokens,
            table,
            np.empty(most_cells, np.int32),
            np.empty(most_cells, np.int32),
            np.zeros(len(starts), np.int32),
        )
        if _count_tokens(data, starts, stemmer, space):
            break
    (spellings, words), cell_count = numbered_words(table), space.row_starts[-1]
    return Tally(
        spellings,
        words["stemmer"],
        space.counts[:cell_count],
        space.word_numbers[:cell_count],
        space.row_starts,
    )


@kernel
def _count_tokens(data: Array, starts: Array, stemmer: int, space: _Space) -> bool:
    """Returns False if there are more words than the hash table can take."""
    table, rows, cell_count = space.table, space.tokens.rows, 0
    for text in range(len(starts) - 1):
        first_cell = cell_count
        for row in range(tokenize(data, starts[text], starts[text + 1], 0, False, space.tokens)):
            if not has_room(table, 1):
                return False
            word_stemmer = stemmer if rows[row, ROLE] <= PART else UNSTEMMED
            number = number_word(table, space.tokens.codes, rows[row, START], rows[row, END], word_stemmer)
            word = table.words[number]
            # Whether a word is new to its text is a coin toss, so this is written without a branch.
            is_new = word.uses <= first_cell
            space.word_numbers[cell_count], space.counts[cell_count] = number, 0
            cell_count += is_new
            word.uses += is_new * (cell_count - word.uses)
            space.counts[word.uses - 1] += 1
        space.row_starts[text + 1] = cell_count
    return True
