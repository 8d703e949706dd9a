"""BEIR's layout: `corpus.jsonl`, `queries.jsonl`, and a file in `qrels/` for each split."""

from pathlib import Path

import msgspec

from minisearch.errors import SourceError
from minisearch.lab.formats.contents import Contents
from minisearch.lab.formats.lines import filled_lines, malformed
from minisearch.lab.formats.qrels import read_qrels

_USUAL_SPLITS = ("test", "dev")


class _Query(msgspec.Struct):
    id: str | int = msgspec.field(name="_id")
    text: str


def is_beir(folder: Path) -> bool:
    return _find(folder, "queries.jsonl") is not None


def read_beir(folder: Path, qrels: Path | None = None) -> Contents:
    """`qrels` chooses a split."""
    contents, decode = Contents(), msgspec.json.Decoder(_Query).decode
    queries = _find(folder, "queries.jsonl") or folder / "queries.jsonl"
    for number, line in filled_lines(queries):
        try:
            query = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise malformed(queries, number, f'{error}. Expected {{"_id": ..., "text": ...}}') from error
        contents.add_query(queries, number, str(query.id), query.text)
    read_qrels(qrels or _choose_split(folder, contents.notes), contents)
    if corpus := _find(folder, "corpus.jsonl"):
        contents.documents = lambda: corpus
    return contents


def _find(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / name, folder / f"{name}.gz") if path.is_file()), None)


def _choose_split(folder: Path, notes: list[str]) -> Path:
    files = sorted(
        path for pattern in ("qrels*", "qrels/[!.]*") for path in folder.glob(pattern) if path.is_file()
    )
    if not files:
        raise SourceError(f"{folder} has queries but no judgements: expected qrels/test.tsv.")
    if len(files) == 1:
        return files[0]
    usual = [path for split in _USUAL_SPLITS for path in files if path.name.partition(".")[0] == split]
    if not usual:
        raise SourceError(f"{folder} has several files of judgements. Name one, such as {files[0]}.")
    others = ", ".join(path.name for path in files if path != usual[0])
    notes.append(f"Judged by {usual[0].name}. To use another split ({others}), name its file.")
    return usual[0]
