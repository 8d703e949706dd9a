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

from minisearch.kernel import CACHE_FOLDER
from minisearch.text.analyser import fold_text
from minisearch.text.package_data import package_text

HAN = re.compile("[\u3400-\u9fff]")

_loading = threading.Lock()


@functools.cache
def _converters() -> tuple[Any, ...]:
    import opencc

    return tuple(opencc.OpenCC(profile) for profile in ("tw2sp", "s2twp"))


def regional_wordings(text: str) -> set[str]:
    """`text` in the mainland's vocabulary and in Taiwan's: 記憶體 is 内存."""
    return {converter.convert(text) for converter in _converters()}


class Segmenter:
    """jieba, loaded on first use. `dictionary` is the text of a user dictionary."""

    def __init__(self, dictionary: str = "") -> None:
        entries = [line.split() for line in fold_text(dictionary).splitlines()] if dictionary else []
        self._dictionary = "\n".join(map(" ".join, entries))
        self.user_words = frozenset(entry[0] for entry in entries if entry)

    def words(self, text: str) -> list[str]:
        return list(self._loaded().cut(text))

    def words_and_parts(self, text: str) -> list[str]:
        """Each word after the shorter words within it, as jieba's analyser for Whoosh gives them."""
        return list(self._loaded().cut_for_search(text))

    def word_ends(self, run: str) -> list[int]:
        """Where the `words` of a run of Chinese characters end, found faster."""
        tokenizer = self._loaded()
        ends = _likeliest_ends(run, tokenizer.FREQ, math.log(tokenizer.total))
        found: list[int] = []
        start, size = 0, len(run)
        while start < size:
            end = ends[start]
            if end == start + 1:
                while end < size and ends[end] == end + 1:
                    end += 1
                if end == start + 1 or tokenizer.FREQ.get(run[start:end]):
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


@functools.lru_cache(4)
def _tokenizer(dictionary: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba's regular expressions and imports predate Python 3.12
        import jieba

    jieba.setLogLevel(logging.CRITICAL + 1)
    tokenizer = jieba.Tokenizer()
    # By default jieba would unmarshal a file that anyone can write, from the shared temp folder.
    tokenizer.tmp_dir = str(CACHE_FOLDER)
    # jieba would read its cache a few bytes at a time, which takes three times as long.
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError):
        CACHE_FOLDER.mkdir(parents=True, exist_ok=True)  # jieba would go without a cache rather than make it
        tokenizer.FREQ, tokenizer.total = marshal.loads((CACHE_FOLDER / "jieba.cache").read_bytes())
        tokenizer.initialized = True
    tokenizer.load_userdict(io.StringIO(dictionary))
    return tokenizer


def _likeliest_ends(run: str, counts: dict[str, int], log_total: float) -> list[int]:
    """For each start, where the first word of the likeliest reading from there ends.

    `counts` has a 0 for each prefix of a word that is not a word itself.
    """
    size, count_of, log = len(run), counts.get, math.log
    likelihoods, ends = [0.0] * (size + 1), list(range(1, size + 1))
    for start in range(size - 1, -1, -1):
        best, end = -math.inf, start + 1
        count = count_of(run[start])
        while count is not None:
            if count and (likelihood := log(count) - log_total + likelihoods[end]) >= best:
                best, ends[start] = likelihood, end
            end += 1
            count = count_of(run[start:end]) if end <= size else None
        likelihoods[start] = best if best > -math.inf else likelihoods[start + 1] - log_total
    return ends


@functools.lru_cache(1 << 14)
def _guessed_ends(characters: str) -> tuple[int, ...]:
    """Of the words that jieba's hidden Markov model finds in characters that make no listed word."""
    from jieba import finalseg

    return tuple(accumulate(map(len, finalseg.cut(characters))))
