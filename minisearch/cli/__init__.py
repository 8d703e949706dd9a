"""The `minisearch` command. Each subcommand imports the library only when it runs, so `--help` is quick."""

import atexit
import gc
import logging
from typing import Any

import click

from minisearch.cli import (
    crawling,
    evaluation,
    indexing,
    keywords,
    learning,
    pagerank,
    searching,
    serving,
    similar,
    summaries,
    terms,
    tuning,
    upkeep,
)
from minisearch.errors import MinisearchError

_COMMANDS = [
    crawling.crawl,
    evaluation.evaluate,
    indexing.index,
    keywords.keywords,
    learning.learn,
    learning.label,
    pagerank.pagerank,
    searching.search,
    serving.serve,
    serving.demo,
    similar.similar,
    summaries.summarize,
    terms.terms,
    tuning.tune,
    upkeep.stats,
    upkeep.check,
]
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except MinisearchError as error:
            raise click.ClickException(str(error)) from error


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(self.format(record), err=True)


@click.group(cls=_Commands, commands=_COMMANDS)
@click.version_option(package_name="minisearch")
def main() -> None:
    """Search a website, manual, intranet or web archive, in English and Chinese.

    \b
    Example:
      minisearch index site/
      minisearch search "connection pool"
      minisearch serve
    """
    # numba's objects all live to the end, and scanning them again and again is a tenth of a small build.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    logger = logging.getLogger("minisearch")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)
