"""Options and output that several commands share."""

import io
import sys
from pathlib import Path

import click

DEFAULT_INDEX = Path("minisearch-index")

index_option = click.option(
    "--index",
    "index_path",
    type=click.Path(path_type=Path),
    default=DEFAULT_INDEX,
    show_default=True,
    metavar="DIR",
    help="The index's folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
settings_option = click.option(
    "--settings",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Settings to use.  [default: minisearch.toml here or beside the index]",
)


def print_text(text: str) -> None:
    """A pipe on Windows has a legacy encoding, which may lack some of a page's characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    click.echo(text)


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value)))
