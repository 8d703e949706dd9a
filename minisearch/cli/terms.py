"""`minisearch terms`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

import minisearch
from minisearch.cli.common import index_option, json_option, print_json, print_text
from minisearch.files import replace_file
from minisearch.messages import aligned, counted, printable

if TYPE_CHECKING:
    from minisearch.keywords.vocabulary.statistics import Term, TermStatistics

_LISTED = 10
_HEADINGS = ("term", "frequency", "pages", "idf", "discrimination")


@click.command()
@index_option
@click.option("-k", type=click.IntRange(min=0), help="Terms in each list.  [default: 10; with --select, all]")
@click.option(
    "--select",
    "selection",
    metavar="NAME",
    help="Print only the terms that luhn, goffman or discrimination keeps, one to a line.",
)
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE.svg", help="Draw frequency by rank.")
@json_option
def terms(index_path: Path, k: int | None, selection: str | None, plot: Path | None, as_json: bool) -> None:
    """Describe an index's vocabulary, and choose index terms.

    Shows Zipf's law, Luhn's cut-offs, Goffman's region and discrimination values.

    \b
    Example:
      minisearch terms --plot zipf.svg
      minisearch terms --select goffman > vocabulary.txt
    """
    from minisearch.keywords.vocabulary.zipf_plot import plot_zipf

    if plot and plot.suffix.lower() != ".svg":
        raise click.UsageError(f"The plot is SVG, so its name must end in .svg, unlike {plot}.")
    index = minisearch.open_index(index_path)
    result: object
    if selection is None:
        result = statistics = minisearch.term_statistics(index, _LISTED if k is None else k)
        lines = list(_report(statistics))
    else:
        result = lines = minisearch.selected_terms(index, selection, k)
    if plot:
        with replace_file(plot) as file:
            file.write(plot_zipf(index))
    if as_json:
        print_json(result)
    elif lines:
        print_text("\n".join(map(printable, lines)))


def _report(found: "TermStatistics") -> Iterator[str]:
    zipf, luhn, goffman, discrimination = found.zipf, found.luhn, found.goffman, found.discrimination
    yield ", ".join(
        map(counted, (found.pages, found.terms, found.occurrences), ("page", "term", "occurrence"))
    )
    yield from _section(
        f"Zipf: frequency = {zipf.constant:,.0f} / rank^{zipf.exponent:.2f}, with R² {zipf.r_squared:.3f}",
        found.commonest,
    )
    yield from _section(
        f"Luhn: frequencies {luhn.lowest:,} to {luhn.highest:,} keep {counted(luhn.kept, 'term')}; "
        f"{luhn.too_common:,} too common, {luhn.too_rare:,} too rare",
        luhn.terms,
    )
    yield from _section(
        f"Goffman: transition at frequency {goffman.transition:,.1f}; "
        f"ranks 1 to {goffman.last_rank:,}, less function words, keep {counted(goffman.kept, 'term')}",
        goffman.terms,
    )
    correlation = discrimination.idf_correlation
    agreement = "" if correlation is None else f"; rank correlation with idf {correlation:.2f}"
    yield from _section(
        f"Discrimination: {counted(discrimination.kept, 'term')} with a positive value{agreement}",
        discrimination.best,
    )
    if discrimination.worst:
        yield from _section("The worst discriminators", discrimination.worst)


def _section(heading: str, listed: list["Term"]) -> Iterator[str]:
    yield ""
    yield heading
    rows = [
        [
            term.name,
            f"{term.frequency:,}",
            f"{term.pages:,}",
            f"{term.idf:.2f}",
            f"{term.discrimination:+.2e}",
        ]
        for term in listed
    ]
    if rows:
        yield from (f"  {line}" for line in aligned([_HEADINGS, *rows]))
