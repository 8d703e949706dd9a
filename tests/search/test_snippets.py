"""A hit leads to the part of the page that answers the query, and shows why it matched."""

import re
from random import Random

import pytest

from tests.sites import marked, page

PADDING = "<p>" + "Plenty of other words fill this paragraph. " * 40 + "</p>"


@pytest.fixture(scope="module")
def manual(index_site):
    body = f"""<nav>Menu: proxy, timeout</nav><h1 id="top">Client manual</h1><p>An overview.</p>{PADDING}
        <section id="proxies"><h2>Using a proxy</h2><p>Set the tunnel address first.</p>
        {PADDING}</section>
        <h2 id="重试 策略">Retries</h2>{PADDING}<p>Each retry doubles the backoff, even through a proxy.</p>
        <h2><a name="old"></a>Legacy</h2><p>Write &lt;b&gt;gopher&lt;/b&gt; by hand.</p>
        <dl><dt id="client.timeout">timeout</dt><dd>Seconds to wait.</dd></dl>"""
    return index_site({"client.html": page("Client manual", body)}, base_url="https://docs.example/v1")


@pytest.mark.parametrize(
    ("query", "fragment", "section", "shown"),
    [
        ("proxy", "#proxies", "Using a proxy", "Using a proxy"),
        ("tunnel", "#proxies", "Using a proxy", "Set the tunnel address"),
        ("retry backoff", "#重试%20策略", "Retries", "doubles the backoff"),
        ("gopher", "#old", "Legacy", "Write <b>gopher</b> by hand."),
        ("client.timeout", "#client.timeout", "timeout", "Seconds to wait."),
        ("client manual", "", "", "An overview."),
    ],
)
def test_a_hit_links_to_its_best_section_and_quotes_it(manual, query, fragment, section, shown):
    (hit,) = manual.search(query).hits
    assert (hit.url, hit.section) == (f"https://docs.example/v1/client.html{fragment}", section)
    assert shown in hit.snippet
    assert "Menu" not in hit.snippet


def test_an_excluded_word_is_not_highlighted(index_texts):
    (hit,) = index_texts({"a": "red fox and hen"}).search('fox -"red hen"').hits
    assert marked(hit.snippet, hit.highlights) == ["fox"]


def test_a_page_with_only_a_title_is_a_hit_with_no_snippet(index_site):
    (hit,) = index_site({"a.html": page("Otter")}).search("otter").hits
    assert (hit.title_highlights, hit.snippet, hit.url) == ([(0, 5)], "", "a.html")


@pytest.mark.parametrize(
    ("query", "spellings"),
    [("office", ["oﬃce", "OFFICES", "ｏｆｆｉｃｅ", "of\u00adfice"]), ("图书", ["圖書", "图书"])],
)
def test_anywhere_in_a_long_page_the_highlights_are_exactly_the_matches(index_site, query, spellings):
    random, pages = Random(10), {}
    others = ["word ", "Straße ", "a.b_c ", "天气", "很好。", "😀", "½ ", "<br>", "<b>x</b> ", "㍿"]
    breaks = ["<p>", "<h2 id=s>Part</h2>", "<nav>office 图书</nav>", "<pre> a\n\tb </pre>", "<dt>term</dt>"]
    for number in range(150):
        pieces = random.choices(others * random.choice((1, 200)) + breaks, k=random.choice((5, 300, 3000)))
        for _ in range(random.randint(1, 6)):
            pieces.insert(random.randint(0, len(pieces)), f" {random.choice(spellings)} ")
        pages[f"{number}.html"] = page(f"Page{number}", "".join(pieces))
    hits = index_site(pages).search(query, k=len(pages)).hits
    assert len(hits) == len(pages)
    for hit in hits:
        expected = [match.span() for match in re.finditer("|".join(spellings), hit.snippet)]
        assert hit.highlights == expected != [], hit.id
        assert len(hit.snippet) < 300


def test_a_matching_blob_does_not_make_a_huge_snippet(index_texts):
    (hit,) = index_texts({"blob": "key" + "я" * 5000}).search("key*").hits
    assert len(hit.snippet) < 500
    assert marked(hit.snippet, hit.highlights) == [hit.snippet.removesuffix("…")]
