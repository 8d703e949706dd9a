"""`minisearch summarize`."""

import click

from minisearch.cli.common import json_option, print_json, print_text
from minisearch.cli.text_input import TextInput, text_input
from minisearch.messages import printable


@click.command()
@text_input
@click.option("-k", type=click.IntRange(min=0), default=3, show_default=True, help="How many sentences.")
@json_option
def summarize(given: TextInput, k: int, as_json: bool) -> None:
    """Quote the main sentences of a text, a file or a page.

    With none, read standard input.

    \b
    Example:
      minisearch summarize report.pdf -k 5
      minisearch summarize --page wiki/lebron-james.html
      cat notes.txt | minisearch summarize
    """
    from minisearch.keywords.summaries import summary

    page_id = click.get_current_context().params["page_id"]
    if given.index is not None and page_id is not None:
        sentences = summary.page_summary(given.index, page_id, k)
    else:
        sentences = summary.summarize(given.text, k)
    if as_json:
        print_json({"summary": sentences})
    elif sentences:
        print_text("\n".join(map(printable, sentences)))
    elif k:
        click.echo("There are no sentences to quote.", err=True)
