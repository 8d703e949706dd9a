"""Compiles the slowest of a search's kernels on a second core, while a first build compiles its own."""

import contextlib
import logging
from collections.abc import Iterator

import numpy as np

from minisearch.index.blocks import Postings
from minisearch.kernel import without_type_checks
from minisearch.search.cursors import RESULT, ScratchKeeper
from minisearch.search.impacts import Impacts
from minisearch.search.matching import mark_matches
from minisearch.search.plan import any_term
from minisearch.search.sketches import blank_sketches
from minisearch.search.top import find_top
from minisearch.workers import WorkerDiedError, core_count, local_workers


@contextlib.contextmanager
def compiling_meanwhile() -> Iterator[None]:
    """Another process leaves them in the kernel cache. If they are there already, it is soon done."""
    if core_count() == 1:
        yield
        return
    with contextlib.closing(local_workers(2, warm_up=lambda: None)) as workers:
        wait = workers.submit(_compile_quietly, None)
        yield
        with contextlib.suppress(WorkerDiedError):  # the first search will compile them instead
            wait()


def _compile_quietly(_: None) -> None:
    logging.getLogger("minisearch").disabled = True  # the build gives the notice
    compile_ranking()


def compile_ranking() -> None:
    """There is no index yet, so empty arrays of the same types stand in for one."""
    postings = Postings(*(np.frombuffer(b"", kind) for kind in (np.uint8, np.int64, np.int32, np.int32)))
    column, table, counts = np.zeros(1), np.empty((0, 0), np.float32), np.zeros(1, np.int32)
    impacts = Impacts(
        column, table, column, table, table, blank_sketches(counts, column), 0.0, 0.0, 0.0, True
    )
    query, scratch = any_term(counts, False), ScratchKeeper(0, counts).scratch
    without_type_checks(mark_matches, postings, query, scratch, np.empty(0, np.uint8))
    without_type_checks(find_top, postings, impacts, query, scratch, 0.0, np.empty(0, RESULT))
