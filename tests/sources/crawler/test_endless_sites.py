import datetime
import gzip
import itertools
import time

import pytest

from minisearch.sources.crawler import traps
from tests.sources.crawler.servers import Reply, linking, moved

SAFETY_NET = 1500


def calendar(path):
    month = int(path.rpartition("=")[2])
    title = datetime.date(month // 12, month % 12 + 1, 1).strftime("%B %Y: no events")
    return linking(title, f"?month={month - 1}", f"?month={month + 1}")


@pytest.mark.parametrize(
    ("entrance", "trap", "reason"),
    [
        ("calendar?month=24000", calendar, traps.REPETITIVE),
        ("more/", lambda path: linking(path, "more/"), traps.GROWING),
        ("list?a", lambda path: linking(path, path + "&sort=up"), traps.GROWING),
        ("x", lambda path: linking(path, path + "x" * 100), traps.GROWING),
        ("x/", lambda path: linking("the same", "a/", "b/", "c/"), traps.REPETITIVE),
    ],
)
def test_a_trap_ends_by_itself_and_is_reported(serve, crawl, entrance, trap, reason):
    routes = {"/": linking("home", entrance, "real"), "/real": linking("real")}
    site = serve(routes | {"/robots.txt": "", "/sitemap.xml": ""}, otherwise=trap)
    report = crawl(site.url, max_pages=SAFETY_NET)
    assert not report.reached_page_limit
    assert reason in {each.reason for each in report.skipped}
    assert site.asked("/real")


def test_a_series_that_always_says_something_new_ends_at_the_depth_limit(serve, crawl, monkeypatch):
    monkeypatch.setattr(traps, "MAX_LINK_DEPTH", 20)
    site = serve({"/robots.txt": "", "/sitemap.xml": ""}, lambda path: linking(path, f"{path}x"))
    report = crawl(site.url)
    assert (report.pages, report.skipped[0].reason) == (21, traps.TOO_DEEP)


def test_a_long_numbered_series_is_no_trap(serve, crawl):
    chapters = {f"/{n}": linking(f"Chapter {n} of topic{n}", min(n + 1, 150)) for n in range(151)}
    site = serve(chapters | {"/": linking("home", 0)})
    assert crawl(site.url).pages == 152


def test_endless_redirects_end(serve, crawl):
    site = serve({"/": linking("home", "x"), "/robots.txt": "", "/sitemap.xml": ""}, lambda p: moved(p + "x"))
    assert crawl(site.url).broken == [(site.url + "x", "redirects without end", site.url)]


def dripping():
    for _ in range(200):
        yield b"<p>"
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "seconds", "reason"),
    [
        (lambda: Reply(dripping()), 1, "took more than 1 s"),
        (lambda: Reply(itertools.repeat(b"<p>" * 9999, 2000)), 60, "larger than 1 MB"),
        (
            lambda: Reply(gzip.compress(b" " * (20 << 20)), headers={"Content-Encoding": "gzip"}),
            60,
            "larger than 1 MB",
        ),
    ],
)
def test_a_response_is_cut_off_at_the_limits(serve, crawl, reply, seconds, reason):
    site = serve({"/": linking("home", "bad", "good"), "/bad": reply(), "/good": linking("good")})
    report = crawl(site.url, limits={"response_seconds": seconds, "response_bytes": 1 << 20})
    assert site.pages_in(report) == {"/", "/good"}
    assert report.skipped == [(site.url + "bad", f"cut off: {reason}")]
    assert len(site.asked("/bad")) == 1


def test_half_a_body_is_not_kept_but_a_long_header_is_no_obstacle(serve, crawl):
    home = Reply(
        linking("home", "half"), headers={"Content-Security-Policy": "x" * 20_000, "ETag": "caf\xe9"}
    )
    site = serve({"/": home, "/half": lambda path: Reply(iter([b"<p>"]), headers={"Content-Length": "99"})})
    report = crawl(site.url)
    assert site.pages_in(report) == {"/"}
    assert report.broken[0].reason == "the body is incomplete or damaged"
