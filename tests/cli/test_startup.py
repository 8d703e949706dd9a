"""A command loads only what it needs."""

import subprocess
import sys

import pytest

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
