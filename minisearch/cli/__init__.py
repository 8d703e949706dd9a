"""The `minisearch` command. Each subcommand imports the library only when it runs, so `--help` is quick."""

import atexit
import gc
import importlib
import logging
import pkgutil
from typing import Any

import click

from minisearch.errors import MinisearchError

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


def _commands() -> list[click.Command]:
    """Those of every module in this package."""
    modules = [
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    return [
        value for module in modules for value in vars(module).values() if isinstance(value, click.Command)
    ]


@click.group(cls=_Commands, commands=_commands())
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
