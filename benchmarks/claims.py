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
from minisearch.ranking.weighting import Weighting

SITES = ("postgresql", "python", "libreoffice-zh-cn")
COLLECTIONS = ("cranfield", "cisi", "cacm", "med", "npl")
DAMPINGS = (0.5, DAMPING, 0.95, 0.99, 0.999)
TOLERANCE = 1e-6
PATIENCE = 100_000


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


def agreement_cells(index: minisearch.Index) -> list[str]:
    """Spearman's correlation over all terms, and then over those in more than a tenth of the documents."""
    holders = index.reader.term_text_documents
    idf = Weighting.named("ntc").rarities(holders, len(index))
    values = index.reader.collection.discrimination_values
    chosen = holders > 0, holders > len(index) / 10
    best = np.median(holders[np.argsort(-values)[:100]])
    return [*(f"{stats.spearmanr(idf[each], values[each]).statistic:.2f}" for each in chosen), f"{best:.0f}"]


def main() -> None:
    plain = dict.fromkeys(("navigation", "advertising", "freshness", "traps"), False)
    with tempfile.TemporaryDirectory() as scratch:
        print_header(["Damping", *map(str, DAMPINGS)])
        for name, source in {**{name: site_folder(name) for name in SITES}, "fixtures": FIXTURES}.items():
            index = indexed(source, Path(scratch, name), mends=plain)
            print_row([name, *(damping_cell(index, damping) for damping in DAMPINGS)])
        print_header(["", "All terms", "Common terms", "Median documents of the 100 best discriminators"])
        for name in COLLECTIONS:
            index = indexed(SHARED / "data/collections" / name / "corpus.jsonl", Path(scratch, name))
            print_row([name, *agreement_cells(index)])


if __name__ == "__main__":
    main()
