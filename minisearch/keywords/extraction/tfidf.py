"""Keywords as the words that a text uses often and its background seldom."""

from minisearch.kernel import Array
from minisearch.keywords.extraction.background import Background
from minisearch.keywords.extraction.phrases import Keywords, best_phrases, single_words
from minisearch.keywords.extraction.wording import Wording
from minisearch.ranking.weighting import Weighting

_WEIGHTING = Weighting.named("rtn")


def tfidf(wording: Wording, k: int, content: Array, background: Background) -> Keywords:
    """A word scores its share of the text's words, times the mean idf of its inflections there."""
    words = single_words(wording, content)
    idf = words.total(background.idf(wording.forms)[wording.words[words.starts]]) / words.counts
    return best_phrases(wording, words, _WEIGHTING.frequencies(words.counts, len(wording.words)) * idf, k)
