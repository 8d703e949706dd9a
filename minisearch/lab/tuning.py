"""Searches for better settings, and measures the gain on queries that the search did not see."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from minisearch.errors import UsageError
from minisearch.files import replace_file
from minisearch.kernel import Array
from minisearch.lab.bench import Bench
from minisearch.lab.evaluation import DEPTH, PathLike, describe_experiment, open_benches, warn
from minisearch.lab.measures import DEFAULT_MEASURES, cutoff_of, spelt
from minisearch.lab.statistics import Comparison, compare, comparison_fields, differences, standard_error
from minisearch.lab.systems import DEFAULT, System
from minisearch.lab.tables import interval, p_value
from minisearch.messages import aligned
from minisearch.page import FIELDS
from minisearch.ranking.scorers import choose_scorer, named_scorer
from minisearch.settings import Settings, read_settings, read_text, settings_path
from minisearch.sources.source import Progress

FOLDS = 5
FEWEST_QUERIES = 2 * FOLDS
_ROUNDS = 2
# Only the ratio of the other fields' weights to the text's matters, given k1, so the text's stays.
_CANDIDATES: dict[str, tuple[float, ...]] = {
    "link_weight": (0, 0.5, 1, 2, 4),
    "b": (0.15, 0.3, 0.5, 0.75, 0.9),
    "k1": (0.6, 1.2, 2, 3, 5),
    **{field: (0, 1, 3, 6, 15) for field in FIELDS if field != "text"},
}

_ON_LINK_TEXT = "A gain on link text may not carry over to what people type. A CSV of real queries is safer."

_Values = Mapping[str, float]


@dataclass(frozen=True, repr=False)
class Tuning:
    """`values` were chosen on all queries. `after` marks each query with values chosen without it."""

    collection: str
    measure: str
    queries: int
    tried: int
    scorer: str
    start: _Values
    values: _Values
    before: float
    after: float
    comparison: Comparison
    notes: list[str]
    settings_path: Path  # where `save` writes unless told otherwise

    @property
    def changes(self) -> dict[str, float]:
        return {name: value for name, value in self.values.items() if value != self.start[name]}

    @property
    def is_real_gain(self) -> bool:
        return bool(self.changes) and self.comparison.difference > 0 and self.comparison.is_significant

    def save(self, path: PathLike | None = None) -> Path | None:
        """Write the values to a settings file, keeping all else in it. Without a real gain, do nothing."""
        if not self.is_real_gain:
            return None
        path = Path(path or self.settings_path)
        settings, text = (read_settings(path), read_text(path)) if path.exists() else (Settings(), "")
        document, current = tomlkit.parse(text), _values_in(settings, self.scorer)
        if settings.scorer != self.scorer:
            document["scorer"] = self.scorer
        for name, value in self.values.items():
            if value != current[name]:
                (document.setdefault("weights", {}) if name in FIELDS else document)[name] = value
        line_end = "\r\n" if text and b"\r\n" in path.read_bytes() else "\n"
        with replace_file(path) as file:
            file.write(tomlkit.dumps(document).replace("\n", line_end))
        return path

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "settings_path": str(self.settings_path),
            "comparison": comparison_fields(self.comparison),
            "changes": self.changes,
            "is_real_gain": self.is_real_gain,
        }

    def __repr__(self) -> str:
        gain = self.comparison
        lines = [
            f"{self.collection}: tried {self.tried:,} settings of {self.scorer} on {self.queries:,} queries",
            "",
            f"{self.measure} on queries not tuned on: {self.before:.4f} before, {self.after:.4f} after",
            f"{gain.difference:+.4f} (95% interval {interval(gain)}), wins {gain.wins:,}, "
            f"losses {gain.losses:,}, p {p_value(gain).rstrip(' *')}",
            "",
        ]
        if not self.is_real_gain:
            return "\n".join([*lines, "There is no real gain. Keep the settings as they are."])
        rows = [[name, f"{self.start[name]:g}", f"{value:g}"] for name, value in self.changes.items()]
        return "\n".join([*lines, *aligned([["Setting", "Now", "Tuned"], *rows])])


def tune(
    collection: PathLike | None = None,
    index: PathLike | None = None,
    *,
    measure: str = DEFAULT_MEASURES[0],
    settings: PathLike | None = None,
    anchors: int | None = None,
    seed: int | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> Tuning:
    """Search the field weights, k1, b and link weight, from the present settings. `.save()` keeps them.

    With no collection, the queries are made from the link text of `index`.
    """
    measure = spelt(measure)
    experiment = describe_experiment(
        [collection] if collection else [], index=index, settings=settings, anchors=anchors, seed=seed
    )
    bench, *others = open_benches(experiment)
    if others:
        raise UsageError("Tuning takes one set of queries: a collection, or those made from link text.")
    if (count := len(bench.queries)) < FEWEST_QUERIES:
        raise UsageError(f"Tuning needs {FEWEST_QUERIES} judged queries, and {bench.name} has {count}.")
    is_on_link_text = bench.index_path is not None and not experiment.collections
    notes = [*bench.notes, *([_ON_LINK_TEXT] if is_on_link_text else [])]
    warn(bench.name, notes)
    start, judge = _tunable(bench), bench.judge(measure, cutoff_of(measure) or DEPTH)

    @functools.cache
    def marks(values: tuple[float, ...]) -> Array:
        return judge(System(DEFAULT, dict(zip(start, values, strict=True))))

    def marks_of(values: _Values) -> Array:
        return marks(tuple(values.values()))

    folds = np.random.default_rng(experiment.seed).permutation(count) % FOLDS
    before, after = marks_of(start), np.zeros(count)
    for fold in range(FOLDS):
        progress("Tuning", fold, FOLDS + 1)
        after[folds == fold] = marks_of(climb(start, marks_of, folds != fold))[folds == fold]
    progress("Tuning", FOLDS, FOLDS + 1)
    values = climb(start, marks_of, np.ones(count, np.bool_))
    return Tuning(
        bench.name,
        measure,
        count,
        marks.cache_info().currsize,
        bench.settings.scorer,
        start,
        values,
        float(before.mean()),
        float(after.mean()),
        compare(after, before),
        notes,
        Path(experiment.settings) if experiment.settings else settings_path(bench.index_path),
    )


def climb(start: _Values, marks_of: Callable[[_Values], Array], seen: Array) -> _Values:
    """Coordinate ascent on the queries flagged in `seen`.

    A step must gain more than its standard error. That keeps it from chasing noise, and keeps the folds
    on the same paths, where they share their trials.
    """
    best = start
    for name in list(start) * _ROUNDS:
        trials = [{**best, name: value} for value in _CANDIDATES[name]]
        gains = [differences(marks_of(trial), marks_of(best))[seen] for trial in trials]
        assured = [gain.mean() - standard_error(gain) for gain in gains]
        if max(assured) > 0:
            best = trials[int(np.argmax(assured))]
    return best


def _values_in(settings: Settings, scorer_name: str) -> dict[str, float]:
    scorer = choose_scorer(scorer_name, settings)
    return {"link_weight": settings.link_weight, "b": scorer.b, "k1": scorer.k1, **scorer.weights}


def _tunable(bench: Bench) -> dict[str, float]:
    """The present values of the settings that make a difference to this index."""
    name, present = bench.settings.scorer, _values_in(bench.settings, bench.settings.scorer)
    scorer, wanted = named_scorer(name), {"link_weight"} if bench.has_links else set()
    if scorer.uses_fields and not scorer.divergence:
        filled = [column.max() for column in bench.reader.lengths]
        wanted |= {"k1", "b", *(field for field, is_filled in zip(FIELDS, filled, strict=True) if is_filled)}
    if not wanted:
        raise UsageError(f"There is nothing to tune: {bench.name} has no links, and {name} has no settings.")
    return {key: present[key] for key in _CANDIDATES if key in wanted}
