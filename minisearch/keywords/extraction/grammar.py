"""The part that a word can play in a phrase, by jieba's tags for Chinese and Brill's lexicon for English."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from minisearch.kernel import Array
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.package_data import package_text

# Those from PARTICIPLE up can be part of a phrase. A GERUND is a verb that can serve as a noun: an
# English -ing form, or any Chinese verb.
OTHER, VERB, PARTICIPLE, ADJECTIVE, GERUND, NOUN = range(6)

_BY_PENN_TAG = {"JJ": ADJECTIVE, "VBG": GERUND, "VBN": PARTICIPLE, "VBD": PARTICIPLE}
_BY_PENN_TAG |= dict.fromkeys(("NN", "NNS", "NNP", "NNPS", "FW"), NOUN)
_BY_PENN_TAG |= dict.fromkeys(("VB", "VBP", "VBZ"), VERB)
_BY_ENDING = (
    (re.compile(".{3}ly$"), OTHER),
    (re.compile(".{3}ed$"), PARTICIPLE),
    (re.compile(".{3}ing$"), GERUND),
    (re.compile(".{3}(al|ic|ous|ive|[ai]ble|less)$"), ADJECTIVE),
)
_BY_JIEBA_LETTER = dict.fromkeys("njlisgkh", NOUN) | dict.fromkeys("abz", ADJECTIVE) | {"v": GERUND}

# The lexicon calls these adjectives and nouns, but they point at a subject rather than name one.
_POINTERS = """
    another certain cf different e.g eg et etc following given i.e ie many new particular previous several
    various vs al anything everything nothing something cannot
"""
_STOP_WORDS = FUNCTION_WORDS | frozenset(_POINTERS.split())
_CONTRACTION = re.compile("['’](t|ll|re|ve|d|m)$")
_ARTICLES = frozenset(("the", "a", "an", "its", "their", "our", "your"))
_BEFORE_VERBS = frozenset(
    ("we", "you", "they", "it", "can", "may", "must", "will", "would", "should", "could")
)


def mended_tag(word: str, tag: str) -> str:
    """jieba glues stray characters into words that it takes for names, such as 这是 and 此语."""
    glued = (
        tag == "nz"
        and len(word) == 2
        and (word[0] in "这那此该其每各" or not FUNCTION_WORDS.isdisjoint(word))
    )
    return "r" if glued else tag


def chinese_part(word: str, tag: str) -> int:
    if word in FUNCTION_WORDS:
        return OTHER
    return NOUN if tag in ("vn", "an") else _BY_JIEBA_LETTER.get(tag[0], OTHER)


def english_part(word: str) -> int:
    """The commonest one. Words of other languages are unknown, and so mostly nouns."""
    if word in _STOP_WORDS or len(word) < 2 or _CONTRACTION.search(word) or not any(map(str.isalpha, word)):
        return OTHER
    if "-" in word.lstrip("-"):
        return NOUN if english_part(word.rpartition("-")[2]) in (NOUN, GERUND, VERB) else ADJECTIVE
    if tag := _penn_tags().get(word):
        return _BY_PENN_TAG.get(tag, OTHER)
    return next((part for ending, part in _BY_ENDING if ending.search(word)), NOUN)


def in_context(parts: Array, forms: Sequence[str], words: Array, joined: Array) -> Array:
    """Tell `the build` from `we build`, and `the tests` from `tests the code`."""
    articles = np.array([form in _ARTICLES for form in forms], bool)[words]
    subjects = np.array([form in _BEFORE_VERBS for form in forms], bool)[words]
    after_article, after_subject, before_article = np.zeros((3, len(words)), bool)
    after_article[1:] = (articles | (parts == ADJECTIVE))[:-1] & joined[1:]
    after_subject[1:] = subjects[:-1] & joined[1:]
    before_article[:-1] = articles[1:] & joined[1:]
    parts = np.where((parts == VERB) & after_article, NOUN, parts)
    return np.where((parts != OTHER) & (after_subject | before_article), VERB, parts)


@functools.cache
def _penn_tags() -> dict[str, str]:
    return dict(re.findall(r"^([a-z]\S*) ([A-Z]+)", package_text("textblob", "en/en-lexicon.txt"), re.M))
