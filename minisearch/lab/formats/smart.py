"""The SMART project's files, in which `.I 12` opens a record and a line such as `.W` opens a field."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from minisearch.lab.formats.contents import Contents, read_grade
from minisearch.lab.formats.lines import filled_lines, malformed, quoted
from minisearch.messages import counted

_MARKER = re.compile(r"\.I(?:\s+(.*))?|\.([A-Z])")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_AND_YEAR = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*[\s,.]*(\d{{4}})", re.IGNORECASE)
# CACM's `.X` lines give another record and one of these kinds. In CISI's the second column is a count.
_COUPLING, _CITATION, _COCITATION = "456"
_CRANFIELD_GRADES = {1: 4, 2: 3, 3: 2, 4: 1, 5: 0, -1: 0}


class _Record(NamedTuple):
    line: int
    fields: defaultdict[str, list[str]]

    def text(self, letters: str) -> str:
        return " ".join(word for letter in letters for line in self.fields[letter] for word in line.split())


def read_smart(documents: Path, queries: Path, qrels: Path) -> Contents:
    contents = Contents()
    blank = 0
    for name, record in _records(queries).items():
        if record.text("TW"):
            contents.add_query(queries, record.line, name, record.text("TW"))
        else:
            blank += 1
    if blank:
        contents.notes.append(f"Left out {counted(blank, 'record')} of {queries.name} with no text.")
    _read_judgements(qrels, contents)
    _match_numbering(contents)
    pages = _pages(_records(documents), contents.notes)
    contents.documents = lambda: pages
    return contents


def _plain_id(name: str) -> str:
    """0756 in the judgements is record 756."""
    return name.lstrip("0") or "0" if name.isdigit() else name


def _records(path: Path) -> dict[str, _Record]:
    records: dict[str, _Record] = {}
    record, field = None, None
    for number, line in filled_lines(path):
        marker = _MARKER.fullmatch(line)
        if marker and not marker[2]:
            name = _plain_id(marker[1] or "")
            if len(name.split()) != 1:
                raise malformed(path, number, f"expected .I and one id, not {quoted(line)}")
            if name in records:
                raise malformed(path, number, f"the record at line {records[name].line} also has id {name}")
            records[name] = record = _Record(number, defaultdict(list))
            field = None
        elif marker and record:
            field = record.fields[marker[2]]
        elif field is not None:
            field.append(line)
        else:
            raise malformed(path, number, f"expected a marker such as .I or .W, not {quoted(line)}")
    return records


def _pages(records: dict[str, _Record], notes: list[str]) -> list[dict[str, Any]]:
    dates = {name: _date(record.text("B")) for name, record in records.items()}
    cited: defaultdict[str, list[str]] = defaultdict(list)
    pairs = {(min(pair), max(pair)) for pair in _citations(records)}
    mutual = 0
    for pair in sorted(pairs):
        older, newer = sorted(pair, key=lambda name: dates.get(name, ""))
        cited[newer].append(older)
        if dates.get(older, "") in ("", dates.get(newer)):
            cited[older].append(newer)
            mutual += 1
    if pairs:
        notes.append(
            f"Read {counted(len(pairs), 'citation')} as links from the later paper to the earlier. "
            f"For {mutual:,} the dates do not tell, and the link goes both ways."
        )
    return [
        {
            "_id": name,
            "title": each.text("T"),
            "text": each.text("WKA"),
            "date": dates[name],
            "links": cited[name],
        }
        for name, each in records.items()
    ]


def _date(source: str) -> str:
    found = _MONTH_AND_YEAR.search(source)
    return f"{found[2]}-{_MONTHS.index(found[1].lower()) + 1:02}" if found else ""


def _citations(records: dict[str, _Record]) -> Iterator[tuple[str, str]]:
    rows = [(name, line.split()) for name, record in records.items() for line in record.fields["X"]]
    if all(len(cells) == 3 and cells[1] in (_COUPLING, _CITATION, _COCITATION) for _, cells in rows):
        for name, (other, kind, _) in rows:
            if kind == _CITATION and _plain_id(other) != name:
                yield name, _plain_id(other)


def _read_judgements(path: Path, contents: Contents) -> None:
    """Lines of `query page`, `query page grade`, `query page 0 0`, or TREC's `query 0 page grade`."""
    rows = [(number, line.split()) for number, line in filled_lines(path)]
    width = len(rows[0][1]) if rows else 0
    for number, cells in rows:
        if len(cells) != width or not 2 <= width <= 4:
            expected = f"{width} columns, as above" if 2 <= width <= 4 else "a query and a document"
            raise malformed(path, number, f"expected {expected}, not {quoted(' '.join(cells))}")
    is_trec = width == 4 and len({cells[1] for _, cells in rows}) == 1 and rows[0][1][1] in ("0", "Q0")
    grades = [read_grade(path, number, cells[-1]) if is_trec or width == 3 else 1 for number, cells in rows]
    is_named = path.name.lower().startswith("cranqrel")
    if width == 3 and set(grades) <= _CRANFIELD_GRADES.keys() and (is_named or {-1, 4} <= set(grades)):
        grades = [_CRANFIELD_GRADES[grade] for grade in grades]
        contents.notes.append(
            f"{path.name} has Cranfield's codes: read 1 to 4 as grades 4 to 1, and -1 as 0."
        )
    for (number, cells), grade in zip(rows, grades, strict=True):
        contents.judge(path, number, _plain_id(cells[0]), _plain_id(cells[2 if is_trec else 1]), grade)


def _match_numbering(contents: Contents) -> None:
    """Cranfield's judgements number the queries by their place in the file, not by their ids."""
    places = [str(place) for place in range(1, len(contents.queries) + 1)]
    if contents.judgements.keys() == set(places) != contents.queries.keys():
        contents.queries = dict(zip(places, contents.queries.values(), strict=True))
        contents.notes.append(f"Renumbered the queries from 1 to {len(places)}, as the judgements do.")
