"""`minisearch tune`."""

from pathlib import Path

import click

import minisearch
from minisearch.cli.common import DEFAULT_INDEX, json_option, print_json, print_text, settings_option
from minisearch.cli.evaluation import anchors_option, judged_index_option, seed_option
from minisearch.cli.indexing import progress_bar
from minisearch.messages import printable


@click.command()
@click.argument("collection", required=False, type=click.Path(path_type=Path))
@judged_index_option
@click.option("-m", "--measure", default="nDCG@10", show_default=True, metavar="NAME", help="What to raise.")
@anchors_option
@seed_option
@settings_option
@click.option("--save", is_flag=True, help="If the gain is real, write the values to the settings file.")
@json_option
def tune(
    collection: Path | None,
    index: Path | None,
    measure: str,
    anchors: int | None,
    seed: int | None,
    settings: Path | None,
    save: bool,
    as_json: bool,
) -> None:
    """Search for better field weights, k1, b and link weight.

    The gain is measured on queries that were not tuned on. COLLECTION is any that `eval` reads. With none,
    the queries are made from the index's link text.

    \b
    Example:
      minisearch tune queries.csv --save
    """
    index = index or (None if collection else DEFAULT_INDEX)
    with progress_bar() as progress:
        tuning = minisearch.tune(
            collection,
            index,
            measure=measure,
            settings=settings,
            anchors=anchors,
            seed=seed,
            progress=progress,
        )
    saved = tuning.save() if save else None
    if as_json:
        print_json(tuning.to_dict() | {"saved": bool(saved)})
        return
    print_text("\n".join(map(printable, str(tuning).split("\n"))))
    if tuning.is_real_gain:
        print_text(
            f"\nSaved to {saved}." if saved else f"\nAdd --save to write these to {tuning.settings_path}."
        )
    elif save:
        print_text("Nothing was saved.")
