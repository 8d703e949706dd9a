"""One HTML file, with no script and nothing to fetch, that shows where systems differ."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import jinja2
import numpy as np

from minisearch.bundled import TEMPLATES
from minisearch.lab import tables
from minisearch.lab.charts import Chart, line_chart
from minisearch.lab.measures import Marker
from minisearch.lab.statistics import differences
from minisearch.lab.systems import WHOOSH_SCORERS

if TYPE_CHECKING:
    from minisearch.lab.results import CollectionResult, Evaluation, SystemResult

RECALLS = tuple(level / 10 for level in range(11))
LINK_WEIGHTS = (0, 0.25, 0.5, 1, 2, 4, 8, 16)
_MOST_SYSTEMS = 6  # in charts and query by query: the baseline and the best of the rest
_QUERIES = 5
_PLACES = 10


class Listed(NamedTuple):
    id: str
    title: str
    grade: int | None
    other_place: int | None  # in the other system's list


class Change(NamedTuple):
    text: str
    values: tuple[float, float]  # the baseline's and the system's
    lists: tuple[list[Listed], list[Listed]]


class Section(NamedTuple):
    result: "CollectionResult"
    colours: dict[str, int]
    precision_chart: Chart
    link_chart: Chart | None
    changes: dict[str, dict[str, list[Change]]]  # by system, the queries most helped and most hurt


def render_report(evaluation: "Evaluation") -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sections = [_section(result) for result in evaluation.collections]
    template = environment.get_template("report/report.html")
    return template.render(evaluation=evaluation, sections=sections, tables=tables)


def _section(result: "CollectionResult") -> Section:
    baseline = result.systems[result.baseline]
    others = [system for system in result.systems.values() if system is not baseline]
    others = sorted(others, key=lambda system: -system.means[result.measures[0]])[: _MOST_SYSTEMS - 1]
    shown = [baseline, *others]
    colours = {system.name: number for number, system in enumerate(shown)}
    link_lines = dict(_link_lines(result, shown))
    return Section(
        result,
        colours,
        line_chart(RECALLS, _precisions(result, shown), from_zero=True),
        line_chart(LINK_WEIGHTS, link_lines, from_zero=False) if link_lines else None,
        {system.name: _changes(result, baseline, system) for system in others},
    )


def _precisions(result: "CollectionResult", systems: Sequence["SystemResult"]) -> dict[str, list[float]]:
    marker = Marker(result.bench.judgements, (f"IPrec@{recall}" for recall in RECALLS))
    return {
        system.name: [float(values.mean()) for values in marker.marks(system.answers.pages).values()]
        for system in systems
    }


def _link_lines(
    result: "CollectionResult", systems: Sequence["SystemResult"]
) -> Iterator[tuple[str, list[float]]]:
    """Systems that differ only in link weight share a line. Whoosh would take minutes to draw."""
    bench, drawn = result.bench, set()
    judge = bench.judge(result.measures[0], result.depth)
    for name, system in ((each.name, each.system) for each in systems if bench.has_links):
        if not system.run_file and system.base not in WHOOSH_SCORERS:
            variants = [system.changed(link_weight=weight) for weight in LINK_WEIGHTS]
            if (key := (system.base, frozenset(variants[0].parameters.items()))) not in drawn:
                drawn.add(key)
                yield name, [float(judge(variant).mean()) for variant in variants]


def _changes(
    result: "CollectionResult", baseline: "SystemResult", system: "SystemResult"
) -> dict[str, list[Change]]:
    before, after = (each.values[result.measures[0]] for each in (baseline, system))
    gains, queries = differences(after, before), list(result.bench.queries)

    def change(row: int) -> Change:
        query = queries[row]
        old, new = (each.answers.pages[query] for each in (baseline, system))
        lists = _listed(result, query, old, new), _listed(result, query, new, old)
        return Change(result.bench.queries[query], (before[row], after[row]), lists)

    return {
        heading: [change(row) for row in np.argsort(-signed, kind="stable")[:_QUERIES] if signed[row] > 0]
        for heading, signed in (("Most helped", gains), ("Most hurt", -gains))
    }


def _listed(
    result: "CollectionResult", query: str, pages: Sequence[str], others: Sequence[str]
) -> list[Listed]:
    grades, places = result.bench.judgements[query], {page: place for place, page in enumerate(others, 1)}
    return [
        Listed(page, result.bench.title(page), grades.get(page), places.get(page)) for page in pages[:_PLACES]
    ]
