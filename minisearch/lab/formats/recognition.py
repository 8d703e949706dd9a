"""Tells which format a collection is in, and which of its files is which."""

import re
from collections import defaultdict
from pathlib import Path

from minisearch.errors import SourceError, UsageError
from minisearch.index.generations import POINTER
from minisearch.index.reader import open_reader
from minisearch.lab.formats.beir import is_beir, read_beir
from minisearch.lab.formats.contents import Contents
from minisearch.lab.formats.lines import open_text
from minisearch.lab.formats.page_names import PageNames
from minisearch.lab.formats.smart import read_smart
from minisearch.lab.formats.spreadsheet import read_spreadsheet
from minisearch.lab.formats.trec import read_trec
from minisearch.messages import counted

_OPENINGS = {
    "smart": re.compile(r"\s*\.I\s"),
    "topics": re.compile(r"\s*(<[^<>]*>\s*)*?<(top|topic)[\s>]", re.IGNORECASE),
    "documents": re.compile(r"\s*(<[^<>]*>\s*)*?<doc[\s>]", re.IGNORECASE),
}
_QRELS_NAME = re.compile(r"qrel|(^|[._-])rels?($|[._-])", re.IGNORECASE)
_QUERIES_NAME = re.compile(r"qry|quer|topics|\.que$", re.IGNORECASE)
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_ARCHIVES = (".zip", ".tar", ".tgz", ".z", ".bz2", ".xz")
_MOST_NAMED = 5


def read_contents(path: Path, index: Path | None) -> tuple[str, Contents]:
    """With the collection's name. A file of judgements stands for its folder, judged by that file alone."""
    if path.is_dir():
        return path.resolve().name, _read_folder(path)
    if not path.exists():
        raise SourceError(f"There is no folder or file at {path}.")
    if path.suffix.lower() in _WORKBOOKS:
        raise SourceError(f"{path} is a workbook. Save its sheet as CSV.")
    if _is_archive(path):
        raise SourceError(f"{path} is an archive. Unpack it, and name the folder.")
    home = path.absolute().parent
    if home.name == "qrels":
        return f"{home.resolve().parent.name}-{path.stem}", _read_folder(home.parent, path)
    kind = _kind(path)
    if kind == "qrels" and ".csv" not in path.suffixes and _has_queries(home):
        return home.resolve().name, _read_folder(path.parent, path)
    if kind in _OPENINGS or ".jsonl" in path.suffixes:
        raise SourceError(f"{path} is one part of a collection. Name the folder that holds all of it.")
    if index is None:
        raise UsageError(f"{path} has no documents of its own. Name the index that it judges with --index.")
    return path.stem, read_spreadsheet(path, PageNames(open_reader(index).catalogue))


def _read_folder(folder: Path, qrels: Path | None = None) -> Contents:
    if is_beir(folder):
        return read_beir(folder, qrels)
    if (folder / POINTER).exists():
        raise UsageError(f"{folder} is an index, not a collection of judged queries. Give it as --index.")
    files = defaultdict(list)
    for path in _visible_files(folder):
        files[_kind(path)].append(path)
    if not files["smart"] and not files["topics"]:
        raise SourceError(
            f"There are no queries in {folder}: expected BEIR's queries.jsonl, TREC topics or SMART files."
        )
    judged = [qrels] if qrels else files["qrels"]
    if not judged:
        raise SourceError(f"{folder} has queries but no judgements: expected a file with qrels in its name.")
    if files["topics"]:
        contents, unread = read_trec(files["topics"], judged, files["documents"]), files["smart"]
    else:
        contents, unread = read_smart(*_smart_files(folder, files["smart"], judged)), files["documents"]
    if unread := unread + files["other"]:
        names = ", ".join(path.name for path in unread[:_MOST_NAMED]) + ", ..." * (len(unread) > _MOST_NAMED)
        contents.notes.append(f"Did not read {counted(len(unread), 'other file')}: {names}.")
    return contents


def _has_queries(folder: Path) -> bool:
    return is_beir(folder) or any(_kind(path) in ("smart", "topics") for path in folder.iterdir())


def _visible_files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(
        path for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def _is_archive(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(_ARCHIVES)


def _kind(path: Path) -> str:
    # A pipe can be read only once.
    if not path.is_file() or _is_archive(path) or "readme" in path.name.lower():
        return "other"
    with open_text(path) as file:
        opening = file.read(2000)
    if kind := next((kind for kind, pattern in _OPENINGS.items() if pattern.match(opening)), None):
        return kind
    if _QRELS_NAME.search(path.name) or path.parent.name == "qrels":
        return "qrels"
    is_tabbed = ".tsv" in path.suffixes and _QUERIES_NAME.search(path.name)
    return "topics" if is_tabbed else "other"


def _smart_files(folder: Path, records: list[Path], qrels: list[Path]) -> tuple[Path, Path, Path]:
    queries = [path for path in records if _QUERIES_NAME.search(path.name)]
    documents = [path for path in records if path not in queries]
    if len(queries) != 1 or len(documents) != 1:
        raise SourceError(
            f"{folder} should hold one SMART file of documents, and one of queries with qry or query in "
            f"its name. It holds {', '.join(path.name for path in records[:_MOST_NAMED])}."
        )
    if len(qrels) > 1:
        raise SourceError(f"{folder} has several files of judgements. Name one, such as {qrels[0]}.")
    return documents[0], queries[0], qrels[0]
