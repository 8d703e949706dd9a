"""Keywords: the phrases that say what a text is about."""

from collections import Counter
from typing import TYPE_CHECKING

from minisearch.errors import UsageError
from minisearch.keywords.prose import page_prose
from minisearch.text.analyser import read_tokens
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.tokens import PAIR, WORD

if TYPE_CHECKING:
    from minisearch.search.searcher import Index


def extract_keywords(
    text: str, k: int = 10, method: str | None = None, *, index: "Index | None" = None
) -> list[tuple[str, float]]:
    """The `k` most frequent words of `text`, other than function words."""
    if method is not None:
        raise UsageError(f"There is no method {method!r}.")
    words = (word for word, _, role in read_tokens(text) if role in (WORD, PAIR))
    counts = Counter(word for word in words if word not in FUNCTION_WORDS)
    return [(word, float(count)) for word, count in counts.most_common(k)]


def page_keywords(index: "Index", id: str, k: int = 10, method: str | None = None) -> list[tuple[str, float]]:
    return extract_keywords(page_prose(index, id), k, method, index=index)
