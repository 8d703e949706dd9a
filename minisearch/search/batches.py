"""Answers many queries on several cores. Kernels release the GIL, so threads are enough."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from minisearch.errors import UsageError
from minisearch.workers import core_count

Answer = TypeVar("Answer")

_SHARE = 16  # queries that a thread takes at a time
_TRIAL_SHARES = 3
_WORTH_THREADS = 100e-6  # seconds for a query; quicker ones would only queue for the GIL


def map_on_threads(answer: Callable[[str], Answer], queries: Iterable[str], jobs: int | None) -> list[Answer]:
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs must be at least 1, not {jobs}.")
    queries = list(queries)
    shares = [queries[start : start + _SHARE] for start in range(0, len(queries), _SHARE)]
    answers: list[Answer] = []
    seconds = []
    for share in shares[:_TRIAL_SHARES]:
        started = time.perf_counter()
        answers += map(answer, share)
        seconds.append(time.perf_counter() - started)
    if len(answers) == len(queries) or min(seconds) < _SHARE * _WORTH_THREADS:
        return answers + list(map(answer, queries[len(answers) :]))
    with ThreadPoolExecutor(jobs or core_count()) as threads:
        for found in threads.map(lambda share: list(map(answer, share)), shares[_TRIAL_SHARES:]):
            answers += found
    return answers
