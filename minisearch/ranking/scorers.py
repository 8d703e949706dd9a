"""The text scorers.

Each scores a page as a sum over the query's terms of `weight * impact`. A term's weight is its idf times
its count in the query. Its impact comes from x, the sum over fields of its count times that field's scale
for the page: x itself for a cosine, and x / (x + k1) for the BM25 family. Pruning relies only on neither
factor being negative.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array
from minisearch.page import FIELDS, TEXT_FIELD
from minisearch.settings import Settings


@dataclass(frozen=True)
class Scorer:
    name: str
    link_scale: float  # the most that PageRank adds at a link weight of 1, in this scorer's units
    cosine: bool = False
    k1: float = 1.2
    b: float = 0.75
    field_b: float = 0.5
    weights: dict[str, float] = field(default_factory=lambda: {"text": 1.0})
    stem_share: float = 1.0  # of a term's score, for a page that has the stem but not the query's form
    nearness: float = 0.0  # the most that two neighbouring query words earn by standing together, in idfs
    # How much a token of the query counts, where a plain word is 1:
    line_name: float = 0.0  # the whole query, as a title, heading, definition term or link text
    whole: float = 1.0
    character: float = 1.0
    function_word: float = 1.0
    stand_in: float = 0.8  # a synonym, or a near spelling

    @property
    def uses_fields(self) -> bool:
        return len(self.weights) > 1

    def idf(self, holders: int, documents: int) -> float:
        if self.cosine:
            return float(smoothed_idf(holders, documents))
        return (self.k1 + 1) * math.log(1 + (documents - holders + 0.5) / (holders + 0.5))

    def field_scales(self, lengths: Array) -> Array:
        """BM25F's length normalisation (Robertson, Zaragoza and Taylor, 2004), by page and field."""
        weights = np.array([self.weights.get(name, 0.0) for name in FIELDS])
        slopes = np.full(len(FIELDS), self.field_b)
        slopes[TEXT_FIELD] = self.b
        means = np.maximum(lengths.mean(axis=0), 1e-9)
        scales: Array = weights / (1 - slopes + slopes * lengths / means)
        return scales


def smoothed_idf(holders: Array | int, documents: int) -> Array:
    idf: Array = np.log((documents + 1) / (holders + 1)) + 1
    return idf


SCORERS = {
    scorer.name: scorer
    for scorer in (
        Scorer(
            "bm25f",
            link_scale=1.5,
            k1=2.0,
            b=0.6,
            weights={
                "text": 1,
                "title": 3,
                "heading": 2,
                "definition": 3,
                "fragment": 2,
                "url": 2,
                "anchor": 2,
            },
            stem_share=0.9,
            nearness=0.3,
            line_name=0.3,
            character=0.5,
            function_word=0.3,
        ),
        Scorer("bm25", link_scale=1.0),
        Scorer("tfidf", link_scale=0.4, cosine=True),
    )
}


def choose_scorer(name: str, settings: Settings) -> Scorer:
    if name not in SCORERS:
        raise UsageError(f"Unknown scorer {name!r}. The scorers are {', '.join(SCORERS)}.")
    scorer = SCORERS[name]
    return replace(scorer, weights=scorer.weights | settings.weights) if scorer.uses_fields else scorer
