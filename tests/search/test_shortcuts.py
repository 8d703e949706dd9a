"""The quick ways of filtering, following links and completing give what the plain ways do."""

import dataclasses
import random

import numpy as np
import pytest

from minisearch.graph.diagnosis import faults_of
from minisearch.graph.inputs import named_graph
from minisearch.index.page_links import PageLinks
from minisearch.search import paths
from minisearch.search.order import highest
from tests.sites import write_records

PIECES = ["/", "/", "a", "B", "Z", "[", "@", "%41", "%2F", "%", "?", "://", "É", "é", "中", "\u212a", "k"]


def index_of(build, folder, records):
    return build(write_records(folder / "records.jsonl", records))


@pytest.mark.parametrize("most_decoded", [0, 1000])
def test_a_path_filter_agrees_with_the_decoded_paths(build, tmp_path, monkeypatch, most_decoded):
    monkeypatch.setattr(paths, "_MOST_DECODED", most_decoded)
    chance, records = random.Random(0), []
    for number in range(300):
        name, other = ("".join(chance.choices(PIECES, k=4)) + str(number) for _ in range(2))
        name = chance.choice(["", "https://a.example/"]) + name
        url = chance.choice(["", name, other, f"https://b.example/{other}", "https://c.example"])
        records.append({"_id": name, "url": url, "text": "words"})
    catalogue = index_of(build, tmp_path, records).reader.catalogue
    decoded = catalogue.paths.tolist()
    for prefix in {path[:size] for path in decoded for size in (0, 1, 2, 4, 99)} | {"nowhere"}:
        assert paths.under_path(catalogue, prefix).tolist() == [path.startswith(prefix) for path in decoded]


def test_links_into_a_page_are_the_same_by_scan_and_by_table(little_web):
    graph = little_web.link_graph().graph
    links, sources = PageLinks(graph.starts, graph.targets), graph.sources()
    for page in list(range(graph.page_count)) * 10:
        places = np.flatnonzero(graph.targets == page)
        assert [found.tolist() for found in links.into(page)] == [sources[places].tolist(), places.tolist()]
    assert "_by_target" in vars(links)


@pytest.mark.parametrize("count", [0, 1, 7, 50, 99])
def test_the_highest_values_start_a_full_sort(count):
    values, tie_breaks = np.random.default_rng(0).integers(5, size=(2, 50))
    assert highest(values, count).tolist() == np.argsort(-values, kind="stable")[:count].tolist()
    assert highest(values, count, tie_breaks).tolist() == np.lexsort((-tie_breaks, -values))[:count].tolist()


def test_chinese_completions_come_from_titles_of_any_mix_of_scripts(build, tmp_path):
    titles = ["", "Plain", "数据库 (SQL) 数据表", "", "한국어", "數據透視表", "勒布朗·詹姆斯🏀", ""]
    records = [{"_id": str(number), "title": title, "text": "words"} for number, title in enumerate(titles)]
    index = index_of(build, tmp_path, records)
    assert index.suggest("数据") == ["数据库", "数据表", "數據透視表"]
    assert index.suggest("勒布") == ["勒布朗·詹姆斯"]


def test_the_traps_that_an_index_stores_are_those_that_its_votes_show(little_web):
    named = named_graph(little_web)
    assert len(named.traps) > 1
    assert faults_of(named).traps == faults_of(dataclasses.replace(named, traps=None)).traps
