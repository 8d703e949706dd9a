"""What every format is read into."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from minisearch.lab.formats.lines import malformed, quoted
from minisearch.messages import counted
from minisearch.sources.given import SourceLike

Judgements = dict[str, dict[str, int]]  # for each query's id, pages' ids and their grades

_MAX_GRADE = 1000


@dataclasses.dataclass
class Contents:
    queries: dict[str, str] = dataclasses.field(default_factory=dict)
    judgements: Judgements = dataclasses.field(default_factory=dict)
    notes: list[str] = dataclasses.field(default_factory=list)
    documents: Callable[[], SourceLike] | None = None  # None when it judges an existing index
    repeats: int = 0

    def add_query(self, path: Path, line: int, name: str, text: str) -> None:
        text = " ".join(text.split())
        if not name:  # one without text is kept, and reported as unanswered
            raise malformed(path, line, "the query has no id")
        if self.queries.setdefault(name, text) != text:
            raise malformed(path, line, f"another query already has the id {quoted(name)}")

    def judge(self, path: Path, line: int, query: str, page: str, grade: int) -> None:
        grades = self.judgements.setdefault(query, {})
        self.repeats += page in grades
        if (earlier := grades.setdefault(page, grade)) != grade:
            problem = f"{quoted(page)} has grade {grade} here, and {earlier} earlier for the same query"
            raise malformed(path, line, problem)

    def note_repeats(self) -> None:
        if self.repeats:
            self.notes.append(f"Counted once: {counted(self.repeats, 'repeated judgement')}.")


def read_grade(path: Path, line: int, cell: str) -> int:
    """A spreadsheet may write 2 as 2.0 or 2,00."""
    whole, _, fraction = cell.replace(",", ".").partition(".")
    try:
        if fraction in ("", "0", "00") and abs(int(whole)) <= _MAX_GRADE:
            return int(whole)
    except ValueError:
        pass
    raise malformed(path, line, f"the grade {quoted(cell)} is not a whole number like 0, 1 or 2")
