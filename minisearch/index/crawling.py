"""From an address to an index: crawl into the index's folder, then build."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from minisearch.errors import UsageError
from minisearch.index.build import add_sources
from minisearch.index.generations import CRAWLS, writing
from minisearch.index.report import BuildReport
from minisearch.sources.crawler.credentials import Credentials
from minisearch.sources.crawler.options import DEFAULT_DELAY, DEFAULT_MAX_PAGES, Limits, Options
from minisearch.sources.crawler.report import CrawlReport
from minisearch.sources.crawler.run import crawl_to_archive
from minisearch.sources.crawler.scope import Start
from minisearch.sources.source import Progress


@dataclass(frozen=True)
class CrawlResult:
    crawl: CrawlReport
    build: BuildReport | None  # None when the site has never served a page


def crawl(
    urls: str | Iterable[str],
    path: str | os.PathLike[str],
    *,
    max_pages: int = DEFAULT_MAX_PAGES,
    max_depth: int | None = None,
    delay: float = DEFAULT_DELAY,
    include: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    headers: Mapping[str, str] | None = None,
    accept_losses: bool = False,
    limits: Limits | None = None,
    jobs: int | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> CrawlResult:
    """Crawl from `urls`, keep the pages as a WARC file in the index at `path`, and add that to its sources.

    A site that is down or failing keeps its pages and is listed in `result.crawl.failures`.
    """
    addresses, index = _strings(urls), Path(path)
    if not addresses:
        raise UsageError("Name an address to crawl.")
    starts = list({start.address: start for start in map(Start, addresses)}.values())
    credentials = Credentials(addresses, headers or {})
    options = Options(
        max_pages, max_depth, delay, _strings(include), _strings(exclude), accept_losses, limits or Limits()
    )
    with writing(index):  # or the archive could be replaced under a build that is reading it
        report = crawl_to_archive(starts, index / CRAWLS, options, credentials, progress)
    build = add_sources(report.archive, index, jobs=jobs, progress=progress) if report.pages else None
    return CrawlResult(report, build)


def _strings(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
