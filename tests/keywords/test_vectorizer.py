"""Term counts and vectors, held to the analyser, to published values and to scikit-learn."""

import pickle
import random
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from minisearch import Indexer, Vectorizer, analyze
from minisearch.errors import UsageError
from minisearch.keywords.vectors.counts import TermCounter

ROOT = Path(__file__).parents[2]
PIECES = ["run", "Running", "runs", "the", "os.getCwd", "C++", "--dry-run", "experiment", "x2"]
PIECES += ["café", "CAFE", "ﬁsh", "한국어", "😀", "\ud800", "\0"]


def random_texts(seed, count=40):
    chance = random.Random(seed)
    return [
        "".join(chance.choice(PIECES) + chance.choice(" \n\t,") for _ in range(chance.randrange(20)))
        for _ in range(count)
    ]


def rows(matrix, terms):
    return [{terms[at]: value for at, value in zip(row.indices, row.data, strict=True)} for row in matrix]


def names(vectorizer, texts):
    return list(vectorizer.fit(texts).get_feature_names_out())


@pytest.mark.parametrize("batch", [50, 1 << 20])
def test_counts_are_the_analysers(batch, monkeypatch):
    monkeypatch.setattr("minisearch.keywords.vectors.counts._BATCH_CHARACTERS", batch)
    texts = random_texts(1)
    counts = TermCounter().count(iter(texts))
    assert rows(counts.matrix, counts.terms) == [Counter(analyze(text)) for text in texts]
    assert counts.terms == sorted(counts.terms)


def test_a_text_of_nothing_but_new_words_outgrows_the_first_table():
    counts = TermCounter().count([" ".join(map(str, range(20_000)))])
    assert len(counts.terms) == counts.matrix.sum() == 20_000


def test_a_term_keeps_its_commonest_spelling():
    assert TermCounter().count(["runs Running", "running run"]).spellings == ["running"]


def test_chinese_is_cut_into_words_beside_english():
    counts = TermCounter().count(["用getCwd查詢，數據庫和数据库", "plain"])
    expected = {"用": 1, "getcwd": 1, "get": 1, "cwd": 1, "查询": 1, "和": 1, "数据库": 2}
    assert rows(counts.matrix, counts.terms) == [expected, {"plain": 1}]


