from random import Random

import networkx
import numpy as np
import pytest
from scipy import sparse

import minisearch
from minisearch.graph.links import graph_of
from minisearch.graph.traps import find_traps
from tests.graph.webs import DANGLING, ELEVEN, PLAIN, TRAP, random_web, reference, total_error, web


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        (PLAIN, [0.324561, 0.225146, 0.225146, 0.225146]),
        (DANGLING, [0.206186, 0.264605, 0.264605, 0.264605]),
        (TRAP, [0.082493, 0.105866, 0.705775, 0.105866]),
    ],
    ids=["plain", "dangling", "trap"],
)
def test_the_four_page_textbook_examples(links, expected):
    ranks = minisearch.pagerank(web(links))
    assert [ranks[name] for name in "ABCD"] == pytest.approx(expected, abs=1e-6)


def test_the_eleven_page_textbook_example():
    ranks = minisearch.pagerank(web(ELEVEN))
    percentages = [round(100 * ranks[name], 2) for name in "ABCDEFGHIJK"]
    assert percentages == [3.28, 38.44, 34.29, 3.91, 8.09, 3.91, *[1.62] * 5]


@pytest.mark.parametrize("kind", [networkx.DiGraph, networkx.MultiDiGraph, networkx.Graph])
@pytest.mark.parametrize("damping", [0, 0.5, 0.85, 0.99])
def test_ranks_sum_to_one_and_equal_those_of_networkx(kind, damping):
    random = Random(7)
    for _ in range(15):
        graph = random_web(random, kind)
        ranks = minisearch.pagerank(graph, damping)
        assert sum(ranks.values()) == pytest.approx(1, abs=1e-12)
        assert total_error(ranks, reference(graph, damping)) < 1e-9


def test_in_a_matrix_a_row_links_to_a_column():
    ranks = minisearch.pagerank(sparse.csr_array([[0, 1], [0, 0]]))
    assert ranks.tolist() == pytest.approx([1 / 2.85, 1.85 / 2.85])


def test_an_empty_graph_has_no_ranks():
    assert minisearch.pagerank(networkx.DiGraph()) == {}


@pytest.mark.parametrize(
    ("graph", "damping", "complaint"),
    [
        (web("AB"), 1.5, "Damping"),
        (web("AB"), float("nan"), "Damping"),
        (sparse.csr_array([[0, 1, 1]]), 0.85, "square"),
        (sparse.csr_array([[0, -1], [1, 0]]), 0.85, "negative"),
        ([("A", "B")], 0.85, "networkx graph or a sparse matrix"),
    ],
)
def test_bad_input_is_named(graph, damping, complaint):
    with pytest.raises(minisearch.MinisearchError, match=complaint):
        minisearch.pagerank(graph, damping)


def test_traps_are_the_small_groups_with_links_but_no_way_out():
    random, trapped = Random(8), 0
    for _ in range(300):
        graph = random_web(random)
        sources, targets = np.array(list(graph.edges), int).reshape(-1, 2).T
        expected = sorted(
            sorted(group)
            for group in networkx.attracting_components(graph)
            if graph.out_degree(min(group)) and len(group) <= max(1, len(graph) / 2)
        )
        assert find_traps(graph_of(len(graph), sources, targets, np.ones(len(sources)))) == expected
        trapped += bool(expected)
    assert trapped > 30


@pytest.mark.parametrize(
    ("links", "expected"), [(PLAIN, [3 / 9, 2 / 9, 2 / 9, 2 / 9]), (DANGLING, [0] * 4), (TRAP, [0, 0, 1, 0])]
)
def test_the_textbook_examples_with_nothing_repaired(links, expected):
    ranks = minisearch.pagerank(web(links), 1, dangling="leak")
    assert list(ranks.values()) == pytest.approx(expected, abs=1e-9)


def test_leaking_rank_gives_the_textbook_totals():
    assert sum(minisearch.pagerank(web(DANGLING), dangling="leak").values()) == pytest.approx(
        0.4001, abs=5e-5
    )
    ranks = minisearch.pagerank(web(ELEVEN), dangling="leak", scale="average")
    assert (ranks["B"], sum(ranks.values()) / 11) == pytest.approx((3.566, 0.843), abs=5e-4)
    assert sum(minisearch.pagerank(web(PLAIN), dangling="leak", scale="average").values()) == pytest.approx(4)


@pytest.mark.parametrize("weight", ["weight", None])
@pytest.mark.parametrize("iterations", [None, 150])
def test_personalised_ranks_equal_those_of_networkx(weight, iterations):
    random = Random(9)
    for _ in range(20):
        graph = random_web(random)
        options = {"personalization": {0: 1, random.randrange(len(graph)): 3}, "weight": weight}
        ranks = minisearch.pagerank(graph, iterations=iterations, **options)
        assert total_error(ranks, reference(graph, **options)) < 1e-9


@pytest.mark.parametrize("size", [100, 100_000])
@pytest.mark.parametrize("tolerance", [1e-3, 1e-8])
def test_the_tolerance_holds_at_any_size(size, tolerance):
    matrix = sparse.random_array((size, size), density=2 / size, rng=1, format="csr")
    error = np.abs(
        minisearch.pagerank(matrix, tolerance=tolerance) - minisearch.pagerank(matrix, iterations=170)
    )
    assert error.sum() <= tolerance


@pytest.mark.parametrize("options", [{"damping": 1}, {"max_iterations": 2}])
def test_not_converging_is_an_error(options):
    with pytest.raises(minisearch.MinisearchError, match="did not converge"):
        minisearch.pagerank(web("AB BA CA"), **options)


@pytest.mark.parametrize("damping", [0, 0.85, 1])
def test_a_lone_page_has_all_the_rank(damping):
    assert minisearch.pagerank(web("AA"), damping) == {"A": 1}
    assert minisearch.pagerank(sparse.csr_array((1, 1)), damping).tolist() == [1]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"tolerance": 0}, "Tolerance"),
        ({"iterations": -1}, "iterations"),
        ({"scale": "max"}, "Scale"),
        ({"dangling": "keep"}, "Dangling"),
        ({"personalization": {"Z": 1}}, "'Z'"),
        ({"personalization": {"A": -1}}, "negative"),
        ({"personalization": {"A": 0}}, "above 0"),
        ({"personalization": [1]}, "each of the 4"),
    ],
)
def test_a_bad_option_is_named(options, complaint):
    with pytest.raises(minisearch.MinisearchError, match=complaint):
        minisearch.pagerank(web(PLAIN), **options)


def test_an_index_gives_its_stored_ranks(little_web):
    links = little_web.link_graph()
    assert total_error(minisearch.pagerank(little_web), dict(zip(links.ids, links.ranks, strict=True))) < 1e-9


def test_tiny_lopsided_graphs_equal_a_direct_solution():
    """On these, passing over pages that are nearly right can go in circles."""
    chance = np.random.default_rng(0)
    for _ in range(1500):
        size, damping = chance.integers(1, 7), chance.choice([0, 0.3, 0.85, 0.99])
        links = (chance.random((size, size)) < 1 / size) * chance.choice([0.01, 1, 100], (size, size))
        jumps = chance.random(size) ** 4
        shares = links / links.sum(axis=1, keepdims=True).clip(min=0.01)
        exact = np.linalg.solve(np.eye(size) - damping * shares.T, jumps)
        ranks = minisearch.pagerank(sparse.csr_array(links), damping, personalization=jumps)
        assert np.abs(ranks - exact / exact.sum()).sum() < 1.1e-10
