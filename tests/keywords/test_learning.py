"""Learned indexing, through the library and as typed."""

import json
import random
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

from minisearch import Indexer
from minisearch.cli import main
from minisearch.errors import StorageError, UsageError
from minisearch.keywords.learning.examples import read_examples
from minisearch.keywords.learning.regression import fit_logistic, fit_word_weights
from tests.sites import shared, write_records

TOPICS = {"mammals": "otters fur milk", "birds": "feathers nests beak", "fish": "gills scales fins"}


def records(count=60):
    chance = random.Random(0)
    for number in range(count):
        terms = chance.sample(sorted(TOPICS), chance.choice([1, 1, 2]))
        words = [word for term in terms for word in chance.sample(TOPICS[term].split(), 2)]
        filler = chance.sample(["river", "night", "young", "wild", "north"], 2)
        yield {"_id": number, "text": " ".join(words + filler), "terms": terms}


def trained(**options):
    return Indexer.train(*zip(*((each["text"], each["terms"]) for each in records()), strict=True), **options)


def terms_of(scored):
    return [term for term, _ in scored]


def run(line, **options):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False, **options)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_records(tmp_path / "train.jsonl", records())
    return tmp_path


def test_word_weights_are_the_ridge_solution():
    chance = np.random.default_rng(0)
    vectors, labels = chance.random((30, 12)) * (chance.random((30, 12)) < 0.3), chance.random((30, 40)) < 0.2
    centred = vectors - vectors.mean(axis=0)
    exact = np.linalg.solve(centred.T @ centred + np.eye(12), centred.T @ labels)
    found, intercepts = fit_word_weights(sparse.csr_matrix(vectors), sparse.csr_matrix(labels))
    np.testing.assert_allclose(found.toarray(), exact, atol=0.02)
    np.testing.assert_allclose((vectors @ found + intercepts).mean(axis=0), labels.mean(axis=0), atol=1e-6)


def test_logistic_regression_recovers_known_odds():
    evidence, outcomes = np.array([[1.0, 0], [1, 0], [1, 1], [1, 1]]), np.array([0, 1, 0, 1])
    found = fit_logistic(evidence, outcomes, np.array([9000, 1000, 5000, 5000]), np.array([-4.0, 12.0]))
    np.testing.assert_allclose(found, [-np.log(9), np.log(9)], atol=0.01)


def test_it_gives_as_many_terms_as_suit():
    indexer = trained()
    assert terms_of(indexer.label("A feather in a nest")) == ["birds"]
    assert set(terms_of(indexer.label("fur, milk, gills and fins"))) == {"mammals", "fish"}
    assert [len(indexer.label("fur", k)) for k in (0, 2, 9)] == [0, 2, 3]
    assert indexer.label_all(["", "the unheard"]) == [[], []]


def test_words_come_as_spelt_and_signed():
    # With mixed lengths, filler would weigh most in short records, and so rightly weaken every term.
    single = [(each["text"], each["terms"]) for each in records() if len(each["terms"]) == 1]
    words = Indexer.train(*zip(*single, strict=True)).words("BIRDS", k=3)
    assert set(terms_of(words.promoting)) == {"feathers", "nests", "beak"}
    assert set(terms_of(words.weakening)) <= set(f"{TOPICS['mammals']} {TOPICS['fish']}".split())
    assert words.promoting[-1][1] > 0 > words.weakening[-1][1]


def test_a_document_may_have_no_term_if_training_ones_had_none():
    indexer = Indexer.train(["cheap pills", "meeting notes"] * 15, [["spam"], []] * 15)
    assert list(map(terms_of, indexer.label_all(["pills", "notes"]))) == [["spam"], []]


