"""Built sites and wget mirrors."""

import os

import pytest

import minisearch
from tests.sites import found, page, write_site


def otters(*names):
    return {name: page(f"Page{number}", "otter") for number, name in enumerate(names)}


def urls(index):
    return {hit.id: hit.url for hit in index.search("otter", k=100).hits}


def test_without_a_known_address_a_url_is_a_relative_path(index_site):
    index = index_site(otters("index.html", "a b/c#d.HTM"))
    assert urls(index) == {"index.html": "index.html", "a b/c#d.HTM": "a%20b/c%23d.HTM"}


@pytest.mark.parametrize(
    "base_url", ["https://a.example/docs", "https://a.example/docs/", "HTTPS://a.example/docs/index.html"]
)
def test_a_base_url_gives_addresses_and_resolves_absolute_links(index_site, base_url):
    pages = otters("a.html") | {"b.html": page("B", '<a href="https://a.example/docs/a.html">go</a>')}
    index = index_site(pages, base_url=base_url)
    assert (urls(index), index.report.links) == ({"a.html": "https://a.example/docs/a.html"}, 1)


@pytest.mark.parametrize("base_url", ["docs.example", "file:///srv/site", "https://"])
def test_a_base_url_must_be_a_web_address(index_site, base_url):
    with pytest.raises(minisearch.MinisearchError, match="base URL"):
        index_site(otters("a.html"), base_url=base_url)


def test_in_a_mirror_links_between_hosts_are_resolved(index_site):
    links = '<a href="http://b.example:8080/post?id=1">x</a> <a href="../b.example:8080/about">y</a>'
    pages = otters("b.example:8080/post?id=1", "b.example:8080/about")
    index = index_site(pages | {"a.example/index.html": page("A", links), "a.example/LICENSE": "otter"})
    assert set(urls(index).values()) == {"https://b.example:8080/post?id=1", "https://b.example:8080/about"}
    assert index.report.links == 2


def test_folders_with_dots_in_their_names_are_not_hosts(index_site):
    assert urls(index_site(otters("java.base/a.html"))) == {"java.base/a.html": "java.base/a.html"}
    assert urls(index_site(otters("wiki/a.html"), mirror=True)) == {"wiki/a.html": "https://wiki/a.html"}


def test_only_visible_html_files_are_pages(index_site):
    others = {"a.js": "otter", "data.jsonl": '{"_id": 1, "text": "otter"}'}
    assert found(index_site(otters("a.html", ".git/b.html", ".c.html") | others), "otter") == {"a.html"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclude": ("drafts",)}, "a.html docs/b.html"),
        ({"exclude": ("/drafts/",)}, "a.html docs/b.html docs/drafts/c.html"),
        ({"include": ("docs/*",), "exclude": ("c.*",)}, "docs/b.html"),
        ({"include": ("docs/**/*.html",)}, "docs/b.html docs/drafts/c.html"),
    ],
)
def test_globs_choose_pages_as_in_gitignore(index_site, options, expected):
    index = index_site(otters("a.html", "docs/b.html", "docs/drafts/c.html", "drafts/d.html"), **options)
    assert found(index, "otter") == set(expected.split())


def test_pages_that_cannot_be_read_are_reported_and_skipped(build, tmp_path):
    site = write_site(tmp_path / "site", otters("a.html") | {"image.html": b"GIF89a\0\0", "empty.html": ""})
    (site / "broken.html").symlink_to("nowhere.html")
    (site / "outside.html").symlink_to(write_site(tmp_path, otters("private.html")) / "private.html")
    (site / "loop").symlink_to(".")
    index = build(site)
    assert found(index, "otter") == {"a.html"}
    assert dict(index.report.skipped).keys() == {
        "image.html",
        "empty.html",
        "broken.html",
        "outside.html",
        "loop",
    }


def test_a_page_that_vanishes_during_the_build_is_skipped(build, tmp_path):
    site = write_site(tmp_path, otters("a.html", "b.html"))
    index = build(site, progress=lambda *_: (site / "b.html").unlink(missing_ok=True))
    assert index.report.skipped == [("b.html", "unreadable (No such file or directory)")]


def test_a_file_name_in_a_legacy_encoding_is_indexed(index_site):
    assert list(urls(index_site(otters(os.fsdecode(b"caf\xe9.html")))).values()) == ["caf%E9.html"]


def test_ids_that_two_sources_share_get_the_source_s_name(build, tmp_path):
    docs = write_site(tmp_path / "docs", {"index.html": page("Docs", "otter"), "a.html": page("A", "otter")})
    blog = write_site(tmp_path / "blog", {"index.html": page("Blog", "otter")})
    assert found(build([docs, blog]), "otter") == {"docs/index.html", "blog/index.html", "a.html"}
