import gzip
import json

import networkx
import pytest

import minisearch
from tests.graph.webs import reference, total_error
from tests.sites import shared


@pytest.mark.parametrize(
    ("links", "answer", "iterations"),
    [
        ("example/example-directed-input", "example/example-directed-PR", 2),
        ("pr/dir-input", "pr/dir-output", None),
    ],
)
def test_the_ldbc_validation_graphs(links, answer, iterations):
    graph = networkx.read_adjlist(shared(f"graphs/ldbc/{links}"), create_using=networkx.DiGraph)
    rows = map(str.split, shared(f"graphs/ldbc/{answer}").read_text().splitlines())
    expected = {name: float(rank) for name, rank in rows}
    assert minisearch.pagerank(graph, iterations=iterations) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("name", ["web-Google_10k.txt", "polblogs/edges.tsv"])
def test_real_edge_lists_equal_networkx(name):
    graph = networkx.read_edgelist(shared(f"graphs/{name}"), create_using=networkx.DiGraph)
    assert total_error(minisearch.pagerank(shared(f"graphs/{name}")), reference(graph)) < 1e-9


def test_the_hollins_crawl_equals_networkx():
    sizes, *lines = shared("graphs/hollins/hollins.dat").read_text().splitlines()
    graph = networkx.parse_edgelist(lines[int(sizes.split()[0]) :], create_using=networkx.DiGraph)
    assert total_error(minisearch.pagerank(graph), reference(graph)) < 1e-9


def test_wikispeedia_equals_networkx():
    with gzip.open(shared("wikispeedia.jsonl.gz")) as file:
        graph = networkx.DiGraph({page["_id"]: page.get("links", []) for page in map(json.loads, file)})
    assert total_error(minisearch.pagerank(graph), reference(graph)) < 1e-9
