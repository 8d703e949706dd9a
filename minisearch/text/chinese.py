"""Chinese words, for queries. The index itself holds characters and pairs, and needs no segmenter."""

import functools
import io
import logging
import re
import threading
import warnings
from typing import Any

from minisearch.kernel import CACHE_FOLDER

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
        with _loading:
            tokenizer = _tokenizer(self._dictionary)
        return list(tokenizer.cut(text))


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
    return tokenizer
