"""Which of a folder's documents are listed, and the stamps by which an update tells what changed."""

import os

import pytest

from minisearch import Source
from minisearch.extract.addresses import page_key
from minisearch.sources.listing import as_sources, list_sources
from tests.sites import found, page, write_records, write_site

DOCUMENTS = dict.fromkeys(["a.pdf", "guide/b.pdf", "guide/c.md", "d.txt", "robots.txt", ".e.md"], "otter")
PAGES = dict.fromkeys(["index.html", "guide/f.html"], page("Otter"))


def listing(*sources):
    return list_sources(as_sources(sources))


def names(items):
    return " ".join(sorted(item.name for item in items))


@pytest.mark.parametrize(
    ("pages", "options", "always", "if_linked"),
    [
        (PAGES, {}, "guide/f.html index.html", "a.pdf d.txt guide/b.pdf guide/c.md"),
        (PAGES, {"include": ("*.pdf",)}, "a.pdf guide/b.pdf guide/f.html index.html", "d.txt guide/c.md"),
        (PAGES, {"include": ("guide",)}, "guide/f.html", "guide/b.pdf guide/c.md"),
        (PAGES, {"include": ("*.pdf",), "exclude": ("guide",)}, "a.pdf index.html", "d.txt"),
        (PAGES, {"include": ("*.pdf",), "exclude": ("*.html",)}, "a.pdf guide/b.pdf", ""),
        ({}, {}, "a.pdf d.txt guide/b.pdf guide/c.md", ""),
        ({}, {"include": ("*.md",)}, "guide/c.md", ""),
        ({}, {"include": ("guide",)}, "guide/b.pdf guide/c.md", ""),
    ],
)
def test_among_html_pages_documents_wait_to_be_asked_for(tmp_path, pages, options, always, if_linked):
    listed = listing(Source(str(write_site(tmp_path, pages | DOCUMENTS)), **options))
    assert (names(listed.items), names(listed.on_demand.values())) == (always, if_linked)


def test_a_document_is_found_by_the_key_of_a_link_to_it(tmp_path):
    site = write_site(tmp_path, PAGES | {"my notes.txt": "Otters"})
    on_demand = listing(Source(str(site), "https://a.example/docs")).on_demand
    assert on_demand[page_key("http://a.example/docs/my%20notes.txt")].read().title == "Otters"


@pytest.mark.parametrize("include", [(), ("*.md", "*.txt")])
def test_source_copies_do_not_double_pages(tmp_path, include):
    copies = ["_sources/index.rst.txt", "index.md", "guide/f.html.md", "guide/f.txt", "post.md"]
    site = write_site(tmp_path, PAGES | dict.fromkeys([*copies, "post/index.html", "own.md"], "otter"))
    listed = listing(Source(str(site), include=include))
    everything = [*listed.items, *listed.on_demand.values()]
    assert names(everything) == "guide/f.html index.html own.md post/index.html"


def test_a_symlink_to_a_document_outside_the_folder_is_not_listed(tmp_path):
    write_site(tmp_path, {"private.txt": "otter", "site/a.txt": "otter", "site/.b.txt": "otter"})
    (tmp_path / "site/outside.txt").symlink_to("../private.txt")
    (tmp_path / "site/hidden.txt").symlink_to(".b.txt")
    assert names(listing(tmp_path / "site").items) == "a.txt"


def test_an_item_s_stamp_follows_its_file_and_its_address(tmp_path):
    site = write_site(tmp_path, PAGES)

    def stamps(**options):
        return {item.stamp for item in listing(Source(str(site), **options)).items}

    before = stamps()
    assert stamps() == before
    assert stamps(base_url="https://a.example/").isdisjoint(before)
    os.utime(site / "index.html", (1, 1))
    assert len(stamps() & before) == 1


def test_a_listing_s_stamp_follows_every_source(tmp_path):
    site = write_site(tmp_path / "site", PAGES | DOCUMENTS)
    records = write_records(tmp_path / "a.jsonl", [{"_id": 1, "text": "otter"}])
    changes = [
        lambda: (site / "d.txt").write_text("longer than it was"),
        lambda: (site / "index.html").rename(site / "home.html"),
        lambda: (site / "broken.html").symlink_to("nowhere"),
        lambda: records.write_text("not read while listing"),
    ]
    seen = {listing(site, records).stamp}
    assert listing(site, records).stamp in seen
    for change in changes:
        change()
        seen.add(listing(site, records).stamp)
    assert len(seen) == len(changes) + 1
    assert listing(site, [{"_id": 1, "text": "otter"}]).stamp == ""


def test_linked_documents_are_searchable_and_the_rest_are_not(index_site):
    linked = {"index.html": page("Home", '<a href="a.md">notes</a>'), "a.md": "otter [more](b.txt)"}
    index = index_site(linked | {"b.txt": "otter dens", "c.txt": "otter secrets"})
    assert found(index, "otter") == {"a.md", "b.txt"}
