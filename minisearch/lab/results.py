"""What an experiment found, and the files that it can be saved as."""

import csv
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from minisearch.errors import StorageError
from minisearch.graph.markup import spreadsheet_text
from minisearch.kernel import Array
from minisearch.lab.bench import Answers, Bench
from minisearch.lab.files import replace_file
from minisearch.lab.formats.lines import counted
from minisearch.lab.runs import write_qrels, write_run
from minisearch.lab.statistics import Comparison
from minisearch.lab.systems import System
from minisearch.lab.tables import text_lines

_QRELS = "qrels.txt"
_LONGEST_FILE_NAME = 80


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
        queries = len(self.bench.queries)
        pages = counted(self.bench.reader.document_count, "page")
        return f"{queries:,} {'query' if queries == 1 else 'queries'}, {pages}"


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
        measure = measure or self.measures[0]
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
        rows = self.rows()
        # Excel needs the byte-order mark to read UTF-8.
        with replace_file(Path(path), "utf-8-sig") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(rows[0])
            for row in rows:
                writer.writerow(
                    spreadsheet_text(each) if isinstance(each, str) else each for each in row.values()
                )

    def write_html(self, path: str | os.PathLike[str]) -> None:
        from minisearch.lab.report import render_report

        with replace_file(Path(path)) as file:
            file.write(render_report(self))

    def write_runs(self, folder: str | os.PathLike[str]) -> None:
        """For trec_eval: COLLECTION/qrels.txt, and COLLECTION/SYSTEM.run for each system."""
        names = _file_names(result.name for result in self.collections)
        for result, name in zip(self.collections, names, strict=True):
            inner = Path(folder, name)
            try:
                inner.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StorageError(f"Cannot write to {inner}: {error.strerror}.") from error
            others = (each for each in inner.iterdir() if each.suffix != ".run" and each.name != _QRELS)
            if (inner / _QRELS).exists() and any(not each.name.startswith(".") for each in others):
                raise StorageError(f"{inner} holds more than runs, so its {_QRELS} will not be replaced.")
            write_qrels(inner / _QRELS, result.bench.judgements)
            for system, tag in zip(result.systems.values(), _file_names(result.systems), strict=True):
                write_run(inner / f"{tag}.run", system.answers.run(), tag)


def comparison_fields(comparison: Comparison | None) -> dict[str, float | None]:
    if comparison is None:
        return dict.fromkeys(Comparison._fields)
    return {name: None if math.isnan(value) else value for name, value in comparison._asdict().items()}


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


def distinct(names: Iterable[str]) -> Iterator[str]:
    """With a number after any that is repeated, in whatever case."""
    taken: set[str] = set()
    for name in names:
        chosen, number = name, 1
        while chosen.casefold() in taken:
            number += 1
            chosen = f"{name}-{number}"
        taken.add(chosen.casefold())
        yield chosen


def _file_names(names: Iterable[str]) -> Iterator[str]:
    return distinct(
        re.sub(r"[^\w.=+@-]+", "_", name).strip("._")[:_LONGEST_FILE_NAME] or "_" for name in names
    )
