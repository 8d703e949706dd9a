"""Runs the batches of a build on all cores, and outlives a process that dies."""

import contextlib
import functools
import multiprocessing
import os
import queue
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from minisearch.errors import MinisearchError

Task = TypeVar("Task")
Result = TypeVar("Result")


class WorkerDiedError(MinisearchError):
    """A process crashed, or was killed, in the middle of a task."""

    def __init__(self) -> None:
        super().__init__("A worker process keeps dying. It may be short of memory: try fewer --jobs.")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def ahead(results: Iterable[Result], count: Callable[[], int]) -> Iterator[Result]:
    """Draws on `results` this far ahead of its reader, so that futures have time to finish."""
    pending: deque[Result] = deque()
    for result in results:
        pending.append(result)
        if len(pending) > count():
            yield pending.popleft()
    while pending:
        yield pending.popleft()


class Workers:
    """Does the work in this process. Its subclasses do it elsewhere."""

    is_remote = False  # if so, a task has to carry whatever it would read from this machine's files

    @property
    def count(self) -> int:
        return 1

    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Iterable[Task],
        mend: Callable[[Task], Task] = lambda task: task,
    ) -> Iterator[Result]:
        """Yield `work(task)` for each task in turn, holding only a few in memory at a time.

        When a task's worker dies, what `mend` makes of the task is tried instead.
        """
        submitted = ((task, self.submit(work, task)) for task in tasks)
        for task, wait in ahead(submitted, lambda: 3 * self.count):
            try:
                result = wait()
            except WorkerDiedError:
                result = self.submit(work, mend(task))()
            yield result

    def submit(self, work: Callable[[Task], Result], task: Task) -> Callable[[], Result]:
        """Returns a function that waits for the result, or raises WorkerDiedError."""
        return functools.partial(work, task)

    def start(self) -> None:
        """Call this before taking much memory, of which a process forked later would keep a copy."""

    def close(self) -> None:
        """Stop at once, whatever is under way."""


def local_workers(jobs: int, warm_up: Callable[[], object]) -> Workers:
    """`warm_up` runs before the first process starts, so that they all find their kernels ready."""
    may_have_children = not multiprocessing.current_process().daemon
    return _Processes(jobs, warm_up) if jobs > 1 and may_have_children else Workers()


class _Processes(Workers):
    """Each process has a pipe of its own. The standard pool shares one, so there a death fails every task."""

    def __init__(self, jobs: int, warm_up: Callable[[], object]) -> None:
        self._jobs, self._warm_up = jobs, functools.cache(warm_up)
        self._processes: dict[Connection, BaseProcess] = {}
        self._idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._couriers = ThreadPoolExecutor(jobs)
        self._unfinished: set[Future[Any]] = set()
        self._lock, self._is_closed = threading.Lock(), False

    @property
    def count(self) -> int:
        return self._jobs

    def submit(self, work: Callable[[Task], Result], task: Task) -> Callable[[], Result]:
        self._unfinished = {future for future in self._unfinished if not future.done()}
        self._grow(min(len(self._unfinished) + 1, self._jobs))
        future = self._couriers.submit(self._deliver, work, task)
        self._unfinished.add(future)
        return future.result

    def start(self) -> None:
        self._grow(self._jobs)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._processes.values():
                process.kill()
        self._couriers.shutdown(cancel_futures=True)
        for pipe in list(self._processes):
            self._bury(pipe)

    def _deliver(self, work: Callable[[Task], Result], task: Task) -> Result:
        pipe = self._idle.get()
        try:
            pipe.send((work, task))
            result: Result
            result, error = pipe.recv()
        except (EOFError, OSError):
            pipe = self._replace(pipe)
            raise WorkerDiedError from None
        finally:
            self._idle.put(pipe)
        if error:
            raise error
        return result

    def _grow(self, count: int) -> None:
        self._warm_up()
        with self._lock:
            while len(self._processes) < count:
                self._idle.put(self._launch())

    def _replace(self, dead: Connection) -> Connection:
        with self._lock:
            if self._is_closed:
                return dead
            fresh = self._launch()
            self._bury(dead)
            return fresh

    def _launch(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            process.start()
        self._processes[ours] = process
        return ours

    def _bury(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers for all
    threading.Thread(target=_follow_parent, daemon=True).start()
    # glibc hands blocks back to the system, and has to fault them in again for the next page, unless it has
    # seen a larger one freed.
    bytes(30 << 20)
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.send(outcome_of(*pipe.recv()))


def _follow_parent() -> None:
    """A worker that outlived its parent would hold the index's lock until its task was done."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def outcome_of(work: Callable[[Task], Result], task: Task) -> tuple[Result | None, Exception | None]:
    try:
        return work(task), None
    except Exception as error:
        if not isinstance(error, MinisearchError):
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error
