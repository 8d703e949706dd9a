import networkx
import pytest

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.errors import UsageError
from tests.sites import page, write_site

PROFILE = "wiki.example/people/lebron-james.html"


def ranks_of(index):
    graph = index.link_graph()
    return dict(zip(graph.ids, graph.ranks.tolist(), strict=True))


@pytest.fixture
def ranks(build, tmp_path):
    return lambda pages, **mends: ranks_of(build(write_site(tmp_path / "site", pages), mends=mends))


def link(target, text="see", more=""):
    return f'<p>For more, <a href="{target}" {more}>{text}</a></p>'


@pytest.mark.parametrize(
    ("mend", "deserving", "undeserving", "also_off"),
    [
        ("navigation", "tiyu.example/qiuyuan/lebulang.html", "wiki.example/index.html", []),
        ("advertising", "shop.example/index.html", "social.example/share.html", []),
        ("freshness", "news.example/features/thunder-first-title.html", "shop.example/index.html", []),
        ("traps", PROFILE, "ads.example/index.html", ["advertising", "navigation"]),
    ],
)
def test_on_the_fixtures_each_mend_puts_a_wrong_order_right(build, mend, deserving, undeserving, also_off):
    others = dict.fromkeys(also_off, False)
    without, mended = (ranks_of(build(FIXTURES, mends=others | {mend: is_on})) for is_on in (False, True))
    assert without[deserving] < without[undeserving]
    assert mended[deserving] > mended[undeserving]
    assert sum(mended.values()) == pytest.approx(1)


def test_the_stored_ranks_are_networkx_s_for_the_stored_votes_and_jumps(little_web):
    ranked = little_web.link_graph()
    graph = networkx.DiGraph()
    graph.add_nodes_from(range(len(ranked.ids)))
    graph.add_weighted_edges_from(
        zip(ranked.graph.sources(), ranked.graph.targets, ranked.graph.weights, strict=True)
    )
    # What a page's votes leave of a full one goes to a dangling extra page, and so to the jumps.
    unspent = [
        (number, "nowhere", 1 - cast) for number, cast in graph.out_degree(weight="weight") if cast < 1
    ]
    graph.add_weighted_edges_from(unspent)
    expected = networkx.pagerank(
        graph, personalization=dict(enumerate(ranked.jumps)), tol=1e-14, max_iter=500
    )
    total = 1 - expected.pop("nowhere")
    assert sum(abs(ranked.ranks[number] - rank / total) for number, rank in expected.items()) < 1e-9


def test_a_menu_on_every_page_counts_less_than_a_few_links_in_the_text(ranks):
    pages = {"about.html": page("About", "us"), "guide.html": page("Guide", "it")}
    for number in range(10):
        body = f'<nav><a href="about.html">About</a></nav><p>Story {number}'
        pages[f"p{number}.html"] = page(f"P{number}", body + link("guide.html") * (number < 3))
    assert ranks(pages)["guide.html"] > ranks(pages)["about.html"]
    assert ranks(pages, navigation=False)["guide.html"] < ranks(pages, navigation=False)["about.html"]


def test_a_link_from_another_site_counts_more(ranks):
    found = ranks(
        {
            "a.example/post.html": page("Post", link("near.html") + link("https://b.example/far.html")),
            "a.example/near.html": page("Near", "one"),
            "b.example/far.html": page("Far", "two"),
        }
    )
    assert found["b.example/far.html"] > found["a.example/near.html"]


