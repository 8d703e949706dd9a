"""Faults that other engines have had, each as a tiny site with a model-labelled answer."""

import json
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("search-cases.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_fault_is_absent(index_site, case):
    index = index_site({name: html.encode(case["encoding"]) for name, html in case["pages"].items()})
    hits, expected = [hit.id for hit in index.search(case["query"]).hits], case["expect"]
    if "first" in expected:
        assert hits[:1] == [expected["first"]], case["fault"]
    assert set(expected.get("hits", ())) <= set(hits), case["fault"]
    assert not set(expected.get("not", ())) & set(hits), case["fault"]
