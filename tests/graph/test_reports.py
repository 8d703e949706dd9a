"""Diagnosis, traces and export."""

import csv
from random import Random
from xml.etree import ElementTree

import networkx
import pytest

import minisearch
from tests.graph.webs import DANGLING, TRAP, random_web, web


def test_each_fault_is_found():
    found = minisearch.diagnose_links(web("AB AC AD CC DE ED FA"))
    assert (found.dangling, found.traps, found.orphans) == (["B"], [["C"], ["D", "E"]], ["F"])


def test_the_chain_is_judged_as_networkx_judges_it():
    random = Random(3)
    for graph in [web("AB BA"), web("AB BC CA BA"), *(random_web(random) for _ in range(60))]:
        found = minisearch.diagnose_links(graph)
        groups = map(graph.subgraph, networkx.strongly_connected_components(graph))
        assert found.stochastic == all(degree for _, degree in graph.out_degree)
        assert found.irreducible == networkx.is_strongly_connected(graph)
        assert found.aperiodic == all(networkx.is_aperiodic(group) for group in groups if group.size())


def test_a_trace_shows_draining_pooling_and_mending():
    drained = minisearch.trace_pagerank(web(DANGLING), 1, dangling="leak", iterations=2)
    assert [step.total for step in drained.steps] == pytest.approx([1, 3 / 4, 13 / 24])
    assert minisearch.trace_pagerank(web(TRAP), 1).steps[-1].trapped == pytest.approx(1)
    assert minisearch.trace_pagerank(web(TRAP)).steps[-1].trapped == pytest.approx(0.705775, abs=1e-6)


def test_the_plot_compares_no_damping_with_damping():
    graph = networkx.relabel_nodes(web(TRAP), {"C": "<C&\x01>"})
    texts = [
        text.text for text in ElementTree.fromstring(minisearch.plot_pagerank(graph)).iterfind(".//{*}text")
    ]
    assert [texts[place - 1] for place, text in enumerate(texts) if "(trap)" in text] == ["1.0000", "0.7058"]


def test_graphml_is_read_back_with_the_same_ranks(little_web, tmp_path):
    minisearch.export_pagerank(little_web, tmp_path / "web.graphml")
    graph = networkx.read_graphml(tmp_path / "web.graphml")
    assert dict(graph.nodes(data="pagerank")) == minisearch.pagerank(little_web)
    assert graph.size() == len(little_web.link_graph().graph.targets)


def test_csv_cells_are_never_formulas(tmp_path):
    minisearch.export_pagerank(networkx.DiGraph([("=1+1", "@海獭")]), tmp_path / "web.csv")
    pages, links = (
        list(csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("web.csv", "web-links.csv")
    )
    assert [row[0] for row in pages] == ["id", "'@海獭", "'=1+1"]
    assert links[1] == ["'=1+1", "'@海獭", "1.0"]
