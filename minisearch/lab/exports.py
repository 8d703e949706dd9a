"""The files that an evaluation is saved as. Each replaces an earlier one of its kind, and nothing else."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from minisearch.errors import StorageError
from minisearch.files import check_replaceable, replace_file
from minisearch.graph.markup import spreadsheet_text
from minisearch.lab.runs import write_qrels, write_run

if TYPE_CHECKING:
    from minisearch.lab.results import Evaluation

_QRELS = "qrels.txt"
_LONGEST_FILE_NAME = 80
# A spreadsheet that saves the figures again may change the quotes and the separator.
_FIGURES_MARK = re.compile(rb"collection\W+system\W+measure\W+mean")
_REPORT_MARK = re.compile(rb'<meta name="generator" content="minisearch eval">')


def check_csv_path(path: Path) -> None:
    check_replaceable(path, _FIGURES_MARK, "an evaluation's figures")


def check_html_path(path: Path) -> None:
    check_replaceable(path, _REPORT_MARK, "an evaluation's report")


def write_csv(evaluation: "Evaluation", path: Path) -> None:
    check_csv_path(path)
    rows = evaluation.rows()
    # Excel needs the byte-order mark to read UTF-8.
    with replace_file(path, "utf-8-sig") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(
                spreadsheet_text(each) if isinstance(each, str) else each for each in row.values()
            )


def write_html(evaluation: "Evaluation", path: Path) -> None:
    from minisearch.lab.report import render_report

    check_html_path(path)
    with replace_file(path) as file:
        file.write(render_report(evaluation))


def write_runs(evaluation: "Evaluation", folder: Path) -> None:
    names = _file_names(result.name for result in evaluation.collections)
    for result, name in zip(evaluation.collections, names, strict=True):
        paths = [folder / name / f"{tag}.run" for tag in _file_names(result.systems)]
        compared = {
            each.system.run_file.resolve() for each in result.systems.values() if each.system.run_file
        }
        if path := next((path for path in paths if path.resolve() in compared), None):
            raise StorageError(f"{path} is a run under comparison. Write the new runs to another folder.")
        _prepare_run_folder(folder / name)
        write_qrels(folder / name / _QRELS, result.bench.judgements)
        for system, path in zip(result.systems.values(), paths, strict=True):
            write_run(path, system.answers.run(), path.stem)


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


def _prepare_run_folder(folder: Path) -> None:
    """It has the collection's name, so it may well be the collection's own."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = [each.name for each in folder.iterdir()]
    except OSError as error:
        raise StorageError(f"Cannot write to {folder}: {error.strerror}.") from error
    if not all(name == _QRELS or name.endswith(".run") or name.startswith(".") for name in names):
        raise StorageError(f"{folder} holds more than runs. Write them to another folder.")


def _file_names(names: Iterable[str]) -> Iterator[str]:
    return distinct(
        re.sub(r"[^\w.=+@-]+", "_", name).strip("._")[:_LONGEST_FILE_NAME] or "_" for name in names
    )
