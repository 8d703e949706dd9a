"""`minisearch crawl`."""

import time
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text
from minisearch.cli.indexing import progress_bar, summary
from minisearch.messages import counted, printable

if TYPE_CHECKING:
    from minisearch.sources.crawler.report import CrawlReport

_BROKEN_LINKS_SHOWN = 20


@click.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@index_option
@click.option("--max-pages", type=int, metavar="N", help="Stop after this many pages.  [default: 100000]")
@click.option("--max-depth", type=int, metavar="N", help="Go at most this many links from a start address.")
@click.option("--delay", type=float, metavar="SECONDS", help="Between requests to a host.  [default: 0.25]")
@click.option("--include", multiple=True, metavar="GLOB", help="Follow only these paths. Repeatable.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out these paths. Repeatable.")
@click.option(
    "--header",
    "header_lines",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Send this to the first URL's origin, as for a login. Repeatable.",
)
@click.option("--accept-losses", is_flag=True, help="Believe a site that has lost most of its pages.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: one per core]")
@json_option
def crawl(
    urls: tuple[str, ...], index_path: Path, header_lines: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Crawl a site, keep it as a WARC file, and index it.

    Run it again to fetch what has changed, or to resume. If the site is down or failing, its pages are
    kept and the exit status is 1.

    \b
    Example:
      minisearch crawl https://docs.example/manual/ --exclude changelog
    """
    started = time.perf_counter()
    headers = {
        name.strip(): value.strip() for name, _, value in (line.partition(":") for line in header_lines)
    }
    given = {name: value for name, value in options.items() if value is not None}
    with progress_bar() as progress:
        result = minisearch.crawl(urls, index_path, headers=headers, progress=progress, **given)
    if as_json:
        print_json(result)
    elif result.build:
        print_text(_crawl_summary(result.crawl))
        print_text(summary(result.build, time.perf_counter() - started))
    if failures := result.crawl.failures:
        causes = " ".join(f"Cannot crawl {start}: {reason}." for start, reason in failures)
        kept = f" Kept {counted(result.crawl.kept, 'page')} from before." if result.crawl.kept else ""
        raise click.ClickException(printable(causes + kept))


def _crawl_summary(report: "CrawlReport") -> str:
    lines = [
        f"Crawled {counted(report.pages - report.kept, 'page')}: {report.new:,} new, "
        f"{report.changed:,} changed, {report.unchanged:,} unchanged. Removed {len(report.removed):,}."
    ]
    if report.resumed:
        lines.append(f"  Resumed an interrupted crawl after {counted(report.resumed, 'response')}")
    if report.reached_page_limit:
        lines.append("  Stopped at --max-pages, before the end of the site")
    if report.kept:
        lines.append(f"  {counted(report.kept, 'page')} kept from an earlier crawl")
    lines.append(f"  {counted(len(report.broken), 'broken link')}")
    for address, reason, referrer in report.broken[:_BROKEN_LINKS_SHOWN]:
        lines.append(f"    {address} ({reason})" + (f" on {referrer}" if referrer else ""))
    if len(report.broken) > _BROKEN_LINKS_SHOWN:
        lines.append("    … and more, which --json lists")
    by_reason = defaultdict(list)
    for address, reason in report.skipped:
        by_reason[reason].append(address)
    for reason, addresses in by_reason.items():
        lines.append(f"  {len(addresses):,} skipped, {reason}: {addresses[0]}{', …' * (len(addresses) > 1)}")
    return "\n".join(map(printable, lines))
