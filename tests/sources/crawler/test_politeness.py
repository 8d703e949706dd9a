"""Waits are checked only from below: a slow machine can make them longer, never shorter."""

import email.utils
import threading
import time

import pytest

from minisearch.sources.crawler.pacing import retry_after_seconds
from tests.sources.crawler.servers import HANG_UP, Reply, failing, in_turn, linking, moved

THREE = {"/": linking("home", "a", "b"), "/a": linking("apple"), "/b": linking("banana")}


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("User-agent: *\nDisallow: /a", {"/", "/b"}),
        ("\ufeffUser-agent: *\nDisallow: /a", {"/", "/b"}),
        ("User-agent: *\rDisallow: /*b$\r", {"/", "/a"}),
        ("User-agent: *\nDisallow: /\nAllow: /$\nAllow: /b", {"/", "/b"}),
        ("User-agent: mini\nDisallow: /a\n\nUser-agent: *\nDisallow: /b", {"/", "/a"}),
        ("User-agent: *\nDisallow: /\n\nUser-agent: MiniSearch/1.0\nDisallow: /b", {"/", "/a"}),
        ("User-agent: minisearch\nDisallow: /a\nUser-agent: minisearch\nDisallow: /b", {"/"}),
        (failing(404), set(THREE)),
        (failing(403), set(THREE)),
        (moved("/rules"), {"/", "/a"}),
        (moved("/robots.txt"), set(THREE)),
    ],
)
def test_robots_rules(serve, crawl, rules, allowed):
    site = serve(THREE | {"/robots.txt": rules, "/rules": "User-agent: *\nDisallow: /b"})
    report = crawl(site.url)
    assert set(site.pages_asked()) - {"/rules"} == allowed
    forbidden = [(site.origin + path, "disallowed by robots.txt") for path in sorted(THREE.keys() - allowed)]
    assert report.skipped == forbidden


@pytest.mark.parametrize("rules", [failing(500), failing(429), HANG_UP, "User-agent: *\nCrawl-delay: 86400"])
def test_nothing_is_fetched_without_usable_rules(serve, crawl, rules):
    site = serve(THREE | {"/robots.txt": rules})
    report = crawl(site.url)
    assert {each.path for each in site.log} == {"/robots.txt"}
    assert "robots.txt" in report.failures[0].reason


def test_the_opening_of_a_huge_robots_file_is_obeyed(serve, crawl):
    site = serve(THREE | {"/robots.txt": "User-agent: *\nDisallow: /a\n" + "# padding\n" * 100_000})
    assert site.pages_in(crawl(site.url)) == {"/", "/b"}


@pytest.mark.parametrize(("rules", "delay"), [("User-agent: *\nCrawl-delay: 0.05", 0), ("", 0.05)])
def test_requests_are_spaced(serve, crawl, rules, delay):
    site = serve(THREE | {"/robots.txt": rules})
    started = time.monotonic()
    crawl(site.url, delay=delay)
    assert len(site.log) == 5
    assert all(each.moment - started >= 0.05 * place for place, each in enumerate(site.log))


def test_pages_are_fetched_together(serve, crawl):
    both_asked = threading.Barrier(2, timeout=10)

    def once_both_are_asked(path):
        both_asked.wait()
        return linking(path)

    site = serve({"/": THREE["/"], "/a": once_both_are_asked, "/b": once_both_are_asked})
    assert site.pages_in(crawl(site.url)) == set(THREE)


def test_it_says_who_it_is_and_returns_no_cookies(serve, crawl):
    site = serve(THREE | {"/": Reply(THREE["/"], headers={"Set-Cookie": "visitor=1"})})
    crawl(site.url)
    assert all(each.headers["User-Agent"].startswith("minisearch ") for each in site.log)
    assert not any("Cookie" in each.headers for each in site.log)


def test_retry_after_is_waited_out(serve, crawl):
    site = serve(THREE | {"/a": in_turn(failing(429, Retry_After="1"), THREE["/a"])})
    assert site.pages_in(crawl(site.url)) == set(THREE)
    refused, served = site.asked("/a")
    assert served.moment - refused.moment >= 1


def test_retry_after_may_be_a_date_or_nonsense():
    assert 3000 < retry_after_seconds(email.utils.formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert retry_after_seconds("soon") == 0


def test_a_host_that_asks_for_a_day_is_left_alone(serve, crawl):
    site = serve(THREE | {"/a": failing(503, Retry_After="86400")})
    report = crawl(site.url, limits={"connections": 1})
    assert site.pages_asked() == ["/", "/a"]
    assert "86400" in report.failures[0].reason


@pytest.mark.parametrize("status", [429, 500, 503])
def test_each_retry_waits_twice_as_long(serve, crawl, status):
    site = serve(THREE | {"/a": in_turn(failing(status), failing(status), THREE["/a"])})
    assert not crawl(site.url, limits={"back_off_seconds": 0.06}).broken
    first, second, third = (each.moment for each in site.asked("/a"))
    assert second - first >= 0.06
    assert third - second >= 0.12


def test_a_host_that_goes_down_is_not_asked_for_every_page(serve, crawl):
    site = serve({"/": in_turn(linking("home", *range(200)), failing(500))}, otherwise=failing(500))
    site.routes["/robots.txt"] = failing(404)
    report = crawl(site.url)
    assert len(set(site.pages_asked())) < 40
    assert "stopped answering" in report.failures[0].reason


def test_a_run_of_broken_pages_does_not_end_the_crawl(serve, crawl):
    site = serve({"/": linking("home", *range(25), "a"), "/a": THREE["/a"], "/robots.txt": ""}, failing(500))
    assert site.pages_in(crawl(site.url)) == {"/", "/a"}


@pytest.mark.parametrize(
    ("home", "is_followed"),
    [
        (Reply(THREE["/"], headers={"X-Robots-Tag": "nofollow"}), False),
        (Reply(THREE["/"], headers={"X-Robots-Tag": "minisearch: none"}), False),
        (Reply(THREE["/"], headers={"X-Robots-Tag": "otherbot: nofollow"}), True),
        (Reply(THREE["/"], headers={"X-Robots-Tag": "noindex"}), True),
        (linking("home", "a", head='<meta name="robots" content="nofollow">'), False),
        ('<a rel="nofollow" href="a">apple</a>', False),
    ],
)
def test_nofollow(serve, crawl, home, is_followed):
    site = serve(THREE | {"/": home})
    crawl(site.url)
    assert bool(site.asked("/a")) == is_followed
