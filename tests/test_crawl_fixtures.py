"""The bundled little web behaves as its README says."""

import csv
import json

import pytest

from minisearch.bundled import FIXTURES
from tests.sites import found, ranked

PROFILE = "wiki.example/people/lebron-james.html"
CHINESE_PROFILE = "tiyu.example/qiuyuan/lebulang.html"
STUFFED = "best-hoops.example/lebron.html"


@pytest.mark.parametrize("scorer", ["tfidf", None])
@pytest.mark.parametrize(("query", "profile"), [("LeBron", PROFILE), ("勒布朗", CHINESE_PROFILE)])
def test_the_profile_comes_first(little_web, query, profile, scorer):
    assert ranked(little_web, query, scorer=scorer)[0] == profile


@pytest.mark.parametrize("scorer", ["tfidf", None])
def test_turning_pagerank_off_changes_the_first_page_of_results(little_web, scorer):
    by_text = ranked(little_web, "LeBron", scorer=scorer, link_weight=0)
    assert by_text[:10] != ranked(little_web, "LeBron", scorer=scorer)[:10]


def test_without_pagerank_the_stuffed_page_beats_the_profile(little_web):
    by_text = ranked(little_web, "LeBron", scorer="tfidf", link_weight=0)
    assert by_text.index(STUFFED) < by_text.index(PROFILE)


def test_the_report_names_dangling_pages_and_traps(little_web):
    report = little_web.report
    assert "shop.example/size-chart.html" in report.dangling
    assert ["scores.example/index.html"] in report.traps
    assert any(STUFFED in trap and len(trap) == 7 for trap in report.traps)


def test_copies_stubs_and_private_pages_are_skipped_with_a_reason(little_web):
    assert dict(little_web.report.skipped) == {
        "shop.example/sale/outdoor-ball.html": "duplicate of another page",
        "news.example/print/scoring-record.html": "names another page as canonical",
        "wiki.example/people/king-james.html": "redirects to another page",
        "news.example/login.html": "marked noindex",
    }


def test_a_page_that_nothing_links_to_yet_is_found(little_web):
    newest = "news.example/features/thunder-first-title.html"
    assert little_web.page(newest).links_in_total == 0
    assert ranked(little_web, "Thunder first title")[0] == newest


def test_the_gbk_page_is_readable(little_web):
    assert "tiyu.example/ziliao/guize.html" in found(little_web, "title:规则")


def test_each_judged_query_has_its_wanted_page_in_the_top_three(little_web):
    with (FIXTURES / "qrels.tsv").open(encoding="utf-8") as file:
        wanted = {(row[0], row[1]) for row in csv.reader(file, delimiter="\t") if row[2] == "2"}
    queries = [json.loads(line) for line in (FIXTURES / "queries.jsonl").read_bytes().splitlines()]
    missed = [
        query["text"]
        for query in queries
        if not any((query["_id"], name) in wanted for name in ranked(little_web, query["text"])[:3])
    ]
    assert len(queries) >= 25
    assert missed == []
