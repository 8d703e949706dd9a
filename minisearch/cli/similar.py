"""`minisearch similar`."""

from pathlib import Path

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text
from minisearch.messages import printable


@click.command()
@click.argument("page")
@index_option
@click.option("-k", default=10, show_default=True, type=click.IntRange(min=0), help="How many pages to show.")
@json_option
def similar(page: str, index_path: Path, k: int, as_json: bool) -> None:
    """Find the pages most like one.

    PAGE is an id or a URL. Pages are compared by the cosine of their TF-IDF vectors.

    \b
    Example:
      minisearch similar guide/install.html -k 5
    """
    pages = minisearch.open_index(index_path).similar(page, k)
    if as_json:
        print_json(pages)
        return
    for other in pages:
        title = click.style(printable(other.title), bold=True)
        print_text(f"{other.similarity:.3f}  {click.style(printable(other.id), fg='green')}  {title}")
    if not pages:
        click.echo("No other page shares a word with it.", err=True)
