"""Redirects, copies and other spellings of an address all lead to one page."""

import pytest

from tests.sites import found, page

TARGET = page("Guide", "<p>How to keep otters.</p>")


def linking_to(href, head=""):
    return page("Start", f'<p><a href="{href}">handbook</a></p>', head)


def refresh(target):
    return f'<meta http-equiv="refresh" content="0; url={target}">'


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


@pytest.mark.parametrize(
    "href",
    [
        "../my guide/",
        "../my%20guide",
        "/my%20guide/index.html#feeding",
        "/my guide/?utm_source=feed",
        "http://A.EXAMPLE/my%20guide/",
        "//www.a.example/my%20guide/",
        " ..\\my guide\\ ",
    ],
)
def test_each_spelling_of_a_link_reaches_the_page(index_site, href):
    index = index_site({"a.example/x/start.html": linking_to(href), "a.example/my guide/index.html": TARGET})
    assert index.report.links == 1
    assert "a.example/my guide/index.html" in found(index, "handbook")


def test_links_resolve_against_base_href(index_site):
    start = linking_to("guide.html", '<base href="/docs/">')
    index = index_site({"start.html": start, "guide.html": page("Decoy", "no"), "docs/guide.html": TARGET})
    assert found(index, "handbook") == {"start.html", "docs/guide.html"}


@pytest.mark.parametrize(
    "stand_ins",
    [
        {"old.html": page("Moved", "otters", refresh("guide.html"))},
        {"old.html": page("", "", refresh("older.html")), "older.html": page("", "", refresh("guide.html"))},
        {"old.html": page("Guide", "Otters, for print.", canonical("guide.html"))},
        {
            "old.html": page("Guide", "Otters.", canonical("x.html")),
            "x.html": page("", "", refresh("guide.html")),
        },
    ],
    ids=["redirect", "two redirects", "canonical", "canonical that has moved"],
)
def test_links_and_their_words_are_credited_to_the_real_page(index_site, stand_ins):
    index = index_site({"start.html": linking_to("old.html"), "guide.html": TARGET} | stand_ins)
    assert found(index, "otters") == {"guide.html"}
    assert found(index, "handbook") == {"start.html", "guide.html"}
    assert index.page("guide.html").links_in_total == 1


def test_of_two_copies_the_more_linked_one_stays_and_gets_all_the_links(index_site):
    links = {f"{n}.html": page(f"P{n}", f'<a href="{to}.html">w{n}</a>') for n, to in enumerate("abb")}
    index = index_site({"a.html": TARGET, "b.html": TARGET} | links)
    assert found(index, "otters") == {"b.html"}
    assert index.page("b.html").links_in_total == 3


def test_a_refresh_for_browsers_without_scripts_is_not_a_redirect(index_site):
    index = index_site(
        {"a.html": page("A", "otters", f"<noscript>{refresh('b.html')}</noscript>"), "b.html": TARGET}
    )
    assert found(index, "otters") == {"a.html", "b.html"}


def test_of_pages_that_name_each_other_as_canonical_one_stays(index_site):
    index = index_site({f"{a}.html": page("Otters", a, canonical(f"{b}.html")) for a, b in ("ab", "ba")})
    assert len(found(index, "otters")) == 1


def test_a_template_that_calls_the_home_page_canonical_does_not_hide_the_site(index_site):
    names = ("index", "otters", "seals")
    assert len(index_site({f"{name}.html": page(name, name, canonical("/")) for name in names})) == 3


def test_a_canonical_address_outside_the_index_keeps_the_page(index_site):
    index = index_site({"a.html": page("A", "otters", canonical("https://elsewhere.example/a"))})
    assert found(index, "otters") == {"a.html"}


@pytest.mark.parametrize(
    "named",
    [
        page("", "<script>start()</script>"),
        page("Moved", "", refresh("a.html")),
        page("Moved", "", refresh("gone")),
    ],
    ids=["blank", "redirects back", "redirects away"],
)
def test_a_canonical_page_that_cannot_be_a_result_does_not_take_the_other_with_it(index_site, named):
    index = index_site({"b.html": named, "a.html": page("A", "otters", canonical("b.html"))})
    assert found(index, "otters") == {"a.html"}


def test_a_redirect_stub_marked_noindex_still_passes_its_links_on(index_site):
    stub = page("", "", refresh("guide.html") + '<meta name="robots" content="noindex">')
    index = index_site({"start.html": linking_to("old.html"), "old.html": stub, "guide.html": TARGET})
    assert found(index, "handbook") == {"start.html", "guide.html"}


def test_a_noindex_page_is_not_found_and_not_stored(index_site):
    index = index_site(
        {"a.html": page("Draft", "secret", '<meta name="robots" content="none">'), "b.html": TARGET}
    )
    assert found(index, "secret draft") == set()
    assert not any(b"secret" in each.text for each, _ in index.reader.store.batch(0))


@pytest.mark.parametrize(
    "start",
    [
        page("Start", '<a href="guide.html" rel="nofollow">handbook</a>'),
        linking_to("guide.html", '<meta name="robots" content="index, nofollow">'),
        linking_to("start.html"),
        linking_to("missing.html"),
        linking_to("mailto:guide.html"),
        linking_to("http://[broken"),
    ],
    ids=["nofollow link", "nofollow page", "to itself", "broken", "not the web", "malformed"],
)
def test_links_that_cast_no_vote(index_site, start):
    index = index_site({"start.html": start, "guide.html": TARGET})
    assert index.report.links == 0
    assert found(index, "handbook") == {"start.html"}
