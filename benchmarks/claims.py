"""Two textbook claims: what damping does to PageRank, and that discrimination value agrees with idf.

usage: python -m benchmarks.claims
"""

import tempfile
from pathlib import Path

import numpy as np
from scipy import stats

import minisearch
from benchmarks.common import SHARED, print_header, print_row, site_folder
from minisearch.bundled import FIXTURES
from minisearch.graph.problem import problem_of
from minisearch.graph.rank import DAMPING, iterate

SITES = ("postgresql", "python", "libreoffice-zh-cn")
COLLECTIONS = ("cranfield", "cisi", "cacm", "med", "npl", "cmrc2018")
DAMPINGS = (0.5, DAMPING, 0.95, 0.99, 0.999)
TOLERANCE = 1e-6
PATIENCE = 100_000
COMMONEST = 20


def indexed(source: Path, folder: Path, **options: object) -> minisearch.Index:
    minisearch.build_index(source, folder, **options)
    return minisearch.open_index(folder)


def damping_cell(index: minisearch.Index, damping: float) -> str:
    """Power iterations, and Kendall's tau with the order at the usual damping."""
    problem = problem_of(index, damping, tolerance=TOLERANCE, max_iterations=PATIENCE)
    iterations = sum(1 for _ in iterate(problem.surfer, problem.stop)) - 1
    # Rounded, so that pages with the same links tie.
    orders = (
        problem_of(index, each, max_iterations=PATIENCE).ranks().round(10) for each in (damping, DAMPING)
    )
    return f"{iterations:,}; τ {stats.kendalltau(*orders).statistic:.2f}"


def agreement_figures(index: minisearch.Index) -> dict[str, object]:
    correlation = minisearch.term_statistics(index).discrimination.idf_correlation
    collection = index.reader.collection
    values, holders = collection.discrimination_values, collection.holders
    lowest_idf, worst = np.argsort(-holders)[:COMMONEST], np.argsort(values)[:COMMONEST]
    best, weights = np.argsort(-values)[:100], collection.totals * values
    return {
        "Rank correlation of DV and idf": f"{correlation:.2f}",
        f"Of the {COMMONEST} lowest in idf, also lowest in DV": len(np.intersect1d(lowest_idf, worst)),
        "Median share of documents, best 100 by DV": f"{np.median(holders[best]) / len(index):.0%}",
        "Negative share of all f × DV": f"{-weights[weights < 0].sum() / abs(weights).sum():.0%}",
    }


def main() -> None:
    plain = dict.fromkeys(("navigation", "advertising", "freshness", "traps"), False)
    with tempfile.TemporaryDirectory() as scratch:
        print_header(["Damping", *map(str, DAMPINGS)])
        for name, source in {**{name: site_folder(name) for name in SITES}, "fixtures": FIXTURES}.items():
            index = indexed(source, Path(scratch, name), mends=plain)
            print_row([name, *(damping_cell(index, damping) for damping in DAMPINGS)])
        corpora = {name: SHARED / "data/collections" / name / "corpus.jsonl" for name in COLLECTIONS}
        columns = [agreement_figures(indexed(path, Path(scratch, name))) for name, path in corpora.items()]
    print_header(["", *COLLECTIONS])
    for label in columns[0]:
        print_row([label, *(column[label] for column in columns)])


if __name__ == "__main__":
    main()
