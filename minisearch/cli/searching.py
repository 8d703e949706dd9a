"""`minisearch search`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text, settings_option
from minisearch.messages import counted, printable

if TYPE_CHECKING:
    from minisearch.ranking.blend import Explanation
    from minisearch.search.results import Hit, Span


@click.command()
@click.argument("query", nargs=-1, required=True)
@index_option
@click.option("-k", default=10, show_default=True, type=click.IntRange(min=0), help="How many hits to show.")
@click.option("--offset", default=0, type=click.IntRange(min=0), help="How many hits to pass over first.")
@click.option(
    "--scorer", metavar="NAME", help="bm25f, bm25, tfidf or a scheme like lnc.ltc.  [default: bm25f]"
)
@click.option("--link-weight", type=float, metavar="W", help="0 ranks by text alone.  [default: 1]")
@click.option("--explain", is_flag=True, help="Show the parts that each score adds up from.")
@click.option("--correct/--no-correct", default=True, help="Replace words that no page has.  [default: on]")
@settings_option
@json_option
def search(
    query: tuple[str, ...],
    index_path: Path,
    k: int,
    offset: int,
    scorer: str | None,
    link_weight: float | None,
    explain: bool,
    correct: bool,
    settings: Path | None,
    as_json: bool,
) -> None:
    """Search an index. Put -- before a query that starts with a dash.

    \b
    Example:
      minisearch search '"connection pool" -java' -k 5 --explain
    """
    index = minisearch.open_index(index_path, settings)
    text = printable(" ".join(query))
    results = index.search(text, k, offset, scorer, link_weight, correct=correct, explain=explain)
    if as_json:
        print_json(results)
        return
    meant = f" (corrected from {text})" if results.corrected else ""
    print_text(f"{counted(results.total, 'result')} for {results.corrected or text}{meant}")
    for number, hit in enumerate(results.hits, offset + 1):
        print_text("\n" + "\n    ".join(_hit_lines(number, hit)))


def _hit_lines(number: int, hit: "Hit") -> Iterator[str]:
    title = click.style(printable(hit.title or hit.id), bold=True)
    yield f"{number:2}. {title}" + (f" › {printable(hit.section)}" if hit.section else "")
    yield click.style(printable(hit.url or hit.id), fg="green")
    if hit.snippet:
        yield _highlighted(printable(hit.snippet), hit.highlights)
    if hit.explanation:
        yield from _explanation_lines(hit.explanation, 0)
    else:
        scores = f"score {hit.score:.3f}, text {hit.text_score:.3f}, PageRank {hit.pagerank:.3g}"
        yield click.style(scores + ", pinned" * hit.pinned, dim=True)


def _highlighted(text: str, spans: list["Span"]) -> str:
    for start, end in reversed(spans):
        text = text[:start] + click.style(text[start:end], bold=True, fg="yellow") + text[end:]
    return text


def _explanation_lines(part: "Explanation", depth: int) -> Iterator[str]:
    detail = click.style(f"  ({part.detail})", dim=True) if part.detail else ""
    yield f"{part.value:8.4f} {'  ' * depth}{printable(part.label)}{detail}"
    for inner in part.parts:
        yield from _explanation_lines(inner, depth + 1)
