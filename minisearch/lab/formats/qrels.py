"""Files of judgements, in TREC's layout and in BEIR's."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from minisearch.lab.formats.contents import Contents, read_grade
from minisearch.lab.formats.lines import filled_lines, malformed, quoted

_NEEDS_ESCAPE = re.compile(r"\s|\\(?=u[0-9a-f]{4})")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


def escaped(name: str) -> str:
    """An id as one column of a TREC file. Percent signs would not do: ids that are URLs have their own."""
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", name)


def unescaped(column: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), column) if "\\" in column else column


def read_qrels(path: Path, contents: Contents) -> None:
    """Lines of `query iteration page grade`, or of `query page grade` with tabs and perhaps a header."""
    width = 0
    for place, (number, line, cells) in enumerate(_rows(path)):
        width = width or len(cells)
        if len(cells) != width or width not in (3, 4) or not all(cells):
            expected = "a query, 0, a page and a grade" if width == 4 else "a query, a page and a grade"
            raise malformed(path, number, f"expected {expected}, not {quoted(line)}")
        if place or not cells[-1].replace("_", "").isalpha() or cells[0].isdigit():
            contents.judge(path, number, cells[0], cells[-2], read_grade(path, number, cells[-1]))


def _rows(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in filled_lines(path):
        if line.count("\t") == 2:
            cells = next(csv.reader([line], delimiter="\t")) if '"' in line else line.split("\t")
            yield number, line, [cell.strip() for cell in cells]
        else:
            yield number, line, list(map(unescaped, line.split()))
