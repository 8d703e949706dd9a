import gc
import weakref

import networkx as nx
import pytest

from minisearch.search.link_map import MOST_PAGES, link_map
from minisearch.search.neighbourhood import neighbourhood
from tests.sites import page

PROFILE = "wiki.example/people/lebron-james.html"


def linking(name, *targets):
    return page(
        name, f"<p>All about {name}: " + " ".join(f'<a href="{to}.html">{to}</a>' for to in targets) + "</p>"
    )


@pytest.fixture(scope="module")
def large_site(index_site):
    """A ring too long to show, with a trap and a dangling page that are weaker than any page of it."""
    count = MOST_PAGES + 20
    links = {f"ring{at}": [f"ring{(at + 1) % count}"] for at in range(count)}
    links["ring0"] += ["ring20", "ring40", "ring60", "ring80", "door"]
    links |= {"door": ["ring10", "ring30", "ring50", "end", "loop"], "end": [], "loop": ["loop"]}
    return index_site({f"{name}.html": linking(name, *targets) for name, targets in links.items()})


@pytest.mark.parametrize("most", [1, 1000])
def test_the_parts_of_every_pages_rank_add_up(little_web, most):
    for name in little_web.link_graph().ids:
        around = neighbourhood(little_web, name, most)
        parts = [around.from_other_sources, around.from_jumps, around.from_dead_ends]
        parts += [source.passed for source in around.sources]
        assert sum(parts) == pytest.approx(little_web.page(name).pagerank, abs=1e-8)


def test_both_ends_of_a_link_agree_on_what_it_carries(little_web):
    around = neighbourhood(little_web, PROFILE, 3)
    assert len(around.sources) + around.other_sources == little_web.page(PROFILE).links_in_total
    assert (
        around.sources == sorted(neighbourhood(little_web, PROFILE, 99).sources, key=lambda s: -s.passed)[:3]
    )
    for source, passed in around.sources:
        assert (around.page, passed) in neighbourhood(little_web, source.id, 99).targets
    assert neighbourhood(little_web, "no such page") is None


def test_a_small_web_is_shown_whole_with_its_faults_marked(little_web):
    chart = link_map(little_web)
    kinds = {each.id: each.kind for each in chart.pages}
    assert len(kinds) == chart.total == len(little_web)
    assert kinds[PROFILE] == "page"
    assert kinds["shop.example/size-chart.html"] == "dangling"
    assert kinds["scores.example/index.html"] == kinds["best-hoops.example/lebron.html"] == "trap"
    assert chart.links
    for source, target in chart.links:
        assert chart.pages[target].id in [to.id for to in little_web.page(chart.pages[source].id).links_out]


def test_a_large_site_keeps_places_for_weak_traps_and_dangling_pages(large_site):
    chart = link_map(large_site)
    assert (len(chart.pages), chart.total, chart.dangling, chart.trapped) == (
        MOST_PAGES,
        len(large_site),
        1,
        1,
    )
    assert {(each.id, each.kind) for each in chart.pages[-2:]} == {
        ("end.html", "dangling"),
        ("loop.html", "trap"),
    }
    ranks = sorted(large_site.link_graph().ranks, reverse=True)
    assert [each.rank for each in chart.pages[:-2]] == ranks[: MOST_PAGES - 2]
    assert chart.pages[-2].rank < ranks[MOST_PAGES]


def test_linked_pages_are_never_drawn_as_islands(little_web):
    chart = link_map(little_web, {"site": "wiki.example"})
    drawn = nx.Graph(chart.links)
    assert len(drawn) == len(chart.pages) and nx.is_connected(drawn)


def test_a_facet_narrows_the_map(little_web):
    chart = link_map(little_web, {"site": "best-hoops.example"})
    assert {each.id.partition("/")[0] for each in chart.pages} == {"best-hoops.example"}
    assert chart.total == chart.facets["site"]["best-hoops.example"] == 7
    assert link_map(little_web, {"site": "nowhere.example"}).pages == ()


def test_a_map_is_repeatable_and_kept_only_as_long_as_its_index(little_web):
    reopened = type(little_web)(little_web.reader, little_web.settings)
    assert link_map(reopened) is link_map(reopened)
    assert link_map(reopened) == link_map(little_web)
    alive = weakref.ref(reopened)
    del reopened
    gc.collect()
    assert alive() is None
