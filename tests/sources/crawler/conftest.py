import ssl
from dataclasses import replace

import aiohttp.connector
import pytest
import trustme

from minisearch.sources.crawler.credentials import Credentials
from minisearch.sources.crawler.options import Limits, Options
from minisearch.sources.crawler.run import crawl_to_archive
from minisearch.sources.crawler.scope import Start
from tests.sources.crawler.servers import Site

IMPATIENT = Limits(back_off_seconds=0.001)


@pytest.fixture
def serve():
    sites = []

    def start(*arguments, **options):
        sites.append(Site(*arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def tls(monkeypatch):
    """A server's TLS context, with a certificate that the crawler trusts during the test."""
    authority = trustme.CA()
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.issue_cert("127.0.0.1").configure_cert(server)
    authority.configure_trust(client)
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", client)
    return server


@pytest.fixture
def crawl(tmp_path):
    """Crawl without building an index. A second call is a re-crawl."""

    def run(*urls, headers=None, progress=lambda *counts: None, limits=None, delay=0, **options):
        chosen = Options(delay=delay, limits=replace(IMPATIENT, **(limits or {})), **options)
        starts, credentials = [Start(url) for url in urls], Credentials(urls, headers or {})
        return crawl_to_archive(starts, tmp_path / "crawls", chosen, credentials, progress)

    return run
