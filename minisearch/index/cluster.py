"""Runs the batches of a build on a Dask cluster. Tasks carry their pages, so its workers need no files."""

import contextlib
import functools
import pickle
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from minisearch.errors import MinisearchError, UsageError
from minisearch.index.updates import recipe
from minisearch.workers import Result, Task, WorkerDiedError, Workers

try:
    import distributed
except ImportError:
    raise UsageError("A cluster needs Dask. In minisearch's clone, run: pip install '.[dask]'") from None

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 60  # with a cluster that has no workers: it may be starting some
_SECONDS_BETWEEN_COUNTS = 5
_INSTALL = "Install the same release on every worker."


class ClusterError(MinisearchError):
    """The cluster cannot be reached, or cannot run the build. The index is left as it was."""


class Cluster(Workers):
    is_remote = True

    def __init__(self, address: str) -> None:
        if not address.strip():  # Dask would start a cluster of its own
            raise UsageError("The cluster's address is empty. Give one like tcp://scheduler:8786.")
        self._address, self._threads = address, 0
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(f"Cannot reach a Dask scheduler at {address}: {error}") from error

    @property
    def count(self) -> int:
        return self._threads or self._count_threads()

    def submit(self, work: Callable[[Task], Result], task: Task) -> Callable[[], Result]:
        # As bytes, or Dask would search every page of a batch for tasks.
        parcel = pickle.dumps((work, task), pickle.HIGHEST_PROTOCOL)
        with self._explaining(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(_runner(), parcel, recipe(), key=f"{work.__name__}-{uuid.uuid4()}")
        return functools.partial(self._wait, future)

    def close(self) -> None:
        self._client.close()

    def _wait(self, future: distributed.Future[bytes | None]) -> Any:
        with self._explaining():
            while not future.done():
                try:
                    future.exception(_SECONDS_BETWEEN_COUNTS)
                except TimeoutError:
                    self._count_threads()
            outcome = future.result()
        if outcome is None:
            raise ClusterError(f"A worker at {self._address} has another minisearch, or none. {_INSTALL}")
        result, error = pickle.loads(outcome)
        if error:
            raise error
        return result

    def _count_threads(self) -> int:
        with self._explaining():
            try:
                self._client.wait_for_workers(1, _PATIENCE_SECONDS)
            except TimeoutError:
                raise ClusterError(f"The cluster at {self._address} has no workers.") from None
            self._threads = max(1, sum(self._client.nthreads().values()))
        return self._threads

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:  # Dask has already tried it on several
            raise WorkerDiedError from None
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            raise ClusterError(f"Lost the Dask scheduler at {self._address}.") from error


@functools.cache
def _runner() -> Callable[[bytes, str], bytes | None]:
    """An inner function travels as code, so a scheduler needs no minisearch, and a worker can say so."""

    def run(parcel: bytes, wanted: str) -> bytes | None:
        try:
            from minisearch.index.updates import recipe
            from minisearch.workers import outcome_of
        except ImportError:
            return None
        return pickle.dumps(outcome_of(*pickle.loads(parcel))) if recipe() == wanted else None

    return run
