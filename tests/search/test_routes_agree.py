"""A short run of `fuzzing.py`, and what long runs of it have found."""

from dataclasses import replace
from random import Random

import pytest

import minisearch
from minisearch.page import FIELDS
from minisearch.ranking.scorers import SCORERS
from tests.search.fuzzing import check_damage, check_routes, random_index


@pytest.mark.parametrize(("size", "languages"), [(1, "en"), (64, "en fr zh"), (65, "en"), (4097, "en")])
def test_rank_search_and_batches_agree(tmp_path, size, languages):
    random = Random(size)
    index = random_index(tmp_path, random, size, languages.split())
    assert sum(check_routes(index, random, 8) for _ in range(4)) > 5


def test_an_index_with_any_damage_is_refused(tmp_path):
    random = Random(1)
    random_index(tmp_path, random, 65, ["en"])
    for _ in range(100):
        check_damage(tmp_path, random)
    assert len(minisearch.open_index(tmp_path)) == 65


@pytest.mark.parametrize("syntax", [True, False])
def test_a_line_break_in_a_query_is_a_space(little_web, syntax):
    broken, spaced = "free\nthrow", little_web.rank("free throw")
    assert little_web.rank(broken, syntax=syntax) == spaced
    assert little_web.rank_many([broken], syntax=syntax) == [spaced]


def test_a_word_that_counts_for_nothing_still_decides_what_matches(index_texts):
    index = index_texts({"both": "the otter", "minor": "the heron", "major": "an otter"})
    scorer = replace(SCORERS["bm25f"], function_word=0)
    assert {name for name, _ in index.rank("the otter", 9, scorer)} == {"both", "minor", "major"}
    assert [name for name, _ in index.rank("+the +otter", 9, scorer)] == ["both"]


def test_the_bounds_of_a_long_query_do_not_overflow(build):
    """Its titles count for little, but their sketches are those of a short query."""
    index = build([{"_id": name, "title": "otter", "text": name} for name in "abc"])
    scorer = replace(SCORERS["bm25f"], k1=1000, about=30, weights=dict.fromkeys(FIELDS, 1))
    for count in range(400, 800, 50):
        assert len(index.rank("otter " + "9 " * count, 9, scorer)) == 3


def test_a_wildcard_in_titles_matches_by_every_word_that_it_fits(build):
    records = [{"_id": str(at), "title": f"part{at}", "text": "spare"} for at in range(100)]
    index = build([*records, {"_id": "body", "title": "spare", "text": "part1 partner " * 50}])
    assert {name for name, _ in index.rank("title:part*", 200)} == {record["_id"] for record in records}
