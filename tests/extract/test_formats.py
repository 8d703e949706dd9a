"""PDF, Markdown and plain text, and what HTTP headers say of a document."""

import subprocess
import sys

import pytest

from minisearch.errors import PageError
from minisearch.extract.formats import is_readable, read_document
from minisearch.extract.robots_header import robots_directives
from minisearch.page import Page
from tests.extract.pdfs import pdf

CHINESE = "水獭是一种生活在河流里的动物，它们喜欢吃鱼。"


def read(name, data, content_type=""):
    data = data if isinstance(data, bytes) else data.encode()
    return read_document(Page(name, address=f"https://a.example/{name}"), data, content_type)


def blocks(page):
    return page.text.decode().splitlines()


@pytest.mark.parametrize(
    ("content_type", "name", "expected"),
    [
        ("TEXT/HTML; charset=utf-8", "a.png", True),
        ("application/octet-stream", "https://a.example/a.PDF?download=1", True),
        ("application/octet-stream", "https://a.example/download", False),
        ("", "https://a.example/", True),
        ("", "a.zip", False),
        ("image/png", "a.html", False),
    ],
)
def test_the_type_decides_and_the_name_helps_when_it_is_vague(content_type, name, expected):
    assert is_readable(content_type, name) is expected


@pytest.mark.parametrize("media_type", ["text/html", "text/plain", "text/markdown"])
def test_the_header_s_charset_outranks_a_guess_unless_it_is_unknown(media_type):
    assert blocks(read("a", b"\xa4 5", f'{media_type}; Charset="iso-8859-15"')) == ["p€ 5"]
    assert blocks(read("a", "café", f"{media_type}; charset=none")) == ["pcafé"]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(name, encoding, line_end):
    text = f"{CHINESE[:6]} \n{CHINESE[6:]}\n\none\ntwo\n".replace("\n", line_end)
    assert blocks(read(name, text.encode(encoding))) == [f"p{CHINESE}", "pone two"]


def test_text_that_quotes_a_meta_tag_is_not_decoded_by_it():
    assert blocks(read("a.txt", f'<meta charset="gbk"> {CHINESE}')) == [f'p<meta charset="gbk"> {CHINESE}']


def test_colour_codes_and_a_stray_nul_do_not_spoil_words():
    assert blocks(read("a.txt", "\x1b[1;32mOtters\x1b[0m swim\0")) == ["pOtters swim"]


def test_a_title_is_a_short_first_line_or_else_the_file_s_name():
    assert read("a.txt", "\n=====\nRelease notes\n=====\n\nText").title == "Release notes"
    assert read("my%20notes.txt", "word " * 50).title == "my notes.txt"


def test_markdown_has_sections_and_links_even_when_served_as_plain_text():
    text = "# The `otter`\n\n[Diet](diet.md)\n\n## What's new?\n\n## What's new?\n\n## Dens {#holts}\n"
    page = read("a.md", text, "text/plain")
    assert (page.title, page.links) == ("The otter", b"diet.md\tDiet\n")
    assert blocks(page)[2:] == ["hWhat's new?\twhats-new", "hWhat's new?\twhats-new-1", "hDens\tholts"]


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: 'Otters: a life'\ndate: 2024-05-01 # first out\nlang: en_GB\nseo:\n  title: No\n---",
        "---\n# note\ntitle: >-\n  Otters:\n  a life\ndate: 2024-05-01\nlang: en-GB\n...",
        '+++\ntitle = "Otters: a life"\ndate = 2024-05-01\nlang = "en-GB"\n[image]\ntitle = "No"\n+++',
    ],
)
def test_front_matter_describes_a_page_and_is_not_its_text(front_matter):
    page = read("a.md", f"{front_matter}\nFish")
    assert (page.title, page.date, page.language) == ("Otters: a life", "2024-05-01", "en-gb")
    assert blocks(page) == ["pFish"]


def test_a_draft_is_noindex_and_a_rule_is_not_front_matter():
    assert read("a.md", "---\ndraft: true\n---\nFish").noindex
    assert blocks(read("a.md", "---\nFish swim\n\n---\nEels")) == ["pFish swim", "pEels"]


def test_a_pdf_hit_points_at_its_page(index_site):
    manual = pdf("River manual", "", "Otters eat fresh-\nwater fish", title="Microsoft Word - x.doc")
    index = index_site({"manual.pdf": manual, "other.pdf": pdf("Beavers", title="Dams")})
    (hit,) = index.search('"freshwater fish"').hits
    assert (hit.title, hit.url) == ("River manual", "manual.pdf#page=3")
    assert index.search("beavers").hits[0].title == "Dams"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", b"<html>Not found", "damaged PDF"),
        ("a.pdf", b"", "damaged PDF"),
        ("a.pdf", pdf(""), "no text layer"),
        ("a.txt", b"PK\3\4\0\0", "binary data"),
        ("a.zip", b"PK", "not HTML"),
    ],
)
def test_an_unreadable_document_says_why(name, data, reason):
    with pytest.raises(PageError, match=reason):
        read(name, data)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["NoIndex, nofollow"], {"noindex", "nofollow"}),
        (["otherbot: noindex, nofollow", "noarchive"], {"noarchive"}),
        (["otherbot: nofollow, minisearch: none"], {"none"}),
        (["max-image-preview: none, nofollow"], {"nofollow"}),
    ],
)
def test_only_robots_directives_meant_for_this_engine_count(values, expected):
    assert robots_directives(values) == expected


def test_listing_sources_does_not_import_the_other_formats_libraries():
    code = "import sys, minisearch.sources.listing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"warcio", "brotlicffi", "pypdfium2", "markdown_it"}.isdisjoint(loaded.split())
