import gc
import html
import re
import weakref

import pytest

import minisearch
from minisearch.keywords.extraction.methods import page_keywords
from minisearch.keywords.summaries.summary import page_summary
from minisearch.settings import Settings
from minisearch.web.digest import digest_of
from minisearch.web.labels import LABELS
from minisearch.web.links import Links
from minisearch.web.parameters import Search

PAGES = ["wiki.example/people/lebron-james.html", "tiyu.example/qiuyuan/lebulang.html"]


def found_in(response, id, pattern):
    part = re.search(f'id="{id}".*?</ul>', response.text, re.S)[0]
    return [html.unescape(found) for found in re.findall(pattern, part)]


@pytest.mark.parametrize("id", PAGES)
def test_the_api_gives_what_the_library_does(client, little_web, id):
    page = client.get("/api/page", query_string={"id": id}).json
    keywords = [(keyword["phrase"], keyword["score"]) for keyword in page["keywords"]]
    assert keywords == page_keywords(little_web, id, 8) != []
    assert page["summary"] == page_summary(little_web, id) != []
    assert (
        [other["id"] for other in page["similar"]] == [other.id for other in little_web.similar(id, 5)] != []
    )


@pytest.mark.parametrize("language", LABELS)
@pytest.mark.parametrize("id", PAGES)
def test_the_reader_shows_it_and_each_keyword_finds_the_page(client, id, language):
    page = client.get("/api/page", query_string={"id": id}).json
    response = client.get("/page", query_string={"id": id, "hl": language, "k": 100})
    assert all(LABELS[language][name] in response.text for name in ("summary", "keywords", "similar"))
    assert found_in(response, "summary", "<li[^>]*>(.*)</li>") == page["summary"]
    assert found_in(response, "similar", r'\?id=([^&"]*)') == [other["id"] for other in page["similar"]]
    searches = found_in(response, "keywords", 'href="([^"]*)"')
    assert len(searches) == len(page["keywords"])
    assert f'data-hit="{id}"' in client.get(searches[0]).text


def test_a_keyword_is_never_read_as_syntax():
    links = Links("", Search("old"), Settings(), "")
    assert links.keyword("sea otter") == "/search?q=sea+otter"
    assert links.keyword("NOT NULL") == "/search?q=%22NOT+NULL%22"


def test_a_summary_stays_text_and_a_very_short_page_has_none(publish):
    long = " ".join(f"The <img src=x> of otter {number} is shown here." for number in range(20))
    client = minisearch.create_app(publish(long, "An otter swims in the river all day.", "...")).test_client()
    assert "<img src=x>" in found_in(client.get("/page?id=0"), "summary", "<li[^>]*>(.*)</li>")[0]
    assert "<img src=x>" not in client.get("/page?id=0").text
    assert 'id="summary"' not in client.get("/page?id=1").text
    assert client.get("/page?id=2").status_code == 200


def test_kept_digests_do_not_keep_a_replaced_index_open(web_index):
    index = minisearch.open_index(web_index)
    assert digest_of(index, index.page(PAGES[0])) is digest_of(index, index.page(PAGES[0]))
    reference = weakref.ref(index)
    del index
    gc.collect()
    assert reference() is None
