"""`minisearch keywords`."""

from pathlib import Path
from typing import Any

import click

import minisearch
from minisearch.cli.common import json_option, print_json, print_text
from minisearch.cli.text_input import TextInput, text_input
from minisearch.messages import printable

_FILE = click.Path(path_type=Path)


@click.command()
@text_input
@click.option("-k", type=int, default=10, show_default=True, help="How many keywords.")
@click.option("--method", metavar="NAME", help="blend, tfidf, textrank or highlights.  [default: blend]")
@click.option("--stop-words", type=_FILE, metavar="FILE", help="More words to keep out of keywords.")
@click.option(
    "--dictionary", type=_FILE, metavar="FILE", help="A jieba user dictionary.  [default: the index's]"
)
@click.option(
    "--parts-of-speech",
    "--pos",
    metavar="TAGS",
    help="tfidf, textrank: jieba's tags of the Chinese words to keep.  [default: n,v,a,j,l,i,b]",
)
@click.option("--window", type=int, help="textrank: link words within this many.  [default: 5]")
@click.option("--merge/--no-merge", default=None, help="textrank: join adjacent words.  [default: merge]")
@click.option("--ngram", type=int, help="highlights: letters in an n-gram.  [default: 5]")
@click.option("--threshold", type=float, help="highlights: standard deviations above the mean.  [default: 2]")
@json_option
def keywords(given: TextInput, stop_words: Path | None, as_json: bool, **options: Any) -> None:
    """List the keywords of a text, a file or a page.

    With none, read standard input. With --index, words are compared with that index's pages instead of
    the language at large.

    \b
    Examples:
      minisearch keywords paper.pdf
      minisearch keywords "勒布朗·詹姆斯打破了NBA历史得分纪录" -k 3
      cat book.txt | minisearch keywords --method textrank --window 3
      minisearch keywords --page wal-intro.html --json
    """
    found = minisearch.extract_keywords(given.text, index=given.index, stop_words=stop_words or (), **options)
    if as_json:
        print_json([{"phrase": phrase, "score": score} for phrase, score in found])
        return
    for phrase, score in found:
        print_text(f"{score:9.4f}  {printable(phrase)}")
