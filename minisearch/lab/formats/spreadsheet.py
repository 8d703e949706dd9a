"""A spreadsheet's CSV or TSV: in each row a query, the page that it should find, and perhaps a grade."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from minisearch.errors import SourceError
from minisearch.graph.edge_layout import SPREADSHEET_ERRORS, find_column, plain_heading
from minisearch.lab.formats.contents import Contents, read_grade
from minisearch.lab.formats.lines import all_lines, malformed, quoted
from minisearch.lab.formats.page_names import PageNames
from minisearch.messages import counted

_SEPARATORS = "\t,;|"
_OPENING_ROWS = 50
_QUERY = re.compile(
    r"(top|test|user|search)?(query|queries|question|search|keywords?|terms?|phrase)(text|string)?"
    r"|(查询|查詢|搜索|搜尋|关键|關鍵|问题|問題)[词詞字]?"
)
_PAGE = re.compile(
    r"(expected|target|correct|best|relevant|landing|top)?(page|url|doc|document|result|answer|link|path)s?"
    r"(id|url|path)?|expected(id)?|target|(期望|预期|預期|目标|目標)?(页面|頁面|网址|網址|链接|連結|文档|结果)"
)
_ID = re.compile("id")  # beside a column of pages, this numbers the rows
_GRADE = re.compile(
    r"(relevance)?(grade|score|rating|level|label|judge?ment)|rel|relevance|相[关關][度性]|[等评評][级級分]"
)


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Layout(NamedTuple):
    separator: str
    header: _Row | None = None
    query: int = 0
    page: int = 1
    grade: int | None = 2


def read_spreadsheet(path: Path, names: PageNames) -> Contents:
    lines = [line for _, line in all_lines(path)]
    layout, contents = _layout(path, lines), Contents()
    rows = list(_rows(path, lines, layout.separator))
    if layout.header:
        above = [row for row in rows if row.line < layout.header.line]
        rows = [row for row in rows[len(above) :] if row.cells != layout.header.cells]
        if above:
            contents.notes.append(f"Left out {counted(len(above), 'row')} above the header of {path.name}.")
        if layout.grade is None and (others := _other_headings(layout.header, layout)):
            contents.notes.append(f"No column is named grade, so all pages count alike. Not read: {others}.")
    if not rows:
        raise SourceError(f"There are no queries in {path}.")
    entries = [(row.line, *_entry(path, row, layout)) for row in rows]
    found, base = names.find_all({page for _, _, page, _ in entries if page})
    line, _, page, _ = entries[0]
    if not found:
        problem = f"neither {quoted(page)} nor any later page is in the index. Give pages' ids or URLs"
        raise malformed(path, line, f"{problem}, in columns headed query and page")
    if not layout.header and page not in found:
        problem = f"{quoted(page)} is not in the index, so this may be a header"
        raise malformed(path, line, f"{problem}. Head the columns query and page")
    if base:
        contents.notes.append(f"The index does not know the site's address. Took it to be {base}/.")
    grades = [grade for _, _, page, grade in entries if page]
    if 0 < (blank := grades.count(None)) < len(grades):
        contents.notes.append(f"Gave grade 1 to {counted(blank, 'row')} with no grade.")
    numbers: dict[str, str] = {}
    for line, query, page, grade in entries:
        number = numbers.setdefault(query, str(len(numbers) + 1))
        contents.add_query(path, line, number, query)
        if page:
            contents.judge(path, line, number, found.get(page, page), 1 if grade is None else grade)
    return contents


def _rows(path: Path, lines: list[str], separator: str, strict: bool = True) -> Iterator[_Row]:
    # Spaces typed after a closing quotation mark would trip the strict reader.
    padding = re.compile(rf'" +(?=[{separator}]|$)')
    tidy = (padding.sub('"', line) for line in lines)
    reader, line = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield _Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise malformed(
            path, line, f"a quotation mark is not closed, or is out of place ({error})"
        ) from error


def _layout(path: Path, lines: list[str]) -> _Layout:
    openings = {each: list(islice(_rows(path, lines, each, False), _OPENING_ROWS)) for each in _SEPARATORS}
    for separator, rows in openings.items():
        for row in rows:
            headings = [plain_heading(cell) for cell in row.cells]
            query, page = find_column(_QUERY, headings), find_column(_PAGE, headings)
            page = find_column(_ID, headings) if page is None else page
            if query is not None and page is not None:
                return _Layout(separator, row, query, page, find_column(_GRADE, headings))
    return _Layout(max(openings, key=lambda each: sum(len(row.cells) > 1 for row in openings[each])))


def _other_headings(header: _Row, layout: _Layout) -> str:
    read = layout.query, layout.page
    return ", ".join(quoted(cell) for place, cell in enumerate(header.cells) if cell and place not in read)


def _entry(path: Path, row: _Row, layout: _Layout) -> tuple[str, str, int | None]:
    width = len(layout.header.cells) if layout.header else 3
    if any(row.cells[width:]) or len(row.cells) <= max(layout.query, layout.page):
        expected = f"{width} columns" if layout.header else "a query, a page and at most a grade"
        raise malformed(
            path, row.line, f"expected {expected}, not {quoted(layout.separator.join(row.cells))}"
        )
    cells = row.cells + [""] * width
    query, page = " ".join(cells[layout.query].split()), cells[layout.page]
    if not query:
        raise malformed(path, row.line, "the row has no query. Repeat the query for each of its pages")
    if query in SPREADSHEET_ERRORS or page in SPREADSHEET_ERRORS:
        raise malformed(path, row.line, "a spreadsheet's error stands in place of a query or a page")
    if "\n" in page:
        raise malformed(path, row.line, "a cell holds several lines. Give each page a row of its own")
    grade = "" if layout.grade is None else cells[layout.grade]
    return query, page, read_grade(path, row.line, grade) if grade else None
