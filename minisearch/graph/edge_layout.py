"""Works out how an edge list is laid out: its comments, separator, header and columns."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# A percent sign also starts URL-encoded names, such as %C3%81.
_COMMENT = re.compile(r'"?(#|%(?![0-9A-Fa-f]{2})|//\s|sep=.$)')
SPREADSHEET_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!")
_TRAILING_COMMENT = re.compile(r"\s+#(\s.*)?$")
_SEPARATORS = "\t,;| "
_PAGE = r"(node|page|url|vertex|article)?(id|name)?"
_SOURCE = re.compile(rf"(source|src|from|origin|citing|start){_PAGE}|(node|id|page|vertex)(1|a)")
_TARGET = re.compile(rf"(target|tgt|dst|dest|destination|to|cited|end){_PAGE}|(node|id|page|vertex)(2|b)")
_WEIGHT = re.compile(r"(edge|link)?(weights?|count|value|strength)|w|权重")
_CHINESE_HEADINGS = {"源": "source", "来源": "source", "起点": "source", "目标": "target", "终点": "target"}

Line = tuple[int, str]  # with its number


class LineError(Exception):
    """Its arguments are a line's number and what is wrong with it."""


class Layout(NamedTuple):
    separator: str
    heading_lines: int  # the header and any title above it
    width: int = 3
    source: int = 0
    target: int = 1
    weight: int | None = 2


def content_lines(lines: Iterable[str]) -> Iterator[Line]:
    for number, line in enumerate(lines, 1):
        if line.startswith("%%MatrixMarket"):
            raise LineError(number, "this is a Matrix Market file; read it with scipy.io.mmread")
        if line.startswith(SPREADSHEET_ERRORS):  # these would pass for comments
            raise LineError(number, "a spreadsheet's error stands in place of a page")
        if line.strip(' \t\n,;|"\x1a') and not _COMMENT.match(line.strip()):
            yield number, line


def cells_of(line: str, separator: str) -> list[str]:
    if "#" in line and '"' not in line:
        line = _TRAILING_COMMENT.sub("", line)
    if separator == " " and " {" in line:  # networkx writes a link's attributes as a dict
        ends, _, attributes = line.partition(" {")
        return [*ends.split(), "{" + attributes.strip()]
    if '"' in line:
        cells = next(csv.reader([line.rstrip()], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    return list(map(str.strip, cells))


def layout_of(
    opening: Sequence[Line], separator: str | None, header: bool | None, weight: str | None
) -> Layout:
    separator = separator or max(_SEPARATORS, key=lambda each: _lines_split(opening, each))
    titles = 0 if header is False else _count_titles(opening, separator)
    opening = opening[titles:]
    first, *rest = (cells_of(line, separator) for _, line in opening)
    headings = [plain_heading(cell) for cell in first]
    source, target = find_column(_SOURCE, headings), find_column(_TARGET, headings)
    if header is None:
        if len(first) == 2 and "weight" in headings and (source, target) != (None, None):
            raise LineError(opening[0][0], "the header needs both a source and a target")
        header = None not in (source, target) or _heads_numbers(first, rest)
    weight_column = (
        headings.index(plain_heading(weight)) if weight and plain_heading(weight) in headings else None
    )
    if weight not in (None, "weight") and not (header and weight_column is not None):
        raise LineError(opening[0][0], f"there is no column named {weight!r}")
    if not header:
        return Layout(separator, 0, weight=2 if weight else None)
    if source is None or target is None:
        if not headings[0] and len(headings) > 2:  # the row numbers of a data frame
            source, target = 1, 2
        else:
            source, target = 0, 1
    if weight and weight_column is None:
        weight_column = find_column(_WEIGHT, headings)
        if weight_column is None and sum(map(bool, headings)) > 2:
            notice = "No column is named weight, so all links count the same. Name one with --weight."
            logging.getLogger("minisearch").warning(notice)
    return Layout(separator, titles + 1, len(first), source, target, weight_column)


def _count_titles(opening: Sequence[Line], separator: str) -> int:
    """The lines above a header. One that could be a link is never left out."""
    may_be_links = False
    for place, (number, line) in enumerate(opening):
        cells = cells_of(line, separator)
        headings = [plain_heading(cell) for cell in cells]
        if may_be_links and {"source", "target"} <= set(headings):
            raise LineError(
                number, "this looks like a header. Remove the lines above it, or give --no-header"
            )
        if not may_be_links and None not in (find_column(_SOURCE, headings), find_column(_TARGET, headings)):
            return place
        may_be_links |= len(cells) > 1 and all(cells[:2])
    return 0


def _lines_split(opening: Sequence[Line], separator: str) -> int:
    return sum(len(cells_of(line, separator)) > 1 for _, line in opening)


def plain_heading(cell: str) -> str:
    return _CHINESE_HEADINGS.get(cell) or re.sub(r"[\W_]", "", cell.lower())


def find_column(pattern: re.Pattern[str], headings: list[str]) -> int | None:
    return next((place for place, heading in enumerate(headings) if pattern.fullmatch(heading)), None)


def _heads_numbers(first: list[str], rest: list[list[str]]) -> bool:
    """Words above pages that are all numbers, or a third column that is called weight or the like."""
    if len(first) > 2 and _WEIGHT.fullmatch(plain_heading(first[2])):
        return True
    if not rest or len(first) < 2 or any(cell.isdigit() for cell in first):
        return False
    return all(cell.isdigit() for cells in rest for cell in cells[:2])
