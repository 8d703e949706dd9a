"""`minisearch pagerank`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text
from minisearch.messages import aligned, counted, printable

if TYPE_CHECKING:
    from minisearch.graph.diagnosis import Diagnosis
    from minisearch.graph.trace import Trace

_FILE = click.Path(path_type=Path)
_LISTED = 20


def _jump_weights(
    context: click.Context, option: click.Parameter, values: tuple[tuple[str, float], ...]
) -> Any:
    return dict(values) or None


@click.command()
@click.argument("file", required=False, type=_FILE)
@index_option
@click.option("-k", type=click.IntRange(min=0), help="How many pages to show.  [default: 20; in JSON, all]")
@click.option("--damping", type=float, metavar="D", help="From 0 to 1.  [default: 0.85, or the index's]")
@click.option("--tolerance", type=float, metavar="E", help="A bound on the L1 error.  [default: 1e-10]")
@click.option("--iterations", type=int, metavar="N", help="Run exactly N power iterations.")
@click.option("--max-iterations", type=int, metavar="N", help="When to give up.  [default: 10000]")
@click.option(
    "--personalize",
    "personalization",
    type=(str, float),
    multiple=True,
    callback=_jump_weights,
    metavar="PAGE WEIGHT",
    help="Jump only to the pages given like this. Repeatable.",
)
@click.option("--scale", type=click.Choice(["sum", "average"]), help="Which is 1.  [default: sum]")
@click.option(
    "--dangling",
    type=click.Choice(["redistribute", "leak"]),
    help="What becomes of the rank of pages without links.  [default: redistribute]",
)
@click.option("--weight", default="weight", metavar="COLUMN", help="The heading of FILE's weights.")
@click.option("--unweighted", is_flag=True, help="Count all links the same.")
@click.option("--header/--no-header", default=None, help="Whether FILE has one.  [default: recognised]")
@click.option("--separator", metavar="CHARACTER", help="Between FILE's columns.  [default: recognised]")
@click.option("--diagnose", is_flag=True, help="List dangling pages, traps, orphans and broken links.")
@click.option("--trace", is_flag=True, help="Show the ranks after each iteration.")
@click.option("--plot", type=_FILE, metavar="FILE.svg", help="Draw the trace, with and without damping.")
@click.option("--export", type=_FILE, metavar="FILE", help="Write a .graphml or .csv file.")
@json_option
def pagerank(
    file: Path | None,
    index_path: Path,
    k: int | None,
    weight: str,
    unweighted: bool,
    header: bool | None,
    separator: str | None,
    diagnose: bool,
    trace: bool,
    plot: Path | None,
    export: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Rank the pages of an index, or of the edge list in FILE.

    \b
    Example:
      minisearch pagerank --diagnose
      minisearch pagerank links.tsv --damping 1 --dangling leak --iterations 20 --trace
    """
    from minisearch.graph.inputs import named_graph
    from minisearch.graph.problem import problem_of

    if diagnose and trace:
        raise click.UsageError("Give --diagnose or --trace, not both.")
    column = None if unweighted else weight
    if file:
        graph = minisearch.read_edge_list(file, weight=column, header=header, separator=separator)
    else:
        graph = named_graph(minisearch.open_index(index_path), column)
    options = {name: value for name, value in given.items() if value is not None}
    problem = problem_of(graph, **options)
    trace_options = options if k is None else options | {"k": k}
    try:
        if export:
            minisearch.export_pagerank(graph, export, **options)
        if plot:
            plot.write_text(minisearch.plot_pagerank(graph, **trace_options), encoding="utf-8")
    except OSError as error:
        raise click.ClickException(
            f"Cannot write {error.filename or 'the file'}: {error.strerror}."
        ) from error
    listed = _LISTED if k is None else k
    result: object
    if diagnose:
        result = diagnosis = minisearch.diagnose_links(graph)
        lines = _diagnosis_lines(diagnosis, listed)
    elif trace:
        result = steps = minisearch.trace_pagerank(graph, **trace_options)
        lines = _trace_lines(steps)
    else:
        best = problem.best(k if as_json else listed)
        result = {"pages": len(graph.names), "links": len(graph.graph.targets), "ranks": best}
        lines = _rank_lines(len(graph.names), len(graph.graph.targets), best)
    if as_json:
        print_json(result)
    else:
        print_text("\n".join(map(printable, lines)))


def _rank_lines(page_count: int, link_count: int, best: list[dict[str, Any]]) -> Iterator[str]:
    yield f"{counted(page_count, 'page')}, {counted(link_count, 'link')}"
    for place, page in enumerate(best, 1):
        yield f"{place:3}. {page['pagerank']:<#11.6g}  {page['id']}  {page.get('title', '')}".rstrip()


def _trace_lines(trace: "Trace") -> Iterator[str]:
    rows = [["Iteration", *trace.labels, "Total", "Dangling", "In traps"]]
    for iteration, step in enumerate(trace.steps):
        values = (*step.ranks, step.total, step.dangling, step.trapped)
        rows.append([str(iteration), *(f"{value:.6f}" for value in values)])
    return aligned(rows)


def _diagnosis_lines(diagnosis: "Diagnosis", limit: int) -> Iterator[str]:
    traps = [
        ", ".join(map(str, trap[:5])) + (f" and {len(trap) - 5:,} more" if len(trap) > 5 else "")
        for trap in diagnosis.traps
    ]
    broken = [f"{page} -> {address}" for page, address in diagnosis.broken]
    for noun, meaning, items in (
        ("dangling page", "no links out", diagnosis.dangling),
        ("trap", "links, but none leading out", traps),
        ("orphan", "no links in", diagnosis.orphans),
        ("broken link", "to no page", broken),
    ):
        yield f"{counted(len(items), noun)} ({meaning})"
        yield from (f"  {item}" for item in items[:limit])
        if len(items) > limit > 0:
            yield f"  and {len(items) - limit:,} more"
    yield "Without damping, the chain is:"
    yield "  stochastic" if diagnosis.stochastic else "  not stochastic: some pages pass no rank on"
    yield "  irreducible" if diagnosis.irreducible else "  not irreducible: some pages cannot reach others"
    yield "  aperiodic" if diagnosis.aperiodic else "  not aperiodic: rank can circle in a fixed rhythm"
