"""The text scorers.

Each scores a page as a sum over the query's terms of `weight * impact`. A term's weight is its idf times
its count in the query. Its impact comes from x, the sum over fields of its count times that field's scale
for the page: x / (x + k1) for the BM25 family, and x itself for a TF-IDF scheme with a linear tf. Pruning
relies only on neither factor being negative.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array
from minisearch.page import ANCHOR_FIELD, FIELDS, TEXT_FIELD, TITLE_FIELD, URL_FIELD
from minisearch.ranking.weighting import VALID_SCHEMES, Scheme, read_scheme
from minisearch.settings import Settings

# These name a page as a whole. They saturate a second time by themselves, or a long page that uses a word
# often would tie with the page that is about it.
ABOUT_FIELDS = (TITLE_FIELD, URL_FIELD, ANCHOR_FIELD)
ABOUT_K1 = 3.0


@dataclass(frozen=True, eq=False)
class Scorer:
    name: str
    link_scale: float  # the most that PageRank adds at a link weight of 1, in this scorer's units
    scheme: Scheme | None = None  # of TF-IDF; without one it is of the BM25 family
    terms: str = ""  # the selection of terms that count, if not all
    k1: float = 1.2
    b: float = 0.75
    title_b: float = 0.75  # for the title and URL
    label_b: float = 0.1  # for the other fields: a page with many headings has each of them no less
    weights: dict[str, float] = field(default_factory=lambda: {"text": 1.0})
    about: float = 0.0  # the most that ABOUT_FIELDS add, as a share of a term's weight
    stem_share: float = 1.0  # of a term's score, for a page that has the stem but not the query's form
    nearness: float = 0.0  # the most that the query's words earn by standing together, in idfs
    # How much a token of the query counts, where a plain word is 1:
    line_name: float = 0.0  # the whole query, as a title, heading, definition term or link text
    whole: float = 1.0  # a joined name, on top of its words
    hyphenated: float = 1.0  # the same, for what may be only prose
    straddling: float = 1.0  # a pair of Chinese characters from two different words
    function_word: float = 1.0
    stand_in: float = 0.8  # a synonym

    @property
    def uses_fields(self) -> bool:
        return len(self.weights) > 1

    def field_scales(self, lengths: Array) -> Array:
        """BM25F's length normalisation (Robertson, Zaragoza and Taylor, 2004), by page and field."""
        weights = np.array([self.weights.get(name, 0.0) for name in FIELDS])
        slopes = np.full(len(FIELDS), self.label_b)
        slopes[[TEXT_FIELD, TITLE_FIELD, URL_FIELD]] = self.b, self.title_b, self.title_b
        # Means are over the pages that have the field, or one that few have would always seem long.
        holders = np.count_nonzero(lengths, axis=0)
        holders[TEXT_FIELD] = len(lengths)
        means = np.maximum(lengths.sum(axis=0), 1) / np.maximum(holders, 1)
        scales: Array = weights / (1 - slopes + slopes * lengths / means)
        return scales


_BM25F = Scorer(
    "bm25f",
    link_scale=2.0,
    k1=2.0,
    b=0.5,
    weights={
        "text": 1,
        "title": 2,
        "heading": 2,
        "definition": 2,
        "entry": 6,
        "fragment": 2,
        "url": 3,
        "anchor": 1.5,
    },
    about=0.3,
    stem_share=0.85,
    nearness=0.5,
    line_name=0.3,
    whole=0.7,
    hyphenated=0.2,
    straddling=0.5,
    function_word=0.1,
)
_TFIDF = Scorer("tfidf", link_scale=0.12, scheme=read_scheme("tfidf"))
SCORERS = {scorer.name: scorer for scorer in (_BM25F, Scorer("bm25", link_scale=1.5), _TFIDF)}


def named_scorer(name: str) -> Scorer:
    if name in SCORERS:
        return SCORERS[name]
    if scheme := read_scheme(name):
        return replace(_TFIDF, name=name, scheme=scheme)
    names = ", ".join(SCORERS)
    raise UsageError(
        f"Unknown scorer {name!r}. The scorers are {names} and any TF-IDF scheme. {VALID_SCHEMES}"
    )


def choose_scorer(name: str, settings: Settings) -> Scorer:
    scorer = named_scorer(name)
    return replace(scorer, weights=scorer.weights | settings.weights) if scorer.uses_fields else scorer
