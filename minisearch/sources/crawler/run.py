"""A crawl from start to finish: open the archive, walk the site, and keep what can be believed."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from minisearch.sources.crawler.archive import Archive, archive_name, open_archive
from minisearch.sources.crawler.credentials import Credentials
from minisearch.sources.crawler.fetching import open_fetcher
from minisearch.sources.crawler.findings import Findings
from minisearch.sources.crawler.options import Options
from minisearch.sources.crawler.report import CrawlReport
from minisearch.sources.crawler.scope import Start
from minisearch.sources.crawler.verdict import choose_captures
from minisearch.sources.crawler.walk import Walk
from minisearch.sources.source import Progress, Skipped


def crawl_to_archive(
    starts: Sequence[Start], folder: Path, options: Options, credentials: Credentials, progress: Progress
) -> CrawlReport:
    async def walk(archive: Archive) -> Findings:
        async with open_fetcher(credentials, options.limits) as fetcher:
            return await Walk(starts, options, fetcher, archive, progress).run()

    with open_archive(folder / archive_name([start.address for start in starts])) as archive:
        found = asyncio.run(walk(archive))
        report = CrawlReport(
            str(archive.path),
            resumed=len(archive.resumed.keys() & found.captures.keys()),
            reached_page_limit=found.reached_page_limit,
            broken=sorted(found.broken.values()),
            skipped=sorted(Skipped(*each) for each in found.skipped.items()),
        )
        archive.finish(choose_captures(starts, options, archive.earlier, found, report))
    return report
