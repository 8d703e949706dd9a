"""The text scorers.

Each scores a page as a sum over the query's terms of `weight * impact`. A term's weight is its idf times
its count in the query. Its impact comes from x, the sum over fields of its count times that field's scale
for the page: x / (x + k1) for the BM25 family, and x itself for a TF-IDF scheme with a linear tf. Pruning
relies only on neither factor being negative.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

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
    divergence: float = 0.0  # DFR's c, if it is that model: the larger, the less a page's length matters
    feedback: float = 0.0  # the weight of the terms that the best pages add, as a share of the query's own
    smoothing: float = 0.0  # how much a page gains from the scores of the results most like it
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

    def field_scales(self, lengths: Sequence[Array]) -> list[Array]:
        """BM25F's length normalisation (Robertson, Zaragoza and Taylor, 2004), by field and page."""
        return [self._scales(number, column) for number, column in enumerate(lengths)]

    def _scales(self, number: int, lengths: Array) -> Array:
        weight = self.weights.get(FIELDS[number], 0.0)
        slopes = {TEXT_FIELD: self.b, TITLE_FIELD: self.title_b, URL_FIELD: self.title_b}
        slope, total = slopes.get(number, self.label_b), int(lengths.sum())
        pages = len(lengths)
        if not (weight and total):  # the same for every page, so there is no need to fill an array
            lengths = lengths[:1]
        # Means are over the pages that have the field, or one that few have would always seem long.
        holders = pages if number == TEXT_FIELD else np.count_nonzero(lengths)
        mean = max(total, 1) / max(holders, 1)
        if self.divergence and number == TEXT_FIELD:
            scales = weight * np.log2(1 + self.divergence * (mean / np.maximum(lengths, 1)))
        else:
            scales = weight / (1 - slope + slope * np.maximum(lengths, 1e-9) / mean)
        return scales if len(scales) == pages else np.broadcast_to(scales, pages)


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
# It saturates at half of BM25F's count, so the fields weigh half as much.
_DFR = replace(
    _BM25F,
    name="dfr",
    divergence=1.0,
    k1=1.0,
    nearness=0.25,
    weights={name: weight if name == "text" else weight / 2 for name, weight in _BM25F.weights.items()},
)
_STAGES: dict[str, dict[str, Any]] = {"feedback": {"feedback": 0.7}, "smoothing": {"smoothing": 1.0}}
_THOROUGH = replace(_DFR, name="thorough", **_STAGES["feedback"], **_STAGES["smoothing"])
_BM25 = Scorer("bm25", link_scale=1.5)
SCORERS = {scorer.name: scorer for scorer in (_BM25F, _BM25, _TFIDF, _DFR, _THOROUGH)}


def named_scorer(name: str) -> Scorer:
    """A scorer or a TF-IDF scheme, then any later stages: `bm25+feedback`."""
    # In a URL, a plus that nobody escaped arrives as a space.
    first, *stages = name.replace(" ", "+").split("+")
    scheme = read_scheme(first)
    if not (first in SCORERS or scheme) or not _STAGES.keys() >= set(stages):
        raise UsageError(
            f"Unknown scorer {name!r}. The scorers are {', '.join(SCORERS)} and any TF-IDF scheme, "
            f"each with +{' or +'.join(_STAGES)} if you like. {VALID_SCHEMES}"
        )
    scorer = replace(SCORERS.get(first) or replace(_TFIDF, scheme=scheme), name=name)
    for stage in stages:
        scorer = replace(scorer, **_STAGES[stage])
    return scorer


def choose_scorer(name: str, settings: Settings) -> Scorer:
    """The settings' field weights, k1 and b are BM25F's: the other scorers keep to their definitions."""
    scorer = named_scorer(name)
    if not scorer.uses_fields or scorer.divergence:
        return scorer
    k1, b = (
        (scorer.k1 if settings.k1 is None else settings.k1),
        (scorer.b if settings.b is None else settings.b),
    )
    return replace(scorer, weights=scorer.weights | settings.weights, k1=k1, b=b)
