"""The default method: every possible noun phrase, scored by a logistic model of a few of its traits."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from minisearch.kernel import Array
from minisearch.keywords.extraction.background import Background
from minisearch.keywords.extraction.grammar import ADJECTIVE, GERUND, NOUN, PARTICIPLE
from minisearch.keywords.extraction.phrases import MAX_WORDS, Keywords, Phrases, group_phrases, spell_out
from minisearch.keywords.extraction.wording import Wording

# What each trait adds to the log odds of being a keyword, in an English sentence and in a Chinese one.
_WEIGHTS = {
    "base": (-1.7, -1.4),
    "count": (-0.5, 0.8),
    "count_alone": (2.1, 0.3),
    "opens": (0.0, 0.5),
    "closes": (0.9, 0.7),
    "position": (-0.2, -0.5),
    "in_title": (0.6, 0.2),
    "short": (-1.8, -1.2),
    "excess": (0.0, -0.55),
    "rarity": (1.0, 0.6),
    "word_counts": (0.0, -0.5),
    "starts_with_verb": (-0.8, -0.4),
    "ends_with_verb": (0.0, -0.3),
}
_WORD_SIZE = 2  # of a spaced word, in Chinese characters
_MAX_TITLE_CHARACTERS = 200
_LEAST_RARITY = 0.01
_REPETITION = 0.75  # how much of a phrase's text, over all its occurrences, may lie within better keywords


def blend(wording: Wording, k: int, background: Background) -> Keywords:
    """Scores are odds, relative to the best."""
    phrases = _candidates(wording)
    if not len(phrases.counts):
        return []
    sentences = wording.sentences[phrases.starts[phrases.firsts]]
    chinese = np.bincount(wording.sentences, wording.chinese)[sentences] > 0
    traits = _traits(wording, phrases, background)
    by_language = np.array([_WEIGHTS[name] for name in traits]).T @ np.array(list(traits.values()))
    log_odds = np.where(chinese, by_language[1], by_language[0])
    chosen = islice(_without_repetition(phrases, log_odds, len(wording.words)), k)
    return spell_out(wording, phrases, np.exp(log_odds - log_odds.max()), chosen)


def _candidates(wording: Wording) -> Phrases:
    """Runs of nouns and their modifiers that end in a noun, and every such part of one."""
    usable = wording.parts >= PARTICIPLE
    continues = np.append(usable & wording.joined, False)
    starts, found = np.flatnonzero(usable), []
    for length in range(1, MAX_WORDS + 1):
        lasts = starts + length - 1
        whole = (wording.parts[lasts] >= GERUND) & (wording.ends[lasts] - wording.starts[starts] > 1)
        found.append(starts[whole])
        starts = starts[continues[lasts + 1]]
    lengths = np.repeat(np.arange(1, MAX_WORDS + 1), list(map(len, found)))
    return group_phrases(wording.terms, np.concatenate(found), lengths)


def _traits(wording: Wording, phrases: Phrases, background: Background) -> dict[str, Array]:
    parts, terms = wording.parts, wording.terms
    # An occurrence opens a noun phrase if no modifier comes before it, and closes one if no noun follows.
    opens = ~(np.append(False, parts[:-1] >= ADJECTIVE) & wording.joined)[phrases.starts]
    closes = ~np.append((parts == NOUN) & wording.joined, False)[phrases.starts + phrases.lengths]
    first, length = phrases.starts[phrases.firsts], phrases.lengths[phrases.firsts]
    size = phrases.sum_of_words(np.where(wording.chinese, wording.ends - wording.starts, _WORD_SIZE))
    rarities = (background.idf(wording.forms) / background.highest_idf).clip(_LEAST_RARITY, 1)
    return {
        "base": np.ones(len(first)),
        "count": np.log(phrases.counts),
        "count_alone": np.log1p(phrases.total(opens & closes)),
        "opens": phrases.total(opens) > 0,
        "closes": phrases.total(closes) > 0,
        "position": np.log1p(first),
        "in_title": wording.starts[first] < wording.folded.find("\n", 0, _MAX_TITLE_CHARACTERS),
        "short": size <= _WORD_SIZE,
        "excess": np.maximum(size - 2 * _WORD_SIZE, 0),
        "rarity": np.log(phrases.sum_of_words(rarities[wording.words]) / length),
        "word_counts": phrases.sum_of_words(np.log(np.bincount(terms)[terms])) / length,
        "starts_with_verb": (parts[first] == PARTICIPLE) | (parts[first] == GERUND),
        "ends_with_verb": parts[first + length - 1] == GERUND,
    }


def _without_repetition(phrases: Phrases, scores: Array, word_count: int) -> Iterator[int]:
    """Best first, less those that the text has only as pieces of better ones."""
    taken = np.zeros(word_count, bool)
    for phrase in phrases.best_first(scores):
        occurrences = phrases.occurrences(phrase)
        places = phrases.starts[occurrences, np.newaxis] + np.arange(phrases.lengths[occurrences[0]])
        if np.count_nonzero(taken[places]) <= _REPETITION * places.size:
            taken[places] = True
            yield phrase
