"""Chinese words, for queries and keywords. The index holds characters and pairs, and needs no segmenter."""

import contextlib
import functools
import io
import logging
import marshal
import math
import re
import sys
import threading
import warnings
from itertools import accumulate
from typing import Any

import numpy as np

from minisearch.kernel import CACHE_FOLDER, Array
from minisearch.text.analyser import fold_text
from minisearch.text.keys import NO_KEY, as_codes, find_key
from minisearch.text.package_data import kept_table, package_text
from minisearch.text.readings import STEP, chance_table, read_words

FIRST_HAN, LAST_HAN = 0x3400, 0x9FFF
HAN = re.compile(f"[{FIRST_HAN:c}-{LAST_HAN:c}]")
# With what may fold to one: radicals, circled and squared words, and rare variants.
MAY_BE_HAN = re.compile(
    "[\u2e80-\u2fdf\u3038-\u303a\u3190-\u9fff\uf900-\ufaff\U0001f200-\U0001f2ff\U00020000-\U00032fff]"
)

_loading = threading.Lock()


class Segmenter:
    """jieba, loaded on first use. `dictionary` is the text of a user dictionary."""

    def __init__(self, dictionary: str = "") -> None:
        entries = [line.split() for line in fold_text(dictionary).splitlines()] if dictionary else []
        self._dictionary = "\n".join(map(" ".join, entries))
        self.user_words = frozenset(entry[0] for entry in entries if entry)

    @functools.cached_property
    def chances(self) -> Array:
        """The dictionary as `read_words` takes it."""
        return _chances(self._dictionary)

    def words(self, text: str) -> list[str]:
        return list(self._loaded().cut(text))

    def words_and_parts(self, text: str) -> list[str]:
        """Each word after the shorter words within it, as jieba's analyser for Whoosh gives them."""
        return list(self._loaded().cut_for_search(text))

    def word_ends(self, run: str) -> list[int]:
        """Where the `words` of a run of Chinese characters end, found faster."""
        steps = np.empty(len(run) + 1, STEP)
        read_words(self.chances, as_codes(run), steps)
        ends = steps["end"].tolist()
        found: list[int] = []
        start, size = 0, len(run)
        while start < size:
            end = ends[start]
            if end == start + 1:
                while end < size and ends[end] == end + 1:
                    end += 1
                if end == start + 1 or self._is_listed(run[start:end]):
                    found += range(start + 1, end)
                else:
                    found += [start + inner for inner in _guessed_ends(run[start:end])[:-1]]
            found.append(end)
            start = end
        return found

    def tag(self, word: str) -> str:
        """jieba's part of speech. A word that no dictionary tags is most often a name or a term."""
        if word in self.user_words:
            return str(self._loaded().user_word_tag_tab.get(word, "nz"))
        return _tags().get(word, "nz")

    def _is_listed(self, word: str) -> bool:
        key = find_key(self.chances, as_codes(word))
        return key != NO_KEY and bool(self.chances["log_chance"][key] > -math.inf)

    def _loaded(self) -> Any:
        with _loading:
            return _tokenizer(self._dictionary)


def listed_words() -> tuple[list[str], list[str], list[str]]:
    """The columns of jieba's dictionary: words, their counts and their parts of speech."""
    fields = package_text("jieba", "dict.txt").split()
    return fields[::3], fields[1::3], fields[2::3]


@functools.cache
def _tags() -> dict[str, str]:
    # jieba.posseg looks known words up in just this way, but is slow over the unknown ones.
    words, _, tags = listed_words()
    return dict(zip(words, map(sys.intern, tags), strict=True))


@functools.cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba's regular expressions and imports predate Python 3.12
        import jieba

    jieba.setLogLevel(logging.CRITICAL + 1)
    return jieba


@functools.lru_cache(4)
def _tokenizer(dictionary: str) -> Any:
    tokenizer = _jieba().Tokenizer()
    # By default jieba would unmarshal a file that anyone can write, from the shared temp folder.
    tokenizer.tmp_dir = str(CACHE_FOLDER)
    # jieba would read its cache a few bytes at a time, which takes three times as long.
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError):
        CACHE_FOLDER.mkdir(parents=True, exist_ok=True)  # jieba would go without a cache rather than make it
        tokenizer.FREQ, tokenizer.total = marshal.loads((CACHE_FOLDER / "jieba.cache").read_bytes())
        tokenizer.initialized = True
    tokenizer.load_userdict(io.StringIO(dictionary))
    return tokenizer


def _chances_with(dictionary: str) -> Array:
    with _loading:
        tokenizer = _tokenizer(dictionary)
    return chance_table(tokenizer.FREQ, tokenizer.total)


@functools.lru_cache(4)
def _chances(dictionary: str) -> Array:
    if not dictionary:
        return kept_table("jieba", "jieba", lambda: _chances_with(""))
    table = _chances_with(dictionary)
    table.flags.writeable = False  # like the kept one, or kernels would compile again
    return table


@functools.lru_cache(1 << 14)
def _guessed_ends(characters: str) -> tuple[int, ...]:
    """Of the words that jieba's hidden Markov model finds in characters that make no listed word."""
    return tuple(accumulate(map(len, _jieba().finalseg.cut(characters))))