def test_a_term_with_no_example_is_found_by_its_name():
    animals = [f"animal{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    terms = [[animal] for animal in animals]
    indexer = Indexer.train(animals, terms, vocabulary=[*animals, "sea snakes"])
    assert terms_of(indexer.label("A sea snake")) == ["sea snakes"]


def test_a_saved_model_gives_the_same_answers_and_keeps_its_dictionary(tmp_path):
    texts = ["参观海獭保护区", "球队赢了比赛"]
    indexer = Indexer.train(texts, [["自然"], ["体育"]], dictionary=["海獭保护区"])
    indexer.save(tmp_path / "model")
    loaded = Indexer.load(tmp_path / "model")
    assert loaded.label_all(texts, 2) == indexer.label_all(texts, 2)
    assert terms_of(loaded.label("海獺保護區")) == ["自然"]
    (tmp_path / "resaved").write_text((tmp_path / "model").read_text("utf-8"), "utf-16")
    assert Indexer.load(tmp_path / "resaved").label_all(texts, 2) == indexer.label_all(texts, 2)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: model.update(version=2), "version 2"),
        (lambda model: model.update(format="other"), "not a model"),
        (lambda model: model.update(words=model["words"][:2]), "damaged"),
        (lambda model: model["terms"][0]["weights"].pop(), "damaged"),
        (lambda model: model.pop("blend"), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, cause):
    trained().save(path := tmp_path / "model")
    damage(model := json.loads(path.read_bytes()))
    path.write_text(json.dumps(model))
    with pytest.raises(StorageError, match=cause):
        Indexer.load(path)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ([["a"]], "2 texts but 1"),
        (["a", "b"], "list of strings"),
        ([[1], []], "1 is not"),
        ([[], []], "some terms"),
    ],
)
def test_bad_training_data_names_its_cause(terms, cause):
    with pytest.raises(UsageError, match=cause):
        Indexer.train(["owl", "eel"], terms)


def test_it_beats_the_baselines_on_inspec():
    examples = read_examples(shared("keywords/inspec-dev.jsonl"))
    known, held = examples[:400], examples[400:]
    indexer = Indexer.train([each.text for each in known], [each.terms for each in known])

    def f1(answers):
        pairs = zip(map(set, answers), (set(each.terms) for each in held), strict=True)
        return np.mean([2 * len(given & wanted) / (len(given) + len(wanted)) for given, wanted in pairs])

    matched = [[term for term in indexer.terms if term.lower() in each.text.lower()] for each in held]
    learned = map(terms_of, indexer.label_all(each.text for each in held))
    assert f1(learned) > 0.08 + max(f1(matched), f1([indexer.terms[:5]] * len(held)))


def test_learn_then_show_then_label(folder):
    assert "promoted by" in run("learn train.jsonl").stdout
    (shown,) = json.loads(run("learn --show fish -k 1 --json").stdout)
    assert shown["promoting"][0]["word"] in TOPICS["fish"]
    assert "Did you mean 'birds'" in run("learn --show bird").stderr
    assert run("label 'feathers and a beak'").stdout.split()[1:] == ["birds"]
    assert json.loads(run("label --json", input="").stdout) == []
    write_records(folder / "new.jsonl", [{"_id": "a", "title": "Gills and fins"}, {"text": ""}])
    first, second = json.loads(run("label new.jsonl --json").stdout)
    assert (first["id"], first["terms"][0]["term"]) == ("a", "fish")
    assert second == {"id": "new.jsonl, line 2", "terms": []}


def test_a_model_never_replaces_another_file(folder):
    before = (folder / "train.jsonl").read_bytes()
    assert "not a model" in run("learn train.jsonl --model train.jsonl").stderr
    assert (folder / "train.jsonl").read_bytes() == before
    assert [run("learn train.jsonl").exit_code for _ in range(2)] == [0, 0]


def test_terms_cannot_command_the_terminal(folder):
    write_records(folder / "odd.jsonl", [{"_id": "\x1b[2J", "text": "owl", "tags": ["\x1b]0;x\x07"]}] * 2)
    output = run("learn odd.jsonl").stdout + run("label odd.jsonl").stdout
    assert output.count("]0;x") == 3
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([{"text": "a", "topic": ["x"]}], "--field one of: 'text', 'topic'"),
        ([{"text": "a", "tags": [], "labels": []}], "Say which"),
        ([{"text": "a", "terms": "x; y"}], "line 1: 'terms' must be a list"),
        ([{"text": "a", "terms": ["x"]}, {"text": "b"}], "line 2: 'terms' must be a list"),
        ([{"body": "a", "terms": ["x"]}], "`title` or `text`"),
        ([["a"]], "one JSON record"),
    ],
)
def test_bad_records_name_their_cause(folder, lines, cause):
    write_records(folder / "bad.jsonl", lines)
    assert cause in run("learn bad.jsonl").stderr
