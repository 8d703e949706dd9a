import base64
import gzip
import ssl
from pathlib import Path

import pytest
import trustme

from minisearch.sources.crawler.credentials import Credentials
from minisearch.sources.crawler.scope import OUTSIDE, Scope, Start
from tests.sources.crawler.servers import Reply, failing, linking, moved


def sitemap(kind, *addresses):
    entries = "".join(f"<{kind}><loc> {address} </loc></{kind}>" for address in addresses)
    root = "urlset" if kind == "url" else "sitemapindex"
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


@pytest.mark.parametrize("start", ["/docs/", "/docs", "/docs/index.html"])
def test_it_stays_under_the_start_folder(serve, crawl, start):
    home = linking("home", "a", "../blog/", "/docs-old/", "/docs/..%2Fprivate", "%2e%2e/private", "out")
    routes = {
        "/docs": moved("/docs/"),
        "/docs/": home,
        "/docs/index.html": home,
        "/docs/out": moved("/blog/"),
    }
    site = serve(routes, otherwise=linking)
    crawl(site.origin + start)
    assert set(site.pages_asked()) - {start, "/docs/"} == {"/docs/a", "/docs/out"}


def test_nothing_leads_it_to_another_host(serve, crawl):
    other = serve({}, otherwise=linking)
    site = serve(
        {
            "/": linking("home", other.url + "link", "redirect", "refresh", "based"),
            "/redirect": moved(other.url + "redirect"),
            "/refresh": linking("", head=f'<meta http-equiv="refresh" content="0; url={other.url}refresh">'),
            "/based": linking("based", "base", head=f'<base href="{other.url}">'),
            "/robots.txt": f"Sitemap: {other.url}map\nSitemap: /index\nSitemap: /moved",
            "/index": sitemap("sitemap", other.url + "nested"),
            "/moved": moved(other.url + "moved"),
            "/sitemap.xml": sitemap("url", other.url + "listed"),
        }
    )
    report = crawl(site.url)
    outside = {name.removeprefix(other.url) for name, reason in report.skipped if reason == OUTSIDE}
    assert outside == {"link", "redirect", "refresh", "base", "listed"}
    site.routes = {"/robots.txt": moved(other.url + "robots.txt"), "/": moved(other.url)}
    assert f"redirects to {other.url}" in crawl(site.url).failures[0].reason
    assert other.log == []


def test_a_start_that_moves_to_https_is_followed_and_never_back(serve, crawl, tls):
    secure = serve({}, tls=tls)
    plain = serve({}, otherwise=lambda path: moved(secure.origin + path, 301))
    downgraded = secure.origin.replace("https", "http")
    secure.routes = {
        "/docs/": linking("home", "a", f"{downgraded}/docs/b", "/blog"),
        "/docs/a": linking("apple"),
        "/docs/b": linking("banana"),
    }
    report = crawl(plain.url + "docs/")
    assert secure.pages_in(report) == set(secure.routes)
    assert secure.pages_asked() == sorted(secure.routes)
    secure.routes["/docs/"] = moved(plain.url + "docs/")
    plain.log.clear()
    assert crawl(secure.url + "docs/", headers={"Authorization": "Bearer x"}).failures
    assert plain.log == []


@pytest.mark.parametrize(
    ("target", "is_followed"),
    [
        ("https://www.docs.example/a/", True),
        ("http://www.docs.example/a/b", True),
        ("https://docs.example/a/", True),
        ("https://docs.example/", False),
        ("http://docs.example:8080/a/", False),
        ("https://login.docs.example/a/", False),
        ("https://docs.example.other.example/a/", False),
    ],
)
def test_where_a_start_may_move(target, is_followed):
    start = Start("http://docs.example/a/")
    scope = Scope([start], (), ())
    assert scope.refusal(target) == OUTSIDE
    assert scope.follow_move(start, target) == is_followed
    assert (scope.refusal(target) == "") == is_followed


def test_credentials_reach_their_own_origin_and_nothing_else(serve, crawl):
    second = serve({"/": linking("second")})
    first = serve({})
    with_password = first.url.replace("//", "//ann:hunter%402@")
    first.routes = {
        "/": Reply(linking("first", "on", "off", "gone"), headers={"Set-Cookie": "id=hunter3"}),
        "/on": moved(with_password + "landing"),
        "/off": moved(second.url + "landing"),
    }
    report = crawl(with_password, second.url, headers={"X-Token": "hunter4"})
    basic = base64.b64encode(b"ann:hunter@2").decode()
    sent = {(each.headers["Authorization"], each.headers["X-Token"]) for each in first.log}
    assert sent == {(f"Basic {basic}", "hunter4")}
    assert second.asked("/landing")
    assert {(each.headers["Authorization"], each.headers["X-Token"]) for each in second.log} == {(None, None)}
    written = gzip.decompress(Path(report.archive).read_bytes()).decode() + repr(report)
    assert "hunter" not in written
    assert basic not in written


def test_credentials_follow_an_upgrade_but_not_a_downgrade_or_www():
    token = {"X-Token": "t"}
    assert Credentials(["http://docs.example/"], token).headers_for("https://docs.example/a") == token
    assert Credentials(["https://docs.example/"], token).headers_for("http://docs.example/a") == {}
    assert Credentials(["https://docs.example/"], token).headers_for("https://www.docs.example/a") == {}