def test_a_link_on_most_pages_counts_less_even_amid_their_own_text(ranks):
    pages = {"staff.html": page("Staff", "us"), "topic.html": page("Topic", "it")}
    for number in range(6):
        byline = f'<p>Story {number}, by <a href="staff.html">our staff</a></p>'
        pages[f"p{number}.html"] = page(
            f"P{number}", byline + link("topic.html", f"part {number}") * (number < 4)
        )
    assert ranks(pages)["topic.html"] > ranks(pages)["staff.html"]
    assert ranks(pages, navigation=False)["topic.html"] < ranks(pages, navigation=False)["staff.html"]


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/do/print.html" rel="sponsored">zebra</a>',
        '<div class="box ad"><a href="/do/print.html">zebra</a></div>',
        '<a href="/do/print.html">Sponsored: zebra</a>',
        '<a href="/do/print.html">Print this zebra</a>',
        '<a href="/do/print.html">分享 zebra</a>',
    ],
)
def test_an_advert_or_a_button_passes_no_rank_and_no_anchor_text(index_site, markup):
    index = index_site({"a.html": page("A", f"<p>Story</p>{markup}"), "do/print.html": page("B", "other")})
    assert index.report.links == 0
    assert "do/print.html" not in dict(index.rank("zebra"))


def test_a_link_about_printing_is_an_ordinary_link(index_site):
    sentence = 'To see the value as it changes, <a href="print.html">print</a> it.'
    body = f'<p>{sentence}</p><ul><li><a href="output.html">Print</a></ul>'
    index = index_site(
        {"a.html": page("A", body), "print.html": page("B", "x"), "output.html": page("C", "y")}
    )
    assert index.report.links == 2


def test_a_head_start_fades_with_age_counted_from_the_newest_page(ranks):
    dates = {"new": "2011-06-30T10:00:00Z", "recent": "2011/05/20", "old": "2008-01", "odd": "2011-13-45"}
    meta = '<meta property="article:published_time" content="{}">'
    found = ranks({f"{name}.html": meta.format(date) + f"<p>{name}" for name, date in dates.items()})
    assert found["new.html"] > found["recent.html"] > 2 * found["old.html"]
    assert found["old.html"] == pytest.approx(found["odd.html"])


def small_site():
    pages = {
        f"p{number}.html": page(f"P{number}", link("index.html", f"home {number}")) for number in range(8)
    }
    return pages | {"index.html": page("Home", "".join(link(name, name) for name in pages))}


@pytest.mark.parametrize("way_out", ["", link("../p1.html")])
def test_a_farm_bigger_than_the_site_is_not_on_top(ranks, way_out):
    farm = {
        f"f/{number}.html": page(f"F{number}", link("spam.html", f"buy {number}")) for number in range(25)
    }
    farm["f/spam.html"] = page("Spam", "".join(link(f"/{name}", name) for name in farm) + way_out)
    for traps, top in ((False, "f/spam.html"), (True, "index.html")):
        found = ranks(small_site() | farm, traps=traps)
        assert max(found, key=found.get) == top


def test_a_trap_that_is_the_only_way_on_is_not_on_top(ranks):
    chain = {f"p{number}.html": page(f"P{number}", link(f"p{number + 1}.html")) for number in range(8)}
    chain["p8.html"] = page("P8", link("p7.html"))
    without, mended = ranks(chain, traps=False), ranks(chain)
    assert without["p7.html"] > 3 * without["p6.html"]
    assert mended["p7.html"] < mended["p6.html"]


def test_switches_are_remembered_until_replaced(tmp_path):
    site, path = (
        write_site(tmp_path / "site", {"a.html": link("b.html", more="rel=ugc"), "b.html": "b"}),
        tmp_path / "index",
    )
    assert minisearch.build_index(site, path).links == 0
    assert minisearch.build_index([], path, mends={"advertising": False}).links == 1
    assert minisearch.build_index(site, path).links == 1
    assert minisearch.build_index(site, path, replace=True).links == 0
    with pytest.raises(UsageError, match="Unknown mend 'ads'"):
        minisearch.build_index([], path, mends={"ads": False})


def test_broken_links_are_those_to_missing_pages_of_the_indexed_sites(index_site):
    targets = [
        "gone.html",
        "gone.html#part",
        "old/",
        "logo.png",
        "https://elsewhere.example/x.html",
        "mailto:a@b.example",
    ]
    index = index_site({"a.html": page("A", "".join(map(link, targets)))})
    assert index.link_graph().broken == [(0, "/gone.html"), (0, "/old")]
