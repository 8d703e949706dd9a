"""The optional minisearch.toml."""

import pytest

import minisearch
from minisearch.settings import Settings
from tests.sites import found, marked, page, ranked, write_site

PAGES = {
    "a.html": page("Sofa", "<p>A long seat.</p>"),
    "b.html": page("Cleaning", "<p>Brush the sofa, then air the sofa.</p>"),
    "c.html": page("Offers", "<p>A couch for the sitting room.</p>"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    minisearch.build_index(write_site(folder / "site", PAGES), folder / "index")
    return folder / "index"


@pytest.fixture
def opened_with(built, tmp_path, monkeypatch):
    def open_index(toml):
        monkeypatch.chdir(write_site(tmp_path, {"minisearch.toml": toml}))
        return minisearch.open_index(built)

    return open_index


def test_field_weights_change_the_order_without_a_rebuild(opened_with):
    assert ranked(opened_with(""), "sofa") == ["a.html", "b.html"]
    assert ranked(opened_with("[weights]\ntitle = 0\ntext = 20"), "sofa") == ["b.html", "a.html"]


def test_synonyms_find_each_other_and_are_highlighted(opened_with):
    index = opened_with('synonyms = [["sofa", "couch"], ["lounge", "sitting room"]]')
    assert found(index, "couches") == set(PAGES)
    (hit,) = index.search("lounge").hits
    assert marked(hit.snippet, hit.highlights) == ["sitting", "room"]


def test_a_pinned_page_comes_first_and_is_counted_once(opened_with):
    index = opened_with('[pins]\nsofa = ["c.html", "b.html"]')
    results = index.search("SOFA")
    assert [(hit.id, hit.pinned) for hit in results.hits] == [
        ("c.html", True),
        ("b.html", True),
        ("a.html", False),
    ]
    assert results.total == 3
    assert [hit.id for hit in index.search("sofa", k=2, offset=1).hits] == ["b.html", "a.html"]


def test_a_pin_does_not_answer_a_query_that_excludes_one_of_its_words(opened_with):
    index = opened_with('[pins]\n"sofa couch" = "c.html"')
    assert ranked(index, "sofa -couch") == ["a.html", "b.html"]


def test_pins_and_synonyms_tell_c_from_its_descendants(index_texts):
    texts = {"plain": "C", "sharp": "csharp", "plus": "templates"}
    index = index_texts(texts, Settings(synonyms=[["C#", "csharp"]], pins={"C++": "plus"}))
    assert found(index, "C") == {"plain"}
    assert found(index, "c#") == {"plain", "sharp"}
    assert found(index, "c++") == {"plain", "plus"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_by_notepad_sets_the_scorer(opened_with, encoding):
    index = opened_with('scorer = "tfidf"\r\n'.encode(encoding))
    assert index.rank("sofa") == index.rank("sofa", scorer="tfidf") != index.rank("sofa", scorer="bm25f")


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("synonym = []", "`synonym`. Did you mean `synonyms`"),
        ("[weights]\ntitel = 2", "`titel`. Did you mean `title`"),
        ("[weights]\ntitle = -1", "title must be"),
        ("[weights]\ntitle = nan", "title must be"),
        ("[weights]\ntitle = 1e300", "title must be"),
        ('[weights]\ntitle = "high"', "title"),
        ("link_weight = 5000", "minisearch.toml.*link_weight"),
        ('synonyms = ["sofa", "couch"]', "synonyms"),
        ('[pins]\nsofa = "c.html"\nscorer = "bm25"\nsynonyms = [["a", "b"]]', "synonyms"),
        ('[weights]\ntitle = 2\nscorer = "bm25"', "move `scorer` to the top"),
        ('scorer = "magic"', "magic"),
        ("scorer = bm25", "line 1"),
        ("# é".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_wrong_setting_is_named(opened_with, toml, complaint):
    with pytest.raises(minisearch.MinisearchError, match=complaint):
        opened_with(toml)
