"""What a site repeats on every page makes none of them match."""

import pytest

from tests.sites import found, page

ANIMALS = ["otter", "seal", "walrus", "beaver", "badger", "heron"]


def site(template, title="{name}", folder=""):
    story = "<h1>{name}</h1><p>All about the {name}, and where the {name} lives through the winter.</p>"
    return {
        f"{folder}{name}.html": page(title, template.replace("STORY", story)).format(
            name=name, next=following
        )
        for name, following in zip(ANIMALS, ANIMALS[1:] + ANIMALS[:1], strict=True)
    }


def test_a_footer_in_a_plain_div_is_furniture(index_site):
    index = index_site(site("STORY<div>Copyright the Wildlife Trust</div>"))
    assert found(index, "copyright") == set()
    assert len(found(index, "winter")) == len(ANIMALS)


def test_a_bar_that_names_the_next_page_is_furniture(index_site):
    bar = '<table><tr><td><a href="/">Home</a><td><a href="{next}.html">Next</a><td>{next}</table>'
    assert found(index_site(site(f"STORY{bar}")), "seal") == {"seal.html"}


def test_a_short_label_amid_content_stays_searchable(index_site):
    index = index_site(site("STORY<h2>Diet</h2><p>What a {name} eats.</p>"))
    assert len(found(index, "diet")) == len(ANIMALS)


def test_one_host_s_footer_is_content_on_another(index_site):
    pages = site("STORY<p>Wildlife Trust</p>", folder="a.example/")
    index = index_site(pages | {"b.example/list.html": page("Charities", "<p>Wildlife Trust</p>")})
    assert found(index, "trust") == {"b.example/list.html"}


@pytest.mark.parametrize("title", ["{name} | Wildlife Trust", "Wildlife Trust - {name}", "Wildlife Trust"])
def test_the_site_s_name_is_taken_off_titles(index_site, title):
    index = index_site(site("STORY", title))
    assert index.search("otter").hits[0].title == "otter"
    assert found(index, "wildlife") == set()


def test_a_page_that_is_hidden_until_a_script_runs_is_still_read(index_site):
    index = index_site({"a.html": page("App", "<div hidden><p>otter</p></div>")})
    assert found(index, "otter") == {"a.html"}
    assert [block.text for block in index.page("a.html").blocks] == ["otter"]


def test_records_are_taken_as_given(index_texts):
    index = index_texts(dict.fromkeys("abcde", "Otter\n\nCopyright the Wildlife Trust"))
    assert found(index, "copyright") == set("abcde")


def test_versions_of_one_page_keep_the_text_that_they_share(index_site):
    shared = "<p>Unpack the archive and run the installer as an ordinary user.</p>"
    pages = {
        f"v{number}/install.html": page("Install", f"{shared}<p>Release {number}") for number in range(3)
    }
    index = index_site(pages | {"index.html": page("Home", "Welcome")})
    assert found(index, "installer", scorer="bm25") >= set(pages) == found(index, "unpack")
