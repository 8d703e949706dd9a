"""Runs an experiment: every system on every collection, each compared with the baseline."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from minisearch.errors import UsageError
from minisearch.lab.bench import Bench, note
from minisearch.lab.collection import JudgedCollection, anchor_collection, read_collection
from minisearch.lab.experiment import Experiment, is_experiment, read_experiment
from minisearch.lab.exports import distinct
from minisearch.lab.measures import DEFAULT_MEASURES, Marker, cutoff_of, spelt
from minisearch.lab.results import CollectionResult, Evaluation, SystemResult
from minisearch.lab.statistics import compare, corrected
from minisearch.lab.systems import DEFAULT, MENDS, Sweep, System, SystemLike, read_systems
from minisearch.messages import printable
from minisearch.ranking.scorers import Scorer
from minisearch.settings import read_settings
from minisearch.sources.source import Progress

PathLike = str | os.PathLike[str]

DEPTH = 100
ANCHOR_QUERIES = 500
_USUAL_INDEX = Path("minisearch-index")
_USUAL_SYSTEMS = (DEFAULT, "bm25", "tfidf")


class Options(TypedDict, total=False):
    index: PathLike | None  # for judgements that come without documents
    settings: PathLike | None  # in place of that index's minisearch.toml
    anchors: int | None
    seed: int | None
    sweep: Sweep
    baseline: str | None
    measures: Sequence[str]
    depth: int | None
    fail_under: Mapping[str, float] | float  # a number alone is for the first measure


def evaluate(
    collections: PathLike | Iterable[PathLike] = (),
    systems: SystemLike | Iterable[SystemLike] = (),
    **options: Unpack[Options],
) -> Evaluation:
    """Measure systems on judged collections, or run the experiment in a TOML file.

    >>> print(evaluate("cranfield/", ["bm25", "dfr"], sweep={"k1": [1, 2]}))

    With no collection, the queries are made from the link text of `index`, or else are the fixtures'.
    The first system is the baseline, and the first measure the one that the table compares.
    """
    named = [systems] if isinstance(systems, str | os.PathLike | Scorer) else list(systems)
    return run_experiment(describe_experiment(collections, **options), named)


def describe_experiment(collections: PathLike | Iterable[PathLike], **options: object) -> Experiment:
    """The options override those of an experiment's file."""
    listed = [collections] if isinstance(collections, str | os.PathLike) else collections
    paths = [os.fspath(path) for path in listed]
    files = list(filter(is_experiment, paths))
    if len(files) > 1:
        raise UsageError(f"Run one experiment at a time, not both {files[0]} and {files[1]}.")
    options = {
        name: os.fspath(each) if isinstance(each, os.PathLike) else each for name, each in options.items()
    }
    others = [path for path in paths if path not in files]
    return (read_experiment(files[0]) if files else Experiment()).changed(collections=others, **options)


def run_experiment(
    experiment: Experiment,
    systems: Sequence[SystemLike] = (),
    progress: Progress = lambda stage, done, total: None,
) -> Evaluation:
    """`systems` takes the place of the experiment's own, which can only be text."""
    measures = list(map(spelt, experiment.measures or DEFAULT_MEASURES))
    floors = {spelt(name): floor for name, floor in experiment.fail_under.items()}
    for name, floor in floors.items():
        if not 0 <= floor <= 1:
            raise UsageError(f"The floor for {name} must be a number from 0 to 1, not {floor:g}.")
    measures = list(dict.fromkeys([*measures, *floors]))
    depth = experiment.depth or max(DEPTH, *(cutoff_of(measure) or 0 for measure in measures))
    benches = open_benches(experiment)
    chosen = _choose_systems(experiment, systems or experiment.systems, benches)
    results = [
        _measure(name, bench, chosen, measures, depth, progress)
        for name, bench in zip(distinct(bench.name for bench in benches), benches, strict=True)
    ]
    return Evaluation(measures, results, floors)


def open_benches(experiment: Experiment) -> list[Bench]:
    settings = read_settings(experiment.settings) if experiment.settings else None
    index = Path(experiment.index or _USUAL_INDEX)
    judged = index if experiment.index or index.exists() else None
    collections: list[JudgedCollection] = [
        read_collection(Path(each), judged) for each in experiment.collections
    ]
    if experiment.anchors or (experiment.index and not collections):
        collections.append(anchor_collection(index, experiment.anchors or ANCHOR_QUERIES, experiment.seed))
    if experiment.index and not any(collection.pages == index for collection in collections):
        collections[0].notes.append(f"It has documents of its own, so the index at {index} is not used.")
    return [Bench(collection, settings) for collection in collections or [read_collection(None)]]


def warn(name: str, notes: Iterable[str]) -> None:
    for each in notes:
        logging.getLogger("minisearch").warning("%s", printable(f"{name}: {each}"))


def _choose_systems(
    experiment: Experiment, named: Sequence[SystemLike], benches: list[Bench]
) -> list[System]:
    """The baseline comes first."""
    is_about_default = experiment.sweep or experiment.fail_under or experiment.baseline
    settings = next((bench for bench in benches if bench.index_path), benches[0]).settings
    systems = read_systems(
        named or ([DEFAULT] if is_about_default else _USUAL_SYSTEMS), experiment.sweep, settings
    )
    if len(benches) > 1 and (files := [system.name for system in systems if system.run_file]):
        raise UsageError(f"A run such as {files[0]} answers one collection's queries, so name only that one.")
    if not experiment.baseline:
        return systems
    matches = [system for system in systems if system.name == experiment.baseline]
    baseline, *others = matches or read_systems([experiment.baseline], {}, settings)
    if others:
        raise UsageError(
            f"The baseline must be one system, and {experiment.baseline!r} is {len(others) + 1}."
        )
    return [baseline, *(system for system in systems if system.name != baseline.name)]


def _measure(
    name: str, bench: Bench, systems: list[System], measures: list[str], depth: int, progress: Progress
) -> CollectionResult:
    progress("Measuring", 0, len(systems))
    notes, marker, results = bench.notes, Marker(bench.judgements, measures), []
    for done, system in enumerate(systems, 1):
        answers = bench.answers(system, depth)
        results.append(SystemResult(system, answers, marker.marks(answers.pages)))
        progress("Measuring", done, len(systems))
    baseline, *others = results
    for measure in measures:
        comparisons = [compare(result.values[measure], baseline.values[measure]) for result in others]
        for result, comparison in zip(others, corrected(comparisons), strict=True):
            result.comparisons[measure] = comparison
    notes = [*notes, *_notes_on_systems(bench, results)]
    if deeper := [measure for measure in measures if (cutoff_of(measure) or 0) > depth]:
        notes.append(note(f"Measures that see only the first {depth:,} results", deeper))
    warn(name, notes)
    return CollectionResult(
        name, bench, measures, depth, baseline.name, {each.name: each for each in results}, notes
    )


def _notes_on_systems(bench: Bench, results: list[SystemResult]) -> Iterable[str]:
    varied = {parameter for result in results for parameter in result.system.parameters}
    if not bench.has_links and varied & {"link_weight", "damping", "mends", *MENDS}:
        yield "It has no links, so PageRank's parameters change nothing."
    by_queries: dict[tuple[str, ...], list[str]] = {}
    for result in results:
        by_queries.setdefault(tuple(result.unanswered), []).append(result.name)
    for queries, (first, *others) in by_queries.items():
        if queries:
            who = f"{first} and {len(others):,} more" if others else first
            yield note(f"Queries unanswered by {who}, counted as zero", queries)
