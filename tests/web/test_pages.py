import html
import re

import pytest

import minisearch
from minisearch.web.labels import LABELS
from minisearch.web.presentation import breadcrumb, marked, page_numbers


def hit_ids(response):
    return [html.unescape(found) for found in re.findall(r'data-hit="([^"]*)"', response.text)]


def link(response, pattern):
    found = re.search(pattern, response.text)
    return found and html.unescape(found[1])


def test_paging_through_ties_has_no_repeats_or_gaps(publish):
    client = minisearch.create_app(publish(*["otter"] * 25)).test_client()
    seen, address = [], "/search?q=otter"
    while address:
        response = client.get(address)
        seen += hit_ids(response)
        address = link(response, r'rel="next" href="([^"]*)"')
    assert sorted(map(int, seen)) == list(range(25))
    assert "no more results" in client.get("/search?q=otter&offset=30").text


def test_links_keep_the_state_and_leave_out_defaults(client):
    response = client.get("/search?q=LeBron&scorer=bm25f&link_weight=0&site=wiki.example&hl=zh&k=10")
    following = link(response, r'rel="next" href="([^"]*)"')
    assert following == "/search?q=LeBron&offset=10&link_weight=0&site=wiki.example&hl=zh"


@pytest.mark.parametrize(("typed", "run"), [("lebrom", "lebron"), ("cava", "cavaliers")])
def test_a_misspelt_or_unfinished_word_is_replaced_openly(client, typed, run):
    response = client.get(f"/search?q={typed}")
    assert f"<strong>{run}</strong>" in response.text
    assert hit_ids(response) == hit_ids(client.get(f"/search?q={run}")) != []
    assert not hit_ids(client.get(link(response, r'class="as-typed" href="([^"]*)"')))


def test_the_empty_state_offers_a_way_out(client):
    assert "Did you mean" in client.get("/search?q=lebrom&correct=false").text
    assert "without the filters" in client.get("/search?q=LeBron&site=nowhere.example").text
    assert "without the filters" not in client.get("/search?q=zzzqqq&site=wiki.example").text


def test_labels_follow_the_address_then_the_browser(client):
    chinese = {"Accept-Language": "fr,zh-TW;q=0.9,en;q=0.8"}
    assert "链接权重" in client.get("/", headers=chinese).text
    assert "Link weight" in client.get("/?hl=en", headers=chinese).text
    assert client.get("/?hl=xx").status_code == 400


def test_every_language_has_every_label():
    assert all(labels.keys() == LABELS["en"].keys() for labels in LABELS.values())


def test_every_hit_opens_a_web_address_or_the_reader(awkward_index):
    client = minisearch.create_app(awkward_index).test_client()
    response = client.get("/search?q=otter")
    targets = [html.unescape(found) for found in re.findall(r'<h2>\s*<a href="([^"]*)"', response.text)]
    readers = [target for target in targets if not target.startswith("https://zoo.example/")]
    assert (len(targets), len(readers)) == (5, 4)
    for target in readers:
        assert target.startswith("/page?id=")
        page = client.get(target).text
        assert "<mark>otter</mark>" in page
        assert "<img src=x" not in page and "Open the live page" not in page


def test_a_sections_link_lands_on_it_in_the_reader(tmp_path):
    (tmp_path / "site").mkdir()
    page = '<title>Zoo</title><h1>Zoo</h1><p>Welcome.</p><h2 id="search">Otters</h2><p>Otters swim.</p>'
    (tmp_path / "site/zoo.html").write_text(page)
    minisearch.build_index([tmp_path / "site"], tmp_path / "index")
    client = minisearch.create_app(tmp_path / "index").test_client()
    address, fragment = link(client.get("/search?q=otters"), r'<h2>\s*<a href="([^"]*)"').split("#")
    assert re.findall(f'id="{fragment}"[^>]*>(.*)</', client.get(address).text) == ["<mark>Otters</mark>"]


def test_marks_count_characters_and_escape_the_rest():
    assert marked("🦦<a&b>c", [(2, 5), (4, 6)]) == "🦦&lt;<mark>a&amp;b</mark><mark>&gt;</mark>c"


@pytest.mark.parametrize(
    ("url", "crumbs"),
    [
        ("https://name:secret@a.example/%E7%90%83/index.html#top", ["a.example", "球"]),
        ("a/b/c/d/e/f.html#top", ["a", "…", "d", "e", "f.html"]),
        ("index.html", ["index.html"]),
    ],
)
def test_breadcrumbs(url, crumbs):
    assert breadcrumb(url) == crumbs


def test_page_numbers_mark_their_gaps():
    assert page_numbers(1, 2) == [1, 2]
    assert page_numbers(10, 20) == [1, None, 9, 10, 11, None, 20]


def test_paging_links_stop_at_the_largest_offset(client, monkeypatch):
    monkeypatch.setattr("minisearch.web.pages.MAX_OFFSET", 4)
    offsets = re.findall(r"offset=(\d+)", client.get("/search?q=the&k=2&offset=4").text)
    assert max(map(int, offsets)) == 4
