"""Every TF-IDF variant, against formulas written out here."""

import itertools
import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.sparse import csr_array

from minisearch.errors import UsageError
from minisearch.index.content import terms_of
from minisearch.index.names import term_names
from minisearch.ranking.collection import Collection
from minisearch.ranking.scorers import Scorer, named_scorer
from minisearch.ranking.selection import goffman_region, goffman_transition, select_terms
from minisearch.ranking.weighting import IDF_LETTERS, NORM_LETTERS, TF_LETTERS, Weighting

CODES = list(map("".join, itertools.product(TF_LETTERS, IDF_LETTERS, NORM_LETTERS)))
WORDS = ["zero", "red", "fox", "hen", "owl", "elk", "cod", "bee", "ant", "yak"]


def density(matrix):
    centroid = matrix.mean(axis=0)
    lengths = np.linalg.norm(matrix, axis=1) * np.linalg.norm(centroid)
    return np.mean(
        [row @ centroid / length if length else 0 for row, length in zip(matrix, lengths, strict=True)]
    )


def brute_force_values(matrix):
    return np.array(
        [density(np.delete(matrix, term, 1)) - density(matrix) for term in range(matrix.shape[1])]
    )


def vector(words, code, documents, values, base):
    def log(value):
        return math.log(value, base)

    counts, total, weights = Counter(words), len(documents), {}
    for word, f in counts.items():
        n, most = sum(word in each for each in documents), max(counts.values())
        tf = {"n": f, "b": 1, "r": f / len(words), "m": f / most, "a": 0.5 + 0.5 * f / most}
        tf |= {"g": log(f), "h": log(f + 1), "l": 1 + log(f), "d": 1 + log(1 + log(f))}
        idf = {"n": 1, "t": log(total / n), "u": 1 + log(total / n), "k": log((total + 1) / (n + 1)) + 1}
        weights[word] = tf[code[0]] * (idf | {"v": values[word]})[code[1]]
    length = math.hypot(*weights.values()) if code[2] == "c" else 1
    return {word: weight / (length or 1) for word, weight in weights.items()}


@pytest.fixture(scope="module")
def zoo(index_texts):
    random = Random(4)
    shares = [1 / rank for rank in range(1, len(WORDS) + 1)]
    documents = [["zero", *random.choices(WORDS, shares, k=random.randint(0, 12))] for _ in range(40)]
    matrix = np.array([[each.count(word) for word in WORDS] for each in documents], float)
    index = index_texts({str(number): " ".join(each) for number, each in enumerate(documents)})
    return index, documents, matrix, dict(zip(WORDS, brute_force_values(matrix), strict=True))


def test_every_scheme_scores_a_search_and_weighs_a_matrix_by_its_formula(zoo):
    index, documents, matrix, values = zoo
    random, collection = Random(5), Collection.of_matrix(csr_array(matrix))
    for code in CODES:
        query_code, base = random.choice(CODES), random.choice(["e", "2", "10"])
        name, number = f"{code}.{query_code}@{base}", math.e if base == "e" else int(base)
        vectors = [vector(each, code, documents, values, number) for each in documents]
        weighting = Weighting.named(name)
        weighed = weighting.weigh(csr_array(matrix), collection.rarities(weighting)).toarray()
        assert np.allclose(weighed, [[each.get(word, 0) for word in WORDS] for each in vectors]), name
        for words in (["fox", "fox", "elk"], ["zero"], ["red", "zero", "yak", "red"]):
            asked = vector(words, query_code, documents, values, number)
            expected = {
                str(at): sum(weight * each.get(word, 0) for word, weight in asked.items())
                for at, each in enumerate(vectors)
                if asked.keys() & each.keys()
            }
            everything = index.rank(" ".join(words), 100, name)
            assert dict(everything) == pytest.approx(expected, rel=1e-7, abs=1e-13), name
            assert everything == sorted(everything, key=lambda hit: (-hit[1], int(hit[0]))), name
            assert index.rank(" ".join(words), 3, name) == everything[:3], name


@pytest.mark.parametrize("scheme", ["lnc.ltc", "nvn", "gtc", "tfc", "LTC", "rtn.bnn"])
def test_a_scheme_takes_operators_links_and_explanations(little_web, scheme):
    for query in ("lebron finals", '+lebron -"free throw"', "NOT lebron", "leb* site:wiki.example"):
        results = little_web.search(query, 100, scorer=scheme, explain=True)
        assert {hit.id for hit in results.hits} == set(dict(little_web.rank(query, 100, "bm25")))
        for hit in results.hits:
            assert hit.explanation.value == pytest.approx(hit.score)
            assert hit.score > hit.text_score


def test_the_textbook_values():
    weighting = Weighting.named("rtn@10")
    assert weighting.frequencies(3, 100) * weighting.rarities(1000, 10_000_000) == pytest.approx(0.12)
    counts = csr_array([[1.0, 2, 0], [1, 1, 1]])
    plain = Weighting.named("nnc").weigh(counts, np.ones(3)).toarray()
    assert np.allclose(plain, [[0.4472, 0.8944, 0], [0.5774] * 3], atol=1e-4)
    assert goffman_transition(5050) == 100


def test_discrimination_values_equal_brute_force():
    random = np.random.default_rng(3)
    for _ in range(30):
        matrix = random.poisson(random.uniform(0.1, 2), random.integers(2, 12, 2)).astype(float)
        found = Collection.of_matrix(csr_array(matrix)).discrimination_values
        assert found == pytest.approx(brute_force_values(matrix), abs=1e-12)


def test_goffman_region_reaches_as_far_below_the_transition_as_above():
    totals = np.array([1, 9, 1, 1, 5, 2, 1, 1, 3, 1, 2, 2])  # six words occur once, so it is 3
    assert totals[goffman_region(totals)].tolist() == [9, 5, 3, 2, 2, 2]


@pytest.mark.parametrize("scorer", ["bm25", "lnc.ltc"])
def test_a_term_selection_leaves_the_other_terms_out_of_a_search(zoo, scorer):
    index = zoo[0]
    chosen = Scorer(**vars(named_scorer(scorer)) | {"terms": "luhn"})
    kept = term_names(index.reader, np.flatnonzero(select_terms("luhn", index.reader.collection)))
    assert "fox" in kept and "zero" not in kept
    assert index.rank("zero fox", 50, chosen) == index.rank("fox", 50, chosen) != []


def test_an_unknown_scheme_lists_the_valid_ones(little_web):
    with pytest.raises(UsageError, match=r"bm25f.*l: 1 \+ log f.*c: cosine"):
        little_web.search("lebron", scorer="lxc")


def test_reading_a_page_again_gives_the_counts_in_its_postings(little_web):
    reader = little_web.reader
    cells = [cell for chunk in reader.collection.chunks() for cell in zip(*chunk, strict=True)]
    again = [
        (document, *cell)
        for document in range(len(little_web))
        for cell in zip(*terms_of(reader, document), strict=True)
    ]
    assert sorted(cells) == again