def test_sitemaps_of_every_kind_are_read(serve, crawl):
    site = serve({}, otherwise=linking)
    site.routes = {
        "/robots.txt": f"Sitemap: {site.url}index.xml",
        "/index.xml": sitemap(
            "sitemap", *(site.url + name for name in ("z.gz", "t.txt", "cut", "index.xml"))
        ),
        "/z.gz": Reply(
            gzip.compress(sitemap("url", site.url + "zipped?a=1&amp;b=2").encode()),
            headers={"Content-Type": "application/gzip"},
        ),
        "/t.txt": f"\ufeff{site.url}plain\r\n",
        "/cut": sitemap("url", site.url + "before", site.url + "after")[:-30],
        "/sitemap.xml": sitemap("url", site.url + "usual"),
    }
    report = crawl(site.url)
    assert site.pages_in(report) == {"/", "/zipped?a=1&b=2", "/plain", "/before", "/usual"}
    assert report.broken == [(site.url + "cut", "a damaged sitemap", site.url + "index.xml")]


def test_endless_sitemaps_end(serve, crawl):
    site = serve({"/": linking("home"), "/robots.txt": ""}, lambda path: sitemap("sitemap", f"{path}x"))
    assert crawl(site.url, limits={"sitemaps": 5}).skipped[0].reason == "beyond the first 5 sitemaps"


def test_links_resolve_against_the_address_after_redirects(serve, crawl):
    site = serve({"/": linking("home", "old"), "/old": moved("/new/x"), "/new/x": linking("x", "y")}, linking)
    assert site.pages_in(crawl(site.url)) == {"/", "/new/x", "/new/y"}


def test_addresses_are_sent_as_they_are_written(serve, crawl):
    site = serve({"/": linking("home", "a%2Fb?q=%26", "中 文")}, otherwise=linking)
    crawl(site.url)
    assert site.pages_asked() == ["/", "/%E4%B8%AD%20%E6%96%87", "/a%2Fb?q=%26"]


def test_trackers_and_sessions_do_not_multiply_pages(serve, crawl):
    spellings = ["a?utm_source=x", "a?fbclid=1#top", "a;jsessionid=F0", "a?PHPSESSID=9&sid=3fa", "a?"]
    site = serve({"/": linking("home", *spellings, "b?x=1&gclid=2&y=2", "b?y=2&x=1", "b?sid=7")}, linking)
    crawl(site.url)
    assert site.pages_asked() == ["/", "/a", "/b?sid=7", "/b?x=1&y=2"]


def test_a_server_that_insists_on_a_session_id_is_crawled(serve, crawl):
    site = serve({"/": moved("/?PHPSESSID=f00"), "/?PHPSESSID=f00": linking("home")})
    assert site.pages_in(crawl(site.url)) == {"/"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclude": ("old",)}, {"/", "/api/a", "/api/b", "/api/c", "/older"}),
        ({"exclude": ("/old/*", "*/b")}, {"/", "/api/a", "/api/old/y", "/older"}),
        ({"include": ("/api",), "exclude": ("old",)}, {"/", "/api/a", "/api/b", "/api/c"}),
        ({"max_depth": 0}, {"/"}),
        ({"max_depth": 2, "include": ("api",)}, {"/", "/api/a", "/api/b", "/api/old/y"}),
        ({"max_pages": 3}, {"/", "/api/a", "/old/x"}),
    ],
)
def test_options_narrow_a_crawl(serve, crawl, options, expected):
    routes = {"/": linking("home", "api/a", "old/x", "older", "api/old/y"), "/api/a": linking("a", "b")}
    site = serve(routes | {"/api/b": linking("b", "c")}, otherwise=linking)
    assert site.pages_in(crawl(site.url, **options)) == set(site.pages_asked()) == expected


def test_only_pages_count_towards_the_limit(serve, crawl):
    site = serve({"/": linking("home", *range(9), "a", "b"), "/a": linking("a"), "/b": linking("b")})
    report = crawl(site.url, max_pages=2)
    assert (site.pages_in(report), report.reached_page_limit) == ({"/", "/a"}, True)
    assert not crawl(site.url, max_pages=3).reached_page_limit


def test_the_report_names_broken_links_and_what_was_skipped(serve, crawl):
    site = serve(
        {
            "/": linking("home", "gone", "error", "loop", "logo.png", "data", "mailto:a@docs.example"),
            "/error": failing(500),
            "/loop": moved("/back"),
            "/back": moved("/loop"),
            "/data": Reply("{}", headers={"Content-Type": "application/json"}),
        }
    )
    report = crawl(site.url)
    reasons = {"error": "HTTP 500", "gone": "HTTP 404", "loop": "redirects without end"}
    assert report.broken == [(site.url + name, reason, site.url) for name, reason in reasons.items()]
    assert report.skipped == [(site.url + name, "not a page or document") for name in ("data", "logo.png")]
    assert not report.failures


def test_an_untrusted_certificate_is_refused(serve, crawl):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    site = serve({"/": linking("home")}, tls=context)
    assert "certificate is not trusted" in crawl(site.url).failures[0].reason
    assert not site.log


def test_a_link_that_is_only_a_query_stays_on_its_own_page(serve, crawl):
    site = serve(
        {"/": linking("home", "a", "b"), "/a": linking("a", "?x=1"), "/b": linking("b", "?x=1")}, linking
    )
    assert site.pages_in(crawl(site.url)) == {"/", "/a", "/b", "/a?x=1", "/b?x=1"}
