"""Relevance feedback and smoothing reorder a query's matches, and change nothing else."""

from random import Random

import pytest

from minisearch.errors import UsageError
from minisearch.settings import Settings
from tests.sites import ranked

STAGED = ["bm25+feedback", "bm25+smoothing", "thorough", "lnc.ltc+feedback+smoothing"]


@pytest.fixture(scope="module")
def many(index_texts):
    random, words = Random(3), [f"w{number}" for number in range(60)]
    return index_texts(
        {str(at): " ".join(random.choices(words, k=random.randint(3, 30))) for at in range(500)}
    )


@pytest.mark.parametrize("scorer", STAGED)
def test_a_page_like_the_best_results_overtakes_one_unlike_them(index_texts, scorer):
    cats = {f"cat{number}": "jaguar jaguar jungle prey spots" for number in range(4)}
    others = {f"other{number}": f"tax{number} form" for number in range(9)}
    index = index_texts({"car": "jaguar engine wheel", "cub": "jaguar jungle prey"} | cats | others)
    assert ranked(index, "jaguar", scorer="bm25")[-2:] == ["car", "cub"]
    assert ranked(index, "jaguar", scorer=scorer)[-2:] == ["cub", "car"]


@pytest.mark.parametrize("scorer", STAGED)
@pytest.mark.parametrize("query", ["w1 w2 w3", "+w1 w2 -w3", '"w4 w5" OR w6', "NOT w1", "absent"])
def test_the_same_pages_match_in_one_order_whatever_is_asked_for(many, scorer, query):
    everything = many.rank(query, 500, scorer)
    assert dict(everything).keys() == dict(many.rank(query, 500)).keys()
    assert everything == sorted(everything, key=lambda hit: (-hit[1], int(hit[0])))
    for k, offset in ((1, 0), (10, 5), (10, 95), (7, 140)):
        hits = many.search(query, k, offset, scorer, explain=True).hits
        assert [(hit.id, hit.score) for hit in hits] == everything[offset : offset + k]
        assert [hit.explanation.value for hit in hits] == pytest.approx([hit.score for hit in hits])


def test_an_unknown_stage_lists_the_valid_ones(many):
    with pytest.raises(UsageError, match=r"\+feedback or \+smoothing"):
        many.rank("w1", scorer="bm25+magic")


def test_k1_and_b_are_settings_of_the_default_scorer_alone(index_texts):
    texts = {"long": "otter otter " + "and more " * 30, "short": "otter pup"}
    usual, by_count = index_texts(texts), index_texts(texts, Settings(k1=3, b=0))
    assert (ranked(usual, "otter"), ranked(by_count, "otter")) == (["short", "long"], ["long", "short"])
    assert by_count.rank("otter", scorer="bm25") == usual.rank("otter", scorer="bm25")
