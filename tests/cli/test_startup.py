"""A command loads only what it needs."""

import subprocess
import sys

import pytest

from minisearch.search.matching import mark_matches
from minisearch.search.precompiling import compile_ranking
from minisearch.search.top import find_top

BUILDING = {"minisearch.index.build", "minisearch.index.site", "minisearch.index.merge", "turbohtml"}
OTHER_JOBS = {"scipy.sparse", "aiohttp", "flask", "networkx", "jieba", "rich"}


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("minisearch.cli", {"numpy", "numba", *BUILDING, *OTHER_JOBS}),
        ("minisearch.search.searcher", BUILDING | OTHER_JOBS),
    ],
)
def test_heavy_modules_are_left_unloaded(module, unwanted):
    program = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True)
    assert unwanted & set(loaded.stdout.split()) == set()


def test_what_is_compiled_ahead_is_what_a_search_runs(little_web):
    little_web.warm()
    used = [list(kernel.signatures) for kernel in (find_top, mark_matches)]
    compile_ranking()
    assert [kernel.signatures for kernel in (find_top, mark_matches)] == used
