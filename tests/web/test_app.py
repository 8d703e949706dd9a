import html
import re
from xml.etree import ElementTree

import pytest

import minisearch
from minisearch.errors import UsageError
from minisearch.web import live


def addresses(response):
    return [
        html.unescape(found) for found in re.findall(r'(?:href|src|action|source)="([^"]*)"', response.text)
    ]


def test_only_named_origins_may_read(client, web_index):
    def allowed(client, origin):
        return client.get("/api/search?q=a", headers={"Origin": origin}).access_control_allow_origin

    sharing = minisearch.create_app(web_index, allow_origins=["HTTPS://Docs.example:443/"]).test_client()
    assert allowed(sharing, "https://docs.example") == "https://docs.example"
    assert allowed(sharing, "https://docs.example.other.example") is None
    assert allowed(client, "https://docs.example") is None
    assert "Origin" in sharing.get("/api/health").vary


@pytest.mark.parametrize("origin", ["*", "docs.example", "https://docs.example/guide", "https://*.example"])
def test_what_is_not_an_origin_is_refused(web_index, origin):
    with pytest.raises(UsageError, match="origin"):
        minisearch.create_app(web_index, allow_origins=[origin])


@pytest.mark.parametrize("path", ["/", "/api/health", "/missing", "/static/icon.svg"])
def test_every_response_has_a_strict_policy(client, path):
    with client.get(path) as response:
        assert response.content_security_policy.default_src == "'none'"
        assert "unsafe" not in response.headers["Content-Security-Policy"]


def test_links_stay_under_the_servers_script_name(client):
    for path in ("/search?q=LeBron", "/page?id=wiki.example/index.html", "/widget?q=LeBron", "/missing"):
        found = addresses(client.get(path, base_url="http://localhost/find"))
        local = [address for address in found if not address.startswith(("http", "#"))]
        assert local and all(address.startswith("/find/") for address in local)


@pytest.mark.parametrize("passed_on", ["", "/search"])
def test_a_proxy_may_strip_the_prefix_or_not(web_index, passed_on):
    proxied = minisearch.create_app(web_index, public_url="https://docs.example/search/").test_client()
    assert "/search/static/page.css" in addresses(proxied.get(f"{passed_on}/search?q=LeBron"))
    description = ElementTree.fromstring(proxied.get(f"{passed_on}/opensearch.xml").data)
    page, suggestions = (url.get("template") for url in description.findall("{*}Url"))
    assert page == "https://docs.example/search/search?q={searchTerms}"
    query, completions = proxied.get(suggestions.format(searchTerms="lebr")).json
    assert (query, completions[0]) == ("lebr", "lebron")


def test_the_request_after_a_rebuild_sees_it(publish):
    client = minisearch.create_app(publish("otter")).test_client()
    assert client.get("/api/search?q=otter").json["total"] == 1
    publish("otter", "sea otter")
    assert client.get("/api/search?q=otter").json["total"] == 2


def test_a_damaged_rebuild_leaves_the_last_good_index_serving(publish, monkeypatch, caplog):
    monkeypatch.setattr(live, "RETRY_SECONDS", 0)
    path = publish("otter")
    client = minisearch.create_app(path).test_client()
    before = set(path.rglob("*"))
    publish("otter", "sea otter")
    for file in set(path.rglob("*")) - before:
        if file.is_file():
            file.write_bytes(b"")
    assert client.get("/api/search?q=otter").json["hits"][0]["snippet"] == "otter"
    assert client.get("/page?id=0").status_code == 200
    assert client.get("/api/health").json == {"status": "stale", "pages": 1}
    assert caplog.text.count("Still serving the previous index") == 1
    publish("otter", "sea otter", "river otter")
    assert client.get("/api/health").json == {"status": "ok", "pages": 3}