def test_a_user_dictionary_keeps_a_word_whole(tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeff海獺保護區\t100\r\n".encode())
    assert "海獭保护区" not in names(Vectorizer(), ["参观海獭保护区"])
    assert names(Vectorizer(dictionary=tmp_path / "words.txt"), ["参观海獭保护区"]) == ["参观", "海獭保护区"]


def test_the_published_vectors():
    texts = ["w1 w2 w2", "w1 w2 w3"]
    plain, smoothed = (Vectorizer(name).fit_transform(texts).toarray().round(4) for name in ("nnc", "tfidf"))
    assert plain.tolist() == [[0.4472, 0.8944, 0], [0.5774, 0.5774, 0.5774]]
    assert smoothed[1].tolist() == [0.5015, 0.5015, 0.7049]


def test_three_in_a_hundred_words_and_one_in_ten_thousand_documents():
    vectorizer = Vectorizer("rtn@10", terms=["cow"]).fit(["cow"] + ["grass"] * 9999)
    assert vectorizer.transform(["cow " * 3 + "unseen " * 97])[0, 0] == pytest.approx(0.12)


@pytest.mark.parametrize(
    ("scheme", "options"),
    [("tfidf", {}), ("lkc", {"sublinear_tf": True}), ("nun", {"smooth_idf": False, "norm": None})],
)
def test_it_equals_scikit_learn_on_the_same_tokens(scheme, options):
    reference = pytest.importorskip("sklearn.feature_extraction.text")
    ours, theirs = Vectorizer(scheme), reference.TfidfVectorizer(analyzer=analyze, **options)
    texts, later = random_texts(2), [*random_texts(3), "unseen run", "unseen"]
    np.testing.assert_allclose(ours.fit_transform(texts).toarray(), theirs.fit_transform(texts).toarray())
    np.testing.assert_allclose(ours.transform(later).toarray(), theirs.transform(later).toarray())
    assert ours.vocabulary_ == theirs.vocabulary_


@pytest.mark.parametrize("terms", [None, "luhn", "goffman", "discrimination", ["runs", "absent"]])
@pytest.mark.parametrize("scheme", ["ltc", "atn", "rvc"])
def test_fit_transform_is_fit_then_transform(scheme, terms):
    texts, vectorizer = random_texts(4), Vectorizer(scheme, terms=terms)
    at_once = vectorizer.fit_transform(texts).toarray()
    assert at_once.any()
    np.testing.assert_allclose(at_once, pickle.loads(pickle.dumps(vectorizer)).transform(texts).toarray())


def test_a_threshold_keeps_terms_that_are_heavy_somewhere():
    vectorizer = Vectorizer("nnc", threshold=0.6)
    assert vectorizer.fit_transform(["w1 w2 w2", "w1 w2 w3"]).toarray().tolist() == [[1], [1]]
    assert vectorizer.vocabulary_ == {"w2": 0}


def test_named_selections():
    texts = ["the the the the otter otter otter", "the the the the owl owl eel"]
    assert names(Vectorizer(terms="goffman"), texts) == ["eel", "otter", "owl"]
    assert "eel" not in names(Vectorizer(terms="luhn"), texts)
    assert "the" not in names(Vectorizer(terms="discrimination"), texts)


def test_listed_terms_are_words_or_feature_names():
    texts = ["experimental databases", "an experiment"]
    listed = ["Experiment", "databases", "database", "absent"]
    assert names(Vectorizer(terms=listed), texts) == ["experi", "databas", "absent"]
    features = Vectorizer().fit(texts).get_feature_names_out()
    assert names(Vectorizer(terms=features), texts) == list(features)


def test_stop_words_stemming_and_language():
    assert names(Vectorizer(stop_words=True), ["The others"]) == ["other"]
    assert names(Vectorizer(stop_words=["OTTERS"], stem=False), ["the otters running"]) == ["running", "the"]
    assert names(Vectorizer(language="de"), ["Katzen Katze"]) == ["katz"]


def test_empty_input_gives_empty_rows():
    vectorizer = Vectorizer().fit(["otter"])
    assert vectorizer.transform([]).shape == (0, 1)
    assert vectorizer.transform(["", "?"]).toarray().tolist() == [[0], [0]]


@pytest.mark.parametrize(
    ("options", "texts", "cause"),
    [
        ({"scheme": "best"}, ["a"], "tfidf, tfc"),
        ({"terms": "zipf"}, ["a"], "luhn, goffman"),
        ({"terms": ["sea otter"]}, ["a"], "one word"),
        ({"terms": []}, ["a"], "keeps no term"),
        ({"threshold": 2}, ["a"], "heaviest weighs 1"),
        ({"threshold": float("nan")}, ["a"], "must be a number"),
        ({"stop_words": "english"}, ["a"], "list of words"),
        ({"stop_words": Path("words.txt")}, ["a"], "list of words"),
        ({"terms": Path("words.txt")}, ["a"], "list of words"),
        ({"dictionary": "absent.txt"}, ["a"], "Cannot read absent.txt"),
        ({}, "one text", "list of texts"),
        ({}, ["a", None], "Text 1 is NoneType"),
        ({}, ["", "..."], "no words"),
    ],
)
def test_bad_input_names_its_cause(options, texts, cause):
    with pytest.raises(UsageError, match=cause):
        Vectorizer(**options).fit(texts)


def test_scikit_learn_can_clone_and_inspect_it():
    sklearn = pytest.importorskip("sklearn")
    from sklearn.pipeline import make_pipeline

    copy = sklearn.clone(Vectorizer("ltc", terms=["owl"]).fit(["owl"]))
    assert repr(copy) == "Vectorizer(scheme='ltc', terms=['owl'])"
    with pytest.raises(UsageError, match="not fitted"):
        copy.transform(["owl"])
    with pytest.raises(UsageError, match="Unknown parameter 'schema'"):
        copy.set_params(schema="tfc")
    pipeline = make_pipeline(copy).fit(["owl eel"])
    assert list(pipeline.get_feature_names_out()) == ["owl"]
    assert pipeline.transform(["owl"]).shape == (1, 1)


def test_nothing_needs_scikit_learn(monkeypatch):
    for name in {"sklearn", *(name for name in sys.modules if name.startswith("sklearn."))}:
        monkeypatch.setitem(sys.modules, name, None)
    assert Vectorizer().fit_transform(["a b"]).shape == (1, 2)
    assert Indexer.train(["owl", "eel"], [["x"], []]).terms == ["x"]
    # The modules were imported before it was hidden.
    sources = (path.read_text("utf-8") for path in ROOT.glob("minisearch/**/*.py"))
    assert not any(re.search("^(from|import) sklearn", source, re.MULTILINE) for source in sources)
