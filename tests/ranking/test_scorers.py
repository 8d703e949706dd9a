"""What puts one page above another."""

import json
from random import Random

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import minisearch
from minisearch.ranking.scorers import SCORERS
from tests.sites import found, page, ranked, shared, write_records

FILLER = "<p>Some other words stand here to give this page a little length.</p>"


def assert_scores_equal_scikit_learn(index, texts, queries):
    vectorizer = TfidfVectorizer(analyzer=minisearch.analyze)
    pages = vectorizer.fit_transform(texts.values())
    for query in queries:
        cosines = dict(zip(texts, (pages @ vectorizer.transform([query]).T).toarray().ravel(), strict=True))
        scores = dict(index.rank(query, len(texts), "tfidf", link_weight=0, correct=False))
        assert scores, query
        assert scores == pytest.approx({name: cosines[name] for name in scores}, rel=1e-9), query
        if query.replace(" ", "").isalpha() and query.isascii():
            assert scores.keys() == {name for name, cosine in cosines.items() if cosine}, query


def test_tfidf_equals_scikit_learn_on_english_chinese_and_code(index_texts):
    random = Random(9)
    # A query's camelCase parts are not counted, so only the pages have such words.
    words = [
        "run",
        "running",
        "the",
        "Café",
        "os.path",
        "snake_case",
        "C++",
        "3.11",
        "篮球",
        "比赛",
        "球",
        "get",
    ]
    texts = {
        str(number): " ".join(random.choices([*words, "getValue", "utf8"], k=random.randint(1, 40)))
        for number in range(300)
    }
    queries = [" ".join(random.choices(words, k=random.randint(1, 5))) for _ in range(60)]
    assert_scores_equal_scikit_learn(index_texts(texts), texts, queries)


def test_tfidf_equals_scikit_learn_on_real_abstracts(build):
    corpus = shared("collections/med/corpus.jsonl")
    records = map(json.loads, corpus.read_bytes().splitlines())
    texts = {record["_id"]: f"{record['title']}\n{record['text']}" for record in records}
    queries = ["the crystalline lens in vertebrates", "blood oxygen levels of blood", "infantile autism"]
    assert_scores_equal_scikit_learn(build(corpus), texts, queries)


def test_tfidf_gives_the_textbook_vector(index_texts):
    index = index_texts({"A": "w1 w2 w2", "B": "w1 w2 w3"})
    weights = [dict(index.rank(word, scorer="tfidf"))["B"] for word in ("w1", "w2", "w3")]
    assert weights == pytest.approx([0.5015, 0.5015, 0.7049], abs=1e-4)


def test_bm25f_is_the_default(little_web):
    assert little_web.rank("finals") == little_web.rank("finals", scorer="bm25f")
    assert little_web.rank("finals") != little_web.rank("finals", scorer="bm25")


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("otter", page("Otter notes", "<p>river life</p>"), page("River notes", "<p>otter life</p>")),
        ("otter", page("", "<h2>otter life</h2>"), page("", "<p>otter life</p>")),
        ("otter", page("", "<dl><dt>otter life</dt></dl>"), page("", "<p>otter life</p>")),
        ("sea otter", page("Sea otter", "<p>pups</p>"), page("Sea otter pups", "<p>pups</p>")),
        ("university", page("", "<p>a university</p>"), page("", "<p>a universities</p>")),
        ("sea otter", page("", "<p>sea otter b c d e f g</p>"), page("", "<p>sea b c d e f g otter</p>")),
        ("sea otter", page("", "<p>sea b c otter</p>"), page("", "<p>sea b c d</p>")),
    ],
    ids=["title", "heading", "definition", "exact title", "exact form", "nearness", "more words"],
)
def test_each_signal_lifts_a_page(index_site, query, better, worse):
    # A tie would put 1.html first.
    index = index_site({"1.html": worse, "2.html": better, "3.html": page("Other", FILLER)})
    assert ranked(index, query) == ["2.html", "1.html"]


def test_words_of_the_address_count(index_site):
    index = index_site({"a.html": page("One", "otter"), "otter.html": page("Two", "otter")})
    assert ranked(index, "otter") == ["otter.html", "a.html"]
    assert found(index, "html") == set()


def test_a_page_is_found_by_what_links_call_it(index_site):
    links = '<a href="b.html">otter</a> <a href="c.html" rel="nofollow">otter</a>'
    index = index_site({"a.html": page("A", links), "b.html": page("B", "bee"), "c.html": page("C", "sea")})
    assert found(index, "otter") == {"a.html", "b.html"}


@pytest.mark.parametrize("scorer", SCORERS)
def test_links_decide_between_equal_texts_unless_their_weight_is_zero(build, tmp_path, scorer):
    records = [{"_id": "a", "text": "otter"}, {"_id": "b", "text": "otter"}]
    index = build(write_records(tmp_path / "r.jsonl", [*records, {"_id": "c", "text": "x", "links": ["b"]}]))
    assert ranked(index, "otter", scorer=scorer) == ["b", "a"]
    assert ranked(index, "otter", scorer=scorer, link_weight=0) == ["a", "b"]


def test_a_link_in_the_text_is_a_stronger_vote_than_one_in_a_menu(index_site):
    links = '<nav><a href="b.html">go</a></nav><p>See <a href="c.html">this</a>.</p>'
    index = index_site({"a.html": page("A", links), "b.html": page("B", "bee"), "c.html": page("C", "sea")})
    assert index.page("c.html").pagerank > index.page("b.html").pagerank > index.page("a.html").pagerank


def test_excluding_a_phrase_changes_no_score(index_texts):
    index = index_texts({"a": "long passes", "b": "short passes"})
    assert index.rank('pass -"short passes"') == index.rank("pass")[:1]


def test_matching_more_words_is_not_a_sort_key(index_texts):
    texts = {str(number): "common usual words" for number in range(20)}
    assert ranked(index_texts(texts | {"rare": "otter"}), "common usual otter")[0] == "rare"
