"""TextRank (Mihalcea and Tarau, 2004): PageRank on a graph of the words that occur near each other."""

import numpy as np

from minisearch.graph.links import LinkGraph, graph_of
from minisearch.graph.rank import DAMPING, Stop, solve
from minisearch.graph.surfer import surfer_of
from minisearch.kernel import Array
from minisearch.keywords.extraction.phrases import (
    Keywords,
    Phrases,
    best_phrases,
    group_phrases,
    merge_neighbours,
    single_words,
)
from minisearch.keywords.extraction.wording import Wording

_STOP = Stop(tolerance=1e-4)  # the paper's, but for all words' errors together


def textrank(wording: Wording, k: int, content: Array, window: int, merge: bool) -> Keywords:
    words = single_words(wording, content)
    if not len(words.counts):
        return []
    graph = _word_graph(words, wording.sentences, window)
    ranks = solve(surfer_of(graph, DAMPING, None, "redistribute"), _STOP)
    if not merge:
        return best_phrases(wording, words, ranks, k)
    # The paper keeps a third of the words. A short text needs more, to have k phrases after merging.
    top = np.zeros(len(ranks), bool)
    top[words.best_first(ranks)[: max(len(ranks) // 3, 3 * k)]] = True
    chosen, shares = np.zeros(len(content), bool), np.zeros(len(content))
    chosen[words.starts] = top[words.numbers]
    # A word's rank is shared among its occurrences, or any chance meeting of top words would win.
    shares[words.starts] = (ranks / words.counts)[words.numbers]
    phrases = group_phrases(wording.terms, *merge_neighbours(wording, chosen))
    return best_phrases(wording, phrases, phrases.sum_of_words(shares) * phrases.counts, k)


def _word_graph(words: Phrases, sentences: Array, window: int) -> LinkGraph:
    """Two words are linked both ways, once for each time that they share a sentence and a window."""
    places, numbers, count = words.starts, words.numbers, len(words.counts)
    # With a window's width between sentences, no window spans two.
    places = places + window * sentences[places]
    order = np.arange(len(places))
    followers = places.searchsorted(places + window) - order - 1
    earlier = order.repeat(followers)
    later = np.arange(len(earlier)) + (order + 1 + followers - followers.cumsum()).repeat(followers)
    earlier, later = numbers[earlier], numbers[later]
    pairs = np.array([earlier * count + later, later * count + earlier])[:, earlier != later]
    links, weights = np.unique(pairs, return_counts=True)
    return graph_of(count, links // count, links % count, weights)
