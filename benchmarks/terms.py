"""Whether weighting by discrimination value agrees with weighting by idf.

usage: python -m benchmarks.terms
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import minisearch
from benchmarks.common import SHARED, print_header, print_row
from benchmarks.relevance import Judged
from minisearch.ranking.scorers import choose_scorer

COLLECTIONS = ("cranfield", "cisi", "cacm", "med", "npl", "cmrc2018")
COMMONEST = 20


def figures(judged: Judged) -> dict[str, object]:
    index = judged.index
    found, collection = minisearch.term_statistics(index), index.reader.collection
    values, holders = collection.discrimination_values, collection.holders
    lowest_idf, worst = np.argsort(-holders)[:COMMONEST], np.argsort(values)[:COMMONEST]
    best, weights = np.argsort(-values)[:100], collection.totals * values
    by_idf, by_value, by_count = (choose_scorer(scheme, index.settings) for scheme in ("ntc", "nvc", "nnc"))
    return {
        "Rank correlation of DV and idf": f"{found.discrimination.idf_correlation:.2f}",
        f"Of the {COMMONEST} lowest in idf, also lowest in DV": len(np.intersect1d(lowest_idf, worst)),
        "Median share of documents, best 100 by DV": f"{np.median(holders[best]) / len(index):.0%}",
        "Negative share of all f × DV": f"{-weights[weights < 0].sum() / abs(weights).sum():.0%}",
        "nDCG@10, f × idf": judged.ndcg(by_idf),
        "nDCG@10, f alone": judged.ndcg(by_count),
        "nDCG@10, f × DV": judged.ndcg(by_value),
        "nDCG@10, f × DV, positive terms only": judged.ndcg(replace(by_value, terms="discrimination")),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [SHARED / "data/collections" / name for name in COLLECTIONS]
        columns = [figures(Judged(each / "corpus.jsonl", each, Path(scratch, each.name))) for each in folders]
    print_header(["", *COLLECTIONS])
    for label in columns[0]:
        print_row([label, *(column[label] for column in columns)])


if __name__ == "__main__":
    main()
