"""Marks runs against judgements, with ir-measures and so with trec_eval's own code."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import ir_measures
import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array

DEFAULT_MEASURES = ("nDCG@10", "MAP", "MRR", "P@10", "R@100")

_FAMILIES = ("nDCG", "MAP", "AP", "MRR", "RR", "P", "R", "Success", "Rprec", "Bpref", "Judged")
_SPELLINGS = {name.lower(): name for name in _FAMILIES} | {"precision": "P", "recall": "R"}
_PROVIDERS = ir_measures.providers.FallbackProvider(
    [ir_measures.pytrec_eval, ir_measures.judged, ir_measures.msmarco]
)
_MOST_PLACES = 1_000_000
_NAME = re.compile(r"(?P<family>\w+) *(?P<options>\([^()]*\))? *(?:@ *(?P<cutoff>[\d.]+))?")


def spelt(name: str) -> str:
    """A measure's name in its usual case, if it is one that can be computed."""
    name = re.sub("^[A-Za-z]+", lambda family: _SPELLINGS.get(family[0].lower(), family[0]), name.strip())
    try:
        measure = _parsed(name)
        # trec_eval's code takes the process down on a cutoff or grade out of range.
        limits = (measure.params.get(key, 1) for key in ("cutoff", "rel"))
        is_mean = not str(measure.NAME).startswith("Num")
        if _PROVIDERS.supports(measure) and is_mean and all(1 <= limit <= _MOST_PLACES for limit in limits):
            return name
    except (AssertionError, KeyError, SyntaxError, TypeError, ValueError):
        pass
    raise UsageError(
        f"Unknown measure {name!r}. Some measures are {', '.join(DEFAULT_MEASURES)}, MRR@10 and Success@1."
    )


def _parsed(name: str) -> Any:
    """A name such as `P(rel=2)@5`. The `parse_measure` of ir-measures 0.4.3 fails on Python 3.14."""
    if not (parts := _NAME.fullmatch(name)):
        raise ValueError(name)
    call: Any = ast.parse(f"measure{parts['options'] or '()'}", mode="eval").body
    options = {option.arg: ast.literal_eval(option.value) for option in call.keywords}
    measure = ir_measures.measures.registry[parts["family"]](*call.args, **options)
    return measure @ ast.literal_eval(parts["cutoff"]) if parts["cutoff"] else measure


def cutoff_of(name: str) -> int | None:
    """The last place that a measure looks at, if it has one."""
    cutoff: int | None = _parsed(name).params.get("cutoff")
    return cutoff


class Marker:
    def __init__(self, judgements: Mapping[str, Mapping[str, int]], measures: Iterable[str]) -> None:
        self._rows = {query: row for row, query in enumerate(judgements)}
        self._measures: dict[str, Any] = {name: _parsed(name) for name in measures}
        grades = {query: dict(pages) for query, pages in judgements.items()}
        self._evaluator = _PROVIDERS.evaluator(set(self._measures.values()), grades)

    def marks(self, rankings: Mapping[str, Sequence[str]]) -> dict[str, Array]:
        """Each measure's value for each judged query. A query with no answer has 0."""
        # Scored by place, or trec_eval would reorder ties and pinned pages.
        places = (-np.arange(max(map(len, rankings.values()), default=0), dtype=float)).tolist()
        run = {query: dict(zip(pages, places, strict=False)) for query, pages in rankings.items() if pages}
        values = {measure: np.zeros(len(self._rows)) for measure in self._measures.values()}
        for query, measure, value in self._evaluator.iter_calc(run):
            values[measure][self._rows[query]] = value
        return {name: values[measure] for name, measure in self._measures.items()}
