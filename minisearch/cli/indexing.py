"""`minisearch index`."""

import contextlib
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text
from minisearch.messages import counted, printable

if TYPE_CHECKING:
    from minisearch.index.report import BuildReport
    from minisearch.sources.source import Progress

_EXAMPLES = 3
_MENDS = click.Choice(["navigation", "advertising", "freshness", "traps"])


@click.command()
@click.argument("sources", nargs=-1, type=click.Path(), metavar="[SOURCE]...")
@index_option
@click.option("--base-url", default="", metavar="URL", help="Where the folder is published.")
@click.option(
    "--include",
    multiple=True,
    metavar="GLOB",
    help="Index only these files; *.pdf, *.md or *.txt adds those to the HTML. Repeatable.",
)
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out these files. Repeatable.")
@click.option("--mirror/--no-mirror", default=None, help="Whether each subfolder is a host.  [default: look]")
@click.option(
    "--no-mend", "unmended", multiple=True, type=_MENDS, help="Turn off a mend to PageRank. Repeatable."
)
@click.option("--mend", "mended", multiple=True, type=_MENDS, help="Turn one back on.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: one per core]")
@click.option("--cluster", metavar="ADDRESS", help="Parse and invert on the workers of this Dask scheduler.")
@click.option("--replace", is_flag=True, help="Forget the sources and options that the index remembers.")
@json_option
def index(
    sources: tuple[str, ...],
    index_path: Path,
    base_url: str,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    mirror: bool | None,
    unmended: tuple[str, ...],
    mended: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    replace: bool,
    as_json: bool,
) -> None:
    """Build an index, or refresh it.

    A SOURCE is a built site, a folder of documents, a wget mirror, or a WARC or JSON Lines file. With
    none, read again the ones that the index remembers.

    \b
    Example:
      minisearch index public/ --base-url https://docs.example/ --exclude drafts
    """
    if not sources and (base_url or include or exclude or mirror is not None):
        raise click.ClickException("Name the SOURCE that these options are for.")
    started = time.perf_counter()
    described = [minisearch.Source(source, base_url, include, exclude, mirror) for source in sources]
    mends = dict.fromkeys(unmended, False) | dict.fromkeys(mended, True)
    with progress_bar() as progress:
        report = minisearch.build_index(
            described, index_path, replace, mends=mends, jobs=jobs, cluster=cluster, progress=progress
        )
    if as_json:
        print_json(report)
    else:
        print_text(summary(report, time.perf_counter() - started))


@contextlib.contextmanager
def progress_bar() -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
    # No refresh thread: workers are forked while the bar is up.
    screen = console.Console(stderr=True)
    with progress.Progress(*columns, console=screen, auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total, refresh=True
        )


def summary(report: "BuildReport", seconds: float) -> str:
    size = f"{counted(report.pages, 'page')} and {counted(report.links, 'link')}"
    changes = f" ({report.parsed:,} new or changed)" if report.parsed < report.pages else ""
    lines = [f"Indexed {size} in {seconds:.1f} s{changes}."]
    lines.append(_listed(counted(len(report.dangling), "dangling page"), report.dangling))
    traps = [trap[0] + (f" with {len(trap) - 1} more" if len(trap) > 1 else "") for trap in report.traps]
    lines.append(_listed(counted(len(traps), "trap"), traps))
    by_reason = defaultdict(list)
    for name, reason in report.skipped:
        by_reason[reason].append(name)
    lines += (_listed(f"{len(names):,} skipped, {reason}", names) for reason, names in by_reason.items())
    return "\n".join(lines)


def _listed(heading: str, names: Sequence[str]) -> str:
    examples = ", ".join(names[:_EXAMPLES]) + (", …" if len(names) > _EXAMPLES else "")
    return printable(f"  {heading}: {examples}" if names else f"  {heading}")
