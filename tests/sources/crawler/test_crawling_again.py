import gzip
import itertools
import socket
from pathlib import Path

import pytest

from minisearch.errors import StorageError
from tests.sources.crawler.servers import HANG_UP, Reply, archived, failing, linking, moved

FRUIT = ("apple", "banana", "cherry", "damson", "elder", "fig", "grape")


@pytest.fixture
def site(serve):
    routes = {"/": linking("home", "hub", *FRUIT), "/hub": linking("hub", "leaf"), "/leaf": linking("leaf")}
    return serve(routes | {f"/{name}": linking(name) for name in FRUIT})


def test_unchanged_pages_are_not_sent_again_and_their_links_are_followed(site, crawl):
    dated = {"ETag": None, "Last-Modified": "Mon, 05 Jan 2026 00:00:00 GMT"}
    site.routes["/fig"] = Reply(linking("fig"), headers=dated)
    crawl(site.url)
    site.log.clear()
    site.routes |= {"/leaf": linking("leaf", "bud"), "/bud": linking("bud"), "/apple": failing(410)}
    report = crawl(site.url)
    assert {each.path for each in site.log if each.status == 200} == {"/leaf", "/bud"}
    assert (report.new, report.changed, report.unchanged, report.removed) == (1, 1, 8, [site.url + "apple"])
    assert archived(report)[site.url + "leaf"][1].decode() == site.routes["/leaf"]
    assert archived(report)[site.url + "fig"][1].decode() == linking("fig")


def test_a_304_can_bring_noindex(site, crawl):
    crawl(site.url)
    site.routes["/fig"] = Reply(linking("fig"), headers={"X-Robots-Tag": "noindex"})
    assert archived(crawl(site.url))[site.url + "fig"][0]["X-Robots-Tag"] == "noindex"
    assert site.asked("/fig")[-1].status == 304


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"/leaf": failing(404)}, {}),
        ({"/leaf": failing(403)}, {}),
        ({"/leaf": moved("/fig")}, {}),
        ({"/hub": linking("hub")}, {}),
        ({"/robots.txt": "User-agent: *\nDisallow: /leaf"}, {}),
        ({}, {"exclude": ("leaf",)}),
        ({"/leaf": failing(404)}, {"max_depth": 1}),
    ],
)
def test_a_page_that_is_gone_is_dropped(site, crawl, change, options):
    crawl(site.url)
    site.routes |= change
    report = crawl(site.url, **options)
    assert (report.removed, report.failures) == ([site.url + "leaf"], [])
    assert "/leaf" not in site.pages_in(report)


@pytest.mark.parametrize(
    ("change", "options"),
    [({}, {"max_pages": 2}), ({}, {"max_depth": 1}), ({"/hub": failing(500)}, {}), ({"/hub": HANG_UP}, {})],
)
def test_a_page_that_was_not_reached_stays(site, crawl, change, options):
    before = site.pages_in(crawl(site.url))
    site.routes |= change
    report = crawl(site.url, **options)
    assert (site.pages_in(report), report.failures) == (before, [])


def test_pages_stay_when_their_sitemap_fails(site, crawl):
    site.routes |= {"/sitemap.xml": site.url + "listed", "/listed": linking("listed")}
    crawl(site.url)
    site.routes["/sitemap.xml"] = failing(500)
    assert "/listed" in site.pages_in(crawl(site.url))


def to_login(path):
    return linking("Sign in") if path.startswith("/login") else moved(f"/login?next={path}")


@pytest.mark.parametrize(
    ("answer", "spares_home", "reason"),
    [
        (failing(404), False, "HTTP 404"),
        (failing(401), False, "HTTP 401"),
        (failing(503), False, "HTTP 503"),
        (HANG_UP, False, "the connection failed"),
        (to_login, False, "most of its pages redirect to"),
        (linking("Back soon"), False, "one and the same page"),
        (failing(404), True, "only 1 of its 10 pages"),
        (failing(403), True, "most of its pages are refused"),
        (failing(500), True, "gave errors"),
        (to_login, True, "most of its pages redirect to"),
    ],
)
def test_a_failing_site_keeps_its_pages(site, crawl, answer, spares_home, reason):
    before = archived(crawl(site.url))
    site.routes = {"/": site.routes["/"], "/robots.txt": "", "/sitemap.xml": ""} if spares_home else {}
    site.otherwise = answer
    report = crawl(site.url)
    assert reason in report.failures[0].reason
    assert archived(report) == before
    assert report.removed == []


def test_losses_can_be_accepted_but_never_the_last_page(site, crawl):
    crawl(site.url)
    site.routes = {"/": linking("all that is left")}
    report = crawl(site.url, accept_losses=True)
    assert (site.pages_in(report), report.failures) == ({"/"}, [])
    site.routes = {}
    assert site.pages_in(crawl(site.url, accept_losses=True)) == {"/"}


def test_one_site_being_down_does_not_hold_back_another(site, serve, crawl):
    other = serve({"/": linking("other", "a"), "/a": linking("a")})
    crawl(site.url, other.url)
    other.routes, other.otherwise, site.routes["/fig"] = {}, failing(500), linking("ripe")
    report = crawl(other.url, site.url)
    assert (report.changed, report.kept, [each.start for each in report.failures]) == (1, 2, [other.url])


def test_the_archive_does_not_grow(serve, crawl):
    nights = itertools.count()
    site = serve({"/": lambda path: linking("home", "a", f"b?night={next(nights)}")}, otherwise=linking)
    reports = [crawl(site.url) for _ in range(4)]
    assert set(archived(reports[-1])) == {site.url, site.url + "a", site.url + "b?night=3"}
    assert sorted(
        path.suffix for path in Path(reports[-1].archive).parent.iterdir() if path.stat().st_size
    ) == [".gz"]


def test_a_compressed_page_is_archived_so_that_others_can_read_it(serve, crawl):
    site = serve({"/": Reply(gzip.compress(b"<p>packed"), headers={"Content-Encoding": "gzip"})})
    assert archived(crawl(site.url))[site.url][1] == b"<p>packed"


class InterruptError(Exception):
    pass


@pytest.mark.parametrize("lost_bytes", [0, 20])
def test_an_interrupted_crawl_resumes(site, crawl, tmp_path, lost_bytes):
    def interrupt(stage, done, total):
        if done > 5:
            raise InterruptError

    with pytest.raises(InterruptError):
        crawl(site.url, progress=interrupt, limits={"connections": 1})
    (journal,) = tmp_path.glob("crawls/*.journal")
    journal.write_bytes(journal.read_bytes()[: journal.stat().st_size - lost_bytes])
    report = crawl(site.url)
    assert site.pages_in(report) == set(site.routes)
    assert len(site.pages_asked()) == len(site.routes) + bool(lost_bytes)
    assert report.resumed == 6 - bool(lost_bytes)


def test_two_crawls_cannot_share_an_archive(site, crawl):
    with pytest.raises(StorageError, match="Another process is crawling"):
        crawl(site.url, progress=lambda *counts: crawl(site.url))


def test_a_refused_connection_is_named(crawl):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        report = crawl(f"http://127.0.0.1:{deaf.getsockname()[1]}/", limits={"response_seconds": 2})
    assert "cannot connect" in report.failures[0].reason
