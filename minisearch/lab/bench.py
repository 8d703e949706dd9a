"""One judged collection, indexed and ready to put its queries to any system."""

import functools
import shutil
import statistics
import sys
import tempfile
import time
import weakref
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from minisearch.errors import UsageError
from minisearch.graph.mends import FULL_VOTE
from minisearch.graph.rank import DAMPING, Stop, solve
from minisearch.graph.surfer import surfer_of
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.lab.collection import JudgedCollection
from minisearch.lab.measures import Marker, cutoff_of
from minisearch.lab.runs import Run, read_run
from minisearch.lab.systems import WHOOSH_SCORERS, System
from minisearch.search.searcher import MAX_QUERY_CHARACTERS, Index
from minisearch.settings import Settings, find_settings

_Ranking = list[tuple[str, float]]
_EXAMPLES = 3
_UNUSUAL = 20  # times the median
_LOADING_SECONDS = 0.005
_PATIENT = Stop(max_iterations=100_000)  # a graph with traps needs tens of thousands at the highest damping


class Answers(NamedTuple):
    """A run, packed: a sweep holds hundreds."""

    pages: dict[str, tuple[str, ...]]
    scores: dict[str, Sequence[float]]
    seconds: list[float]  # none for a run that was read from a file

    def add(self, query: str, ranking: _Ranking) -> None:
        pages, scores = zip(*ranking, strict=True) if ranking else ((), ())
        self.pages[query], self.scores[query] = tuple(map(sys.intern, pages)), array("d", scores)

    def run(self) -> Run:
        return {
            query: list(zip(pages, self.scores[query], strict=True)) for query, pages in self.pages.items()
        }


