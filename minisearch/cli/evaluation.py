"""`minisearch eval`."""

from pathlib import Path
from typing import Any

import click

from minisearch.cli.common import json_option, print_json, print_text, settings_option
from minisearch.cli.indexing import progress_bar
from minisearch.messages import printable

_PATH = click.Path(path_type=Path)

judged_index_option = click.option(
    "--index",
    type=_PATH,
    metavar="DIR",
    help="The index that the queries judge.  [default: minisearch-index]",
)
anchors_option = click.option(
    "--anchors",
    type=click.IntRange(min=1),
    metavar="N",
    help="Make N queries from the index's link text.  [default: 500, for an index with no COLLECTION]",
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", help="For what is drawn at random.  [default: 0]"
)


def _floors(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, float]:
    try:
        return {measure: float(floor) for measure, _, floor in (value.rpartition("=") for value in values)}
    except ValueError as error:
        raise click.BadParameter("Expected a number, such as 0.8 or MAP=0.6.") from error


@click.command("eval")
@click.argument("collections", nargs=-1, type=_PATH, metavar="[COLLECTION]...")
@click.option(
    "-s",
    "--system",
    "systems",
    multiple=True,
    metavar="SYSTEM",
    help="A system to measure. Repeatable.  [default: default, bm25 and tfidf]",
)
@click.option(
    "--sweep", multiple=True, metavar="NAME=A,B,C", help="Try each value on each system. Repeatable."
)
@click.option("--baseline", metavar="SYSTEM", help="What to compare with.  [default: the first system]")
@click.option(
    "-m",
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help="Repeatable; the first leads.  [default: nDCG@10, MAP, MRR, P@10 and R@100]",
)
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Results for a query.  [default: 100]")
@judged_index_option
@settings_option
@anchors_option
@seed_option
@click.option(
    "--fail-under",
    multiple=True,
    callback=_floors,
    metavar="[MEASURE=]X",
    help="Exit with 1 if any system is below X. Repeatable.",
)
@click.option("--html", type=_PATH, metavar="FILE", help="Write a report with charts.")
@click.option("--csv", type=_PATH, metavar="FILE", help="Write the figures.")
@click.option("--runs", type=_PATH, metavar="DIR", help="Write TREC runs and judgements.")
@click.option("--save", type=_PATH, metavar="FILE", help="Keep the experiment as TOML.")
@json_option
def evaluate(
    collections: tuple[Path, ...],
    sweep: tuple[str, ...],
    html: Path | None,
    csv: Path | None,
    runs: Path | None,
    save: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure and compare rankings.

    A COLLECTION is a BEIR, TREC or SMART folder, a CSV file of queries and expected pages, or a saved
    experiment. With none, the queries come from the link text of --index, or else from the demo.

    A SYSTEM is `default` (what your users get), `stock` (the same without your settings), a scorer,
    `whoosh`, `whoosh-tfidf`, a settings file or a TREC run file. Parameters may follow it: link_weight,
    k1, b, a field such as title, damping, terms, correct, mends, or one mend such as navigation.

    \b
    Example:
      minisearch eval cranfield/ -s bm25 -s thorough -s whoosh --html report.html
      minisearch eval queries.csv -s default -s "default title=5 mends=off"
      minisearch eval --index minisearch-index --sweep link_weight=0,1,2,4
    """
    from minisearch.lab.evaluation import describe_experiment, run_experiment
    from minisearch.lab.experiment import check_experiment_path
    from minisearch.lab.exports import check_csv_path, check_html_path
    from minisearch.lab.systems import read_sweep

    experiment = describe_experiment(collections, sweep=read_sweep(" ".join(sweep)), **options)
    # Checked now, so that a long experiment is not run for nothing.
    for path, check in ((html, check_html_path), (csv, check_csv_path), (save, check_experiment_path)):
        if path:
            check(path)
    with progress_bar() as progress:
        evaluation = run_experiment(experiment, progress=progress)
    if as_json:
        print_json(evaluation.to_dict())
    else:
        print_text("\n".join(map(printable, str(evaluation).split("\n"))))
    writers = evaluation.write_html, evaluation.write_csv, evaluation.write_runs, experiment.save
    for path, write in zip((html, csv, runs, save), writers, strict=True):
        if path:
            write(path)
            click.echo(f"Wrote {path}", err=True)
    if evaluation.failures:
        raise click.ClickException("\n".join(map(printable, evaluation.failures)))
