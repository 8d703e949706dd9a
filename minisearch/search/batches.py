"""Ranks many simple queries to a kernel call. Kernels release the GIL, so threads use all cores."""

import functools
import itertools
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from minisearch.errors import UsageError
from minisearch.graph.links import starts_of
from minisearch.index.lexicon import stem_lines
from minisearch.kernel import Array, kernel
from minisearch.pinning import Pinned, unpin
from minisearch.search.express import (
    MOST_BYTES,
    MOST_RESULTS,
    NEEDS_PLANNER,
    NEEDS_STEMS,
    Express,
    Space,
    answer_query,
    copy_results,
)
from minisearch.search.plan import NO_STEMS
from minisearch.search.syntax import ANY_WORD, is_bare, simple_shape
from minisearch.search.weighing import question_space
from minisearch.text.analyser import as_array
from minisearch.text.tokens import NEWLINE
from minisearch.workers import core_count

Hits = list[tuple[str, float]]

_SHARE = 256  # queries that a thread takes at a time
_ID_BYTES = 512  # of room for each hit, on average
_ROW = np.dtype([(name, "i8") for name in ("shape", "start", "end", "count", "first_hit", "questions")])


class Request(NamedTuple):
    k: int
    link_weight: float
    correct: bool
    syntax: bool


class _Share(NamedTuple):
    text: Array
    rows: Array  # one for each query
    questions: Array
    ids: Array
    scores: Array
    totals: Array  # how much of those three is filled


def rank_batch(
    express: Express | None, queries: list[str], request: Request, jobs: int | None
) -> list[Hits | None]:
    """None for each query that needs the planner."""
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs must be at least 1, not {jobs}.")
    if not express or not 0 < request.k <= MOST_RESULTS:
        return [None] * len(queries)
    shares = [queries[start : start + _SHARE] for start in range(0, len(queries), _SHARE)]
    rank = functools.partial(_rank_share, express, request)
    ranked = _threads(jobs or core_count()).map(rank, shares) if len(shares) > 1 else map(rank, shares)
    return list(itertools.chain.from_iterable(ranked))


@functools.lru_cache(1)
def _threads(count: int) -> ThreadPoolExecutor:
    """Kept, because each thread's working memory takes longer to set up than a small batch to rank."""
    return ThreadPoolExecutor(count)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_threads.cache_clear)  # a child has none of these threads


def _rank_share(express: Express, request: Request, queries: list[str]) -> list[Hits | None]:
    shapes, text, lengths = _spell_all(express, queries, request.syntax)
    rows, starts = np.zeros(len(queries), _ROW), starts_of(lengths)
    rows["shape"], rows["start"], rows["end"] = shapes, starts[:-1], starts[1:]
    rows["count"] = np.where(rows["shape"] == NEEDS_PLANNER, NEEDS_PLANNER, NEEDS_STEMS)
    share = _Share(
        as_array(text),
        rows,
        question_space(int(starts[-1]), len(express.space.content.vocabulary.stemmers)),
        np.empty(len(rows) * request.k * _ID_BYTES, np.uint8),
        np.empty(len(rows) * request.k),
        np.zeros(3, np.int64),
    )
    _answer_share(express.space, share, NO_STEMS, request)
    if share.totals[0]:
        stems = np.frombuffer(stem_lines(share.questions[: share.totals[0]].data), np.int32)
        _answer_share(express.space, share, stems, request)
    _, id_bytes, found = share.totals.tolist()
    hits = list(
        zip(str(share.ids[:id_bytes].data, "utf-8").split("\0"), share.scores[:found].tolist(), strict=False)
    )
    spans = zip(rows["first_hit"].tolist(), rows["count"].tolist(), strict=True)
    return [hits[first : first + count] if count >= 0 else None for first, count in spans]


def _spell_all(express: Express, queries: list[str], syntax: bool) -> tuple[Sequence[int], bytes, list[int]]:
    """Each query's shape, all of their bytes, and how many are each one's."""
    joined, lengths = "".join(queries), list(map(len, queries))
    if joined.isascii() and is_bare(joined) and max(lengths) <= MOST_BYTES:
        return [ANY_WORD] * len(queries), joined.encode(), lengths
    shapes, texts = zip(*(_spelt(express, query, syntax) for query in queries), strict=True)
    return shapes, b"".join(texts), list(map(len, texts))


def _spelt(express: Express, query: str, syntax: bool) -> tuple[int, bytes]:
    simple = simple_shape(query, syntax) if len(query) <= MOST_BYTES else None
    if simple and (text := express.spell(simple[1])) is not None:
        return simple[0], text
    return NEEDS_PLANNER, b""


@kernel
def _answer_share(pinned: Pinned[Space], share: _Share, stems: Array, request: Request) -> None:
    """Answer the queries that are marked as needing stems. `stems` has a line for each earlier question."""
    space: Space = unpin(pinned)
    totals, end = share.totals, 0
    for row in share.rows:
        if row.count != NEEDS_STEMS:
            continue
        start = end
        while row.questions:
            row.questions -= stems[end] == NEWLINE
            end += 1
        text = share.text[row.start : row.end]
        row.count, asked = answer_query(
            space, row.shape, text, stems[start:end], request.k, request.link_weight, request.correct
        )
        for code in space.questions[:asked]:
            share.questions[totals[0]] = code
            totals[0] += 1
            row.questions += code == NEWLINE
        row.first_hit = totals[2]
        if row.count > 0:
            size = copy_results(space, row.count, share.ids[totals[1] :], share.scores[totals[2] :])
            totals[1] += size
            totals[2] += row.count if size else 0
            row.count = row.count if size else NEEDS_PLANNER