class Bench:
    """Its queries are those that have judgements. The indexes that it builds last as long as it does."""

    def __init__(self, collection: JudgedCollection, settings: Settings | None = None) -> None:
        self.name, self._collection = collection.name, collection
        self.index_path = collection.pages if isinstance(collection.pages, Path) else None
        self.settings = settings or (find_settings(self.index_path) if self.index_path else Settings())
        self.queries = {key: text for key, text in collection.queries.items() if key in collection.judgements}
        self.judgements = {key: collection.judgements[key] for key in self.queries}
        self._scratch = Path(tempfile.mkdtemp(prefix="minisearch-"))
        weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        self._last_index: tuple[object, Index] | None = None

    @functools.cached_property
    def reader(self) -> Reader:
        return self._collection.open(self._scratch)

    @property
    def has_links(self) -> bool:
        return self.reader.catalogue.link_count > 0

    @functools.cached_property
    def missing_pages(self) -> list[str]:
        """Those that are judged relevant, and that the index lacks."""
        relevant = (page for grades in self.judgements.values() for page in grades if grades[page] > 0)
        return [page for page in dict.fromkeys(relevant) if page not in self.reader.catalogue.numbers]

    @property
    def unjudged_queries(self) -> list[str]:
        return [query for query in self._collection.queries if query not in self.queries]

    @functools.cached_property
    def notes(self) -> list[str]:
        """All that is not as it should be, and what was done about it."""
        judged, numbers = self.judgements, self.reader.catalogue.numbers
        pages = dict.fromkeys(page for grades in judged.values() for page in grades)
        if not any(page in numbers for page in pages):
            raise UsageError(
                f"None of the pages that {self.name} judges, such as {next(iter(pages))!r}, is in the index, "
                f"whose ids are like {self.reader.catalogue.ids[0]!r}."
            )
        missing = set(self.missing_pages)
        faults = {
            "Relevant pages missing from the index, counted as not found": self.missing_pages,
            "Pages judged not relevant and missing from the index": [
                page for page in pages if page not in numbers and page not in missing
            ],
            "Queries without judgements, left out": self.unjudged_queries,
            "Judged queries without a text, left out": [
                query for query in self._collection.judgements if query not in judged
            ],
            "Queries with no relevant page, counted as zero": [
                query for query, grades in judged.items() if max(grades.values()) <= 0
            ],
            f"Queries cut to {MAX_QUERY_CHARACTERS:,} characters": [
                query for query, text in self.queries.items() if len(text) > MAX_QUERY_CHARACTERS
            ],
        }
        return [*self._collection.notes, *(note(fault, names) for fault, names in faults.items() if names)]

    def title(self, page: str) -> str:
        number = self.reader.catalogue.numbers.get(page)
        return "" if number is None else self.reader.catalogue.titles[number]

    def answers(self, system: System, depth: int) -> Answers:
        answers = Answers({}, {}, [])
        if system.run_file:
            run = self._read_run(system.run_file)
            for query in self.queries:
                answers.add(query, run.get(query, [])[:depth])
            return answers
        rank = self._ranker(system, depth)
        for query, text in self.queries.items():
            ranking, seconds = _timed(rank, text)
            answers.seconds.append(seconds)
            answers.add(query, ranking)
        # The first queries pay for loading kernels and dictionaries, which is not the system's latency.
        unusual = max(_UNUSUAL * statistics.median(answers.seconds), _LOADING_SECONDS)
        for place, text in enumerate(self.queries.values()):
            if answers.seconds[place] > unusual:
                answers.seconds[place] = _timed(rank, text)[1]
        return answers

    def judge(self, measure: str, depth: int) -> Callable[[System], Array]:
        """A quick way to one measure's value for each query, for trying many systems."""
        marker, depth = Marker(self.judgements, [measure]), min(depth, cutoff_of(measure) or depth)
        return lambda system: marker.marks(self.answers(system, depth).pages)[measure]

    def _read_run(self, path: Path) -> Run:
        run = read_run(path)
        if not run.keys() & self.queries.keys():
            raise UsageError(f"{path} answers none of the queries of {self.name}. Check the query ids.")
        if unknown := [query for query in run if query not in self._collection.queries]:
            self.notes.append(note(f"Unknown queries in {path}, left out", unknown))
        return run

    def _ranker(self, system: System, depth: int) -> Callable[[str], _Ranking]:
        link_weight, damping = system.number("link_weight"), system.number("damping")
        if system.base in WHOOSH_SCORERS:
            from minisearch.lab.textbook import WhooshSystem

            scorer = WHOOSH_SCORERS[system.base]
            whoosh = WhooshSystem(self.reader, self._scratch, scorer, DAMPING if damping is None else damping)
            return functools.partial(
                whoosh.rank, k=depth, link_weight=1 if link_weight is None else link_weight
            )
        return functools.partial(
            self._index(system.settings or self.settings, system.mends, damping).rank,
            k=depth,
            scorer=system.full_scorer(self.settings),
            link_weight=link_weight,
            correct=bool(system.parameters.get("correct", True)),
            syntax=False,
        )

    def _index(self, settings: Settings, mends: dict[str, bool], damping: float | None) -> Index:
        key = settings, mends, damping
        if self._last_index is None or self._last_index[0] != key:
            reader, ranks = self._collection.open(self._scratch, mends), None
            if damping is not None:
                links = reader.ranked_graph
                ranks = solve(
                    surfer_of(links.graph, damping, links.jumps, "redistribute", FULL_VOTE), _PATIENT
                )
            self._last_index = key, Index(reader, settings, ranks)
        return self._last_index[1]


def _timed(rank: Callable[[str], _Ranking], text: str) -> tuple[_Ranking, float]:
    start = time.perf_counter()
    return rank(text[:MAX_QUERY_CHARACTERS]), time.perf_counter() - start


def note(fault: str, names: Sequence[str]) -> str:
    examples = ", ".join([*names[:_EXAMPLES], *["…"] * (len(names) > _EXAMPLES)])
    return f"{fault}: {len(names):,} ({examples})."
