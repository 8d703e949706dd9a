"""Rankings and judgements as the files that trec_eval reads."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from minisearch.errors import SourceError
from minisearch.files import replace_file
from minisearch.lab.formats.lines import filled_lines, malformed, quoted
from minisearch.lab.formats.qrels import escaped, unescaped

Run = dict[str, list[tuple[str, float]]]  # for each query's id, pages' ids and scores, best first


def read_run(path: Path) -> Run:
    """In trec_eval's order: by score, with ties in reverse order of id. The rank column has no say."""
    scores: dict[str, dict[str, float]] = {}
    for number, line in filled_lines(path):
        cells = line.split()
        if len(cells) != 6:
            raise malformed(path, number, f"expected `query Q0 page rank score tag`, not {quoted(line)}")
        pages = scores.setdefault(unescaped(cells[0]), {})
        if cells[2] in pages:
            raise malformed(path, number, f"{quoted(cells[2])} is ranked twice for query {quoted(cells[0])}")
        pages[cells[2]] = _score(path, number, cells[4])
    if not scores:
        raise SourceError(f"There are no results in {path}.")
    return {
        query: [
            (unescaped(page), score)
            for score, page in sorted(zip(pages.values(), pages, strict=True), reverse=True)
        ]
        for query, pages in scores.items()
    }


def write_run(path: Path, run: Run, tag: str) -> None:
    tag = "_".join(tag.split()) or "minisearch"
    _write(path, (line for query, ranking in run.items() for line in _run_lines(query, ranking, tag)))


def write_qrels(path: Path, judgements: Mapping[str, Mapping[str, int]]) -> None:
    rows = ((query, page, grade) for query, grades in judgements.items() for page, grade in grades.items())
    _write(path, (f"{escaped(query)} 0 {escaped(page)} {grade}\n" for query, page, grade in rows))


def _score(path: Path, line: int, cell: str) -> float:
    try:
        score = float(cell)
    except ValueError:
        score = math.nan
    if math.isnan(score):
        raise malformed(path, line, f"the score {quoted(cell)} is not a number")
    return score


def _run_lines(query: str, ranking: list[tuple[str, float]], tag: str) -> Iterator[str]:
    """trec_eval sorts by score in single precision, so each is written at least a step below the last."""
    query, last = escaped(query), math.inf
    scores = np.array([score for _, score in ranking], np.float32).tolist()
    for rank, ((page, _), score) in enumerate(zip(ranking, scores, strict=True), 1):
        last = score if score < last else float(np.nextafter(np.float32(last), np.float32(-math.inf)))
        yield f"{query} Q0 {escaped(page)} {rank} {last:.9g} {tag}\n"


def _write(path: Path, lines: Iterable[str]) -> None:
    with replace_file(path) as file:
        file.writelines(lines)
