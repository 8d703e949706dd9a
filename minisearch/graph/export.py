"""Hands a ranked link graph to other programs: networkx, GraphML and CSV."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Unpack

from minisearch.errors import UsageError
from minisearch.graph.diagnosis import faults_of
from minisearch.graph.markup import spreadsheet_text, xml_text
from minisearch.graph.named import NamedGraph
from minisearch.graph.problem import Options, Problem, best_first, problem_of


def to_networkx(graph: Any, damping: float | None = None, **options: Unpack[Options]) -> Any:
    """A DiGraph of weighted links, whose pages carry their rank and faults. Takes what `pagerank` does."""
    problem = problem_of(graph, damping, **options)
    return _digraph(problem.named, _page_columns(problem))


def export_pagerank(
    graph: Any, path: str | os.PathLike[str], damping: float | None = None, **options: Unpack[Options]
) -> None:
    """Write the graph to a .graphml file, or its pages to NAME.csv and its links to NAME-links.csv."""
    path = Path(path)
    write = {".graphml": _write_graphml, ".csv": _write_tables}.get(path.suffix.lower())
    if write is None:
        raise UsageError(f"An export's name must end in .graphml or .csv, and {path} does not.")
    problem = problem_of(graph, damping, **options)
    write(path, problem.named, _page_columns(problem))


def _page_columns(problem: Problem) -> dict[str, Sequence[Any]]:
    faults = faults_of(problem.named)
    return {
        **problem.named.details,
        "pagerank": problem.ranks().tolist(),
        "dangling": faults.dangling.tolist(),
        "trap": faults.trapped.tolist(),
        "orphan": faults.orphan.tolist(),
    }


def _links(named: NamedGraph, names: Sequence[Any]) -> Iterable[tuple[Any, Any, float]]:
    graph = named.graph
    sources, targets = (map(names.__getitem__, ends.tolist()) for ends in (graph.sources(), graph.targets))
    return zip(sources, targets, graph.weights.astype(float).tolist(), strict=True)


def _digraph(named: NamedGraph, columns: dict[str, Sequence[Any]], names: Sequence[Any] = ()) -> Any:
    import networkx

    digraph, names = networkx.DiGraph(), names or named.names
    for page, name in enumerate(names):
        digraph.add_node(name, **{heading: column[page] for heading, column in columns.items()})
    for source, target, weight in _links(named, names):
        earlier = digraph.get_edge_data(source, target, {"weight": 0})
        digraph.add_edge(source, target, weight=earlier["weight"] + weight)
    return digraph


def _write_graphml(path: Path, named: NamedGraph, columns: dict[str, Sequence[Any]]) -> None:
    import networkx

    texts = {heading: list(map(xml_text, column)) for heading, column in named.details.items()}
    names = [xml_text(str(name)) for name in named.names]
    networkx.write_graphml(_digraph(named, columns | texts, names), path, named_key_ids=True)


def _write_tables(path: Path, named: NamedGraph, columns: dict[str, Sequence[Any]]) -> None:
    names = [spreadsheet_text(str(name)) for name in named.names]
    texts = {heading: list(map(spreadsheet_text, column)) for heading, column in named.details.items()}
    table = {"id": names, **columns, **texts}
    rows = ([column[page] for column in table.values()] for page in best_first(columns["pagerank"]))
    _write_csv(path, list(table), rows)
    _write_csv(path.with_stem(f"{path.stem}-links"), ["source", "target", "weight"], _links(named, names))


def _write_csv(path: Path, headings: list[str], rows: Iterable[Sequence[Any]]) -> None:
    # Excel needs the byte-order mark to read UTF-8, and the quotes where its separator is a semicolon.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(headings)
        writer.writerows(rows)
