"""What an experiment found."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from minisearch.errors import UsageError
from minisearch.kernel import Array
from minisearch.lab import exports
from minisearch.lab.bench import Answers, Bench
from minisearch.lab.measures import spelt
from minisearch.lab.statistics import Comparison, comparison_fields
from minisearch.lab.systems import System
from minisearch.lab.tables import text_lines
from minisearch.messages import counted


@dataclass(eq=False)
class SystemResult:
    system: System
    answers: Answers = field(repr=False)
    values: dict[str, Array] = field(repr=False)  # of each measure, for each query
    comparisons: dict[str, Comparison] = field(default_factory=dict)  # with the baseline, by measure

    @property
    def name(self) -> str:
        return self.system.name

    @property
    def means(self) -> dict[str, float]:
        return {measure: float(values.mean()) for measure, values in self.values.items()}

    @property
    def unanswered(self) -> list[str]:
        return [query for query, pages in self.answers.pages.items() if not pages]

    @property
    def median_ms(self) -> float | None:
        return self._milliseconds(50)

    @property
    def p95_ms(self) -> float | None:
        return self._milliseconds(95)

    def _milliseconds(self, percentile: int) -> float | None:
        return 1000 * float(np.percentile(self.answers.seconds, percentile)) if self.answers.seconds else None


@dataclass(eq=False)
class CollectionResult:
    name: str
    bench: Bench = field(repr=False)
    measures: list[str]
    depth: int
    baseline: str
    systems: dict[str, SystemResult]
    notes: list[str]

    @property
    def size(self) -> str:
        queries = counted(len(self.bench.queries), "query", "queries")
        return f"{queries}, {counted(self.bench.reader.document_count, 'page')}"


@dataclass(eq=False, repr=False)
class Evaluation:
    """Prints as a table."""

    measures: list[str]
    collections: list[CollectionResult]
    floors: Mapping[str, float]

    def __repr__(self) -> str:
        return "\n".join(text_lines(self)).rstrip()

    def mean(self, system: str, measure: str | None = None) -> float:
        """Over the collections. The measure defaults to the first."""
        measure = spelt(measure) if measure else self.measures[0]
        for name, known in ((system, list(self.collections[0].systems)), (measure, self.measures)):
            if name not in known:
                raise UsageError(f"{name!r} was not measured. There are: {', '.join(known)}.")
        return float(np.mean([result.systems[system].means[measure] for result in self.collections]))

    @property
    def failures(self) -> list[str]:
        """A sentence for each figure that is below its floor in `fail_under`."""
        return [
            f"{system.name} has {measure} {system.means[measure]:.6g} on {result.name}, under {floor:g}."
            for result in self.collections
            for system in result.systems.values()
            for measure, floor in self.floors.items()
            if system.means[measure] < floor and not math.isclose(system.means[measure], floor)
        ]

    def rows(self) -> list[dict[str, Any]]:
        """One for each collection, system and measure, as `pandas.DataFrame` takes them."""
        return [
            {"collection": result.name, "system": system.name, "measure": measure, "mean": mean}
            | {"queries": len(result.bench.queries), "unanswered": len(system.unanswered)}
            | {"median_ms": system.median_ms, "p95_ms": system.p95_ms, "baseline": result.baseline}
            | comparison_fields(system.comparisons.get(measure))
            for result in self.collections
            for system in result.systems.values()
            for measure, mean in system.means.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        """All that `--json` prints."""
        return {
            "measures": self.measures,
            "means": {
                system: {measure: self.mean(system, measure) for measure in self.measures}
                for system in self.collections[0].systems
            },
            "failures": self.failures,
            "collections": list(map(_collection_fields, self.collections)),
        }

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        exports.write_csv(self, Path(path))

    def write_html(self, path: str | os.PathLike[str]) -> None:
        exports.write_html(self, Path(path))

    def write_runs(self, folder: str | os.PathLike[str]) -> None:
        """For trec_eval: COLLECTION/qrels.txt, and COLLECTION/SYSTEM.run for each system."""
        exports.write_runs(self, Path(folder))


def _collection_fields(result: CollectionResult) -> dict[str, Any]:
    queries = list(result.bench.queries)
    systems = [
        {
            "name": system.name,
            "means": system.means,
            "median_ms": system.median_ms,
            "p95_ms": system.p95_ms,
            "unanswered": system.unanswered,
            "comparisons": {name: comparison_fields(each) for name, each in system.comparisons.items()},
            "by_query": {
                name: dict(zip(queries, values.tolist(), strict=True))
                for name, values in system.values.items()
            },
        }
        for system in result.systems.values()
    ]
    return {
        "name": result.name,
        "queries": len(queries),
        "pages": result.bench.reader.document_count,
        "depth": result.depth,
        "baseline": result.baseline,
        "missing_pages": result.bench.missing_pages,
        "unjudged_queries": result.bench.unjudged_queries,
        "notes": result.notes,
        "systems": systems,
    }
