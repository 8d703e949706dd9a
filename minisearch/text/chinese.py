"""Chinese words, for queries and keywords. The index holds characters and pairs, and needs no segmenter."""

import functools
import io
import logging
import math
import re
import sys
import threading
import warnings
from typing import Any

from minisearch.kernel import CACHE_FOLDER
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
    """jieba, loaded on first use. `dictionary` is the text of a user dictionary, already folded."""

    def __init__(self, dictionary: str = "") -> None:
        self._dictionary = dictionary
        self.user_words = frozenset(line.split()[0] for line in dictionary.splitlines() if line.strip())

    def words(self, text: str) -> list[str]:
        return list(self._loaded().cut(text))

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
    # jieba.posseg looks known words up in just this way, but is ten times slower over the unknown ones.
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
    tokenizer.load_userdict(io.StringIO(dictionary))
    # jieba lists every word of a sentence and then weighs them. One pass finds the same in half the time.
    tokenizer.get_DAG = lambda sentence: None
    tokenizer.calc = functools.partial(_find_likeliest_words, tokenizer.FREQ, math.log(tokenizer.total))
    return tokenizer


def _find_likeliest_words(
    counts: dict[str, int], log_total: float, sentence: str, _: None, route: dict[int, tuple[float, int]]
) -> None:
    """For each start, the log probability of the best reading from there, and where its first word ends.

    `counts` has a 0 for each prefix of a word that is not a word itself.
    """
    size, count_of, log = len(sentence), counts.get, math.log
    route[size] = (0.0, 0)
    for start in range(size - 1, -1, -1):
        best, last = None, start
        count = count_of(sentence[start])
        while count is not None:
            if count:
                reading = (log(count) - log_total + route[last + 1][0], last)
                if best is None or reading > best:
                    best = reading
            last += 1
            count = count_of(sentence[start : last + 1]) if last < size else None
        route[start] = best or (route[start + 1][0] - log_total, start)
