"""Runs the batches of a build on all cores."""

import itertools
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def map_in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, warm_up: Callable[[], object]
) -> Iterator[Result]:
    """Yield `work(task)` for each task, holding only a few in memory at a time.

    `warm_up` runs once before workers are forked, so that they inherit its loaded kernels.
    """
    tasks = iter(tasks)
    opening = list(itertools.islice(tasks, 2))
    tasks = itertools.chain(opening, tasks)
    if jobs == 1 or len(opening) < 2:
        yield from map(work, tasks)
        return
    warm_up()
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, initializer=_leave_interrupts_to_parent)
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > 3 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
