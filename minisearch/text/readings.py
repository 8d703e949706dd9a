"""The likeliest way to read a run of Chinese characters as words, found as jieba finds it but in a kernel."""

import math

import numpy as np

from minisearch.kernel import Array, kernel
from minisearch.text.keys import EMPTY_HASH, NO_KEY, extend_hash, find_hash, hash_table

# Of a word, the log of its share of all words. What only opens a word has minus infinity.
WORD_CHANCE = np.dtype([("hash", "i8"), ("log_chance", "f8")])
# Of a character, how likely the best reading from there on is, and where its first word ends.
STEP = np.dtype([("log_chance", "f8"), ("end", "i8")])


def chance_table(counts: dict[str, int], total: int) -> Array:
    """`counts` has a 0 for each opening of a word. The empty word stands for any unlisted character."""
    counts, log_total = counts | {"": 1}, math.log(total)
    table = np.empty(len(counts), WORD_CHANCE)
    table["log_chance"] = [math.log(count) - log_total if count else -math.inf for count in counts.values()]
    return hash_table(list(counts), table)


@kernel
def read_words(chances: Array, run: Array, steps: Array) -> None:
    """Fill `steps`, which is at least one longer than `run`."""
    unlisted = chances[find_hash(chances, EMPTY_HASH)].log_chance
    steps[len(run)].log_chance = 0.0
    for start in range(len(run) - 1, -1, -1):
        best, best_end, hashed = -math.inf, 0, EMPTY_HASH
        for end in range(start + 1, len(run) + 1):
            hashed = extend_hash(hashed, run[end - 1])
            key = find_hash(chances, hashed)
            if key == NO_KEY:
                break
            log_chance = chances[key].log_chance + steps[end].log_chance
            if log_chance >= best and log_chance > -math.inf:
                best, best_end = log_chance, end
        steps[start].log_chance = best if best_end else unlisted + steps[start + 1].log_chance
        steps[start].end = max(best_end, start + 1)
