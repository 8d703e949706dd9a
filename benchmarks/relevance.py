"""nDCG@10 on the judged sites and collections, and what is lost without each signal.

usage: python -m benchmarks.relevance
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import minisearch
from benchmarks.common import SHARED, print_header, print_row, site_folder
from minisearch.lab.results import CollectionResult
from minisearch.ranking.scorers import SCORERS

SITES = ("postgresql", "python", "libreoffice-zh-cn")
COLLECTIONS = ("cranfield", "cisi", "cacm", "med", "npl", "cmrc2018", "qbqtc", "dureader-demo")
MEASURE = "nDCG@10"

DEFAULT = SCORERS["bm25f"]
WITHOUT = {
    **{
        f"the {field} field": {"weights": DEFAULT.weights | {field: 0}}
        for field in DEFAULT.weights
        if field != "text"
    },
    "the second saturation": {"about": 0},
    "exact names": {"line_name": 0},
    "exact forms": {"stem_share": 1},
    "whole technical names": {"whole": 1e-9, "hyphenated": 1e-9},
    "nearness": {"nearness": 0},
    "weaker function words": {"function_word": 1},
    "jieba's words": {"straddling": 1},
    "PageRank": {"link_scale": 0},
}


def measure_site(name: str, index: Path) -> CollectionResult:
    minisearch.build_index(site_folder(name), index)
    lessened = [replace(DEFAULT, name=f"without {signal}", **change) for signal, change in WITHOUT.items()]
    systems = [*SCORERS.values(), *lessened]
    judgements = SHARED / "data/sites" / name
    return minisearch.evaluate(judgements, systems, index=index, measures=[MEASURE], depth=10).collections[0]


def print_table(results: Sequence[CollectionResult]) -> None:
    print_header(["", *(result.name for result in results)])
    for name in results[0].systems:
        means = (result.systems[name].means[MEASURE] for result in results)
        print_row([name, *(f"{mean:.3f}".removeprefix("0") for mean in means)])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table([measure_site(name, Path(scratch, name)) for name in SITES])
    folders = [SHARED / "data/collections" / name for name in COLLECTIONS]
    print_table(minisearch.evaluate(folders, SCORERS, measures=[MEASURE], depth=10).collections)


if __name__ == "__main__":
    main()
