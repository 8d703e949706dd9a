from random import Random

import networkx
import numpy as np
import pytest
from scipy import sparse

import minisearch
from minisearch.graph.links import graph_of
from minisearch.graph.traps import find_traps
from tests.sites import shared


def web(links):
    return networkx.DiGraph(map(tuple, links.split()))


def reference(graph, damping=0.85):
    return networkx.pagerank(graph, damping, tol=1e-15, max_iter=100_000)


def total_error(ranks, expected):
    return sum(abs(ranks[node] - rank) for node, rank in expected.items())


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ("AB AC AD BA BD CA DB DC", [0.324561, 0.225146, 0.225146, 0.225146]),
        ("AB AC AD BA BD DB DC", [0.206186, 0.264605, 0.264605, 0.264605]),
        ("AB AC AD BA BD CC DB DC", [0.082493, 0.105866, 0.705775, 0.105866]),
    ],
    ids=["plain", "dangling", "trap"],
)
def test_the_four_page_textbook_examples(links, expected):
    ranks = minisearch.pagerank(web(links))
    assert [ranks[name] for name in "ABCD"] == pytest.approx(expected, abs=1e-6)


def test_the_eleven_page_textbook_example():
    ranks = minisearch.pagerank(web("BC CB DA DB EB ED EF FB FE GB GE HB HE IB IE JE KE"))
    percentages = [round(100 * ranks[name], 2) for name in "ABCDEFGHIJK"]
    assert percentages == [3.28, 38.44, 34.29, 3.91, 8.09, 3.91, *[1.62] * 5]


def random_web(random, kind=networkx.DiGraph):
    """Sparse enough for dangling pages, self-links and traps."""
    graph, size = kind(), random.randint(1, 60)
    graph.add_nodes_from(range(size))
    for _ in range(random.randrange(3 * size)):
        graph.add_edge(random.randrange(size), random.randrange(size), weight=random.choice((1, 1, 0.2, 7)))
    return graph


@pytest.mark.parametrize("kind", [networkx.DiGraph, networkx.MultiDiGraph, networkx.Graph])
@pytest.mark.parametrize("damping", [0, 0.5, 0.85, 0.99])
def test_ranks_sum_to_one_and_equal_those_of_networkx(kind, damping):
    random = Random(7)
    for _ in range(15):
        graph = random_web(random, kind)
        ranks = minisearch.pagerank(graph, damping)
        assert sum(ranks.values()) == pytest.approx(1, abs=1e-12)
        assert total_error(ranks, reference(graph, damping)) < 1e-9


def test_a_sample_of_the_real_web_equals_networkx():
    graph = networkx.read_edgelist(shared("graphs/web-Google_10k.txt"), create_using=networkx.DiGraph)
    assert total_error(minisearch.pagerank(graph), reference(graph)) < 1e-9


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
