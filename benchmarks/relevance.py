"""nDCG@10 on the judged sites and collections, and what is lost without each signal.

usage: python -m benchmarks.relevance
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import ir_measures

import minisearch
from benchmarks.common import SHARED, print_header, print_row, site_folder
from minisearch.ranking.scorers import SCORERS, Scorer

SITES = ("postgresql", "python", "libreoffice-zh-cn")
COLLECTIONS = ("cranfield", "cisi", "cacm", "med", "npl", "cmrc2018", "qbqtc", "dureader-demo")
MEASURE = ir_measures.nDCG @ 10

DEFAULT = SCORERS["bm25f"]
WITHOUT = {
    **{
        f"the {field} field": replace(DEFAULT, weights=DEFAULT.weights | {field: 0})
        for field in DEFAULT.weights
        if field != "text"
    },
    "the second saturation": replace(DEFAULT, about=0),
    "exact names": replace(DEFAULT, line_name=0),
    "exact forms": replace(DEFAULT, stem_share=1),
    "whole technical names": replace(DEFAULT, whole=1e-9, hyphenated=1e-9),
    "nearness": replace(DEFAULT, nearness=0),
    "weaker function words": replace(DEFAULT, function_word=1),
    "jieba's words": replace(DEFAULT, straddling=1),
    "PageRank": replace(DEFAULT, link_scale=0),
}


class Judged:
    def __init__(self, source: Path, judgements: Path, scratch: Path) -> None:
        minisearch.build_index(source, scratch)
        self.index = minisearch.open_index(scratch)
        rows = [line.split("\t") for line in (judgements / "qrels/test.tsv").read_text().splitlines()[1:]]
        self.qrels = [ir_measures.Qrel(query, page, int(grade)) for query, page, grade in rows]
        queries = map(json.loads, (judgements / "queries.jsonl").read_text().splitlines())
        self.queries = {query["_id"]: query["text"] for query in queries}

    def ndcg(self, scorer: Scorer) -> str:
        """Scored by place, so that the measure keeps the order of ties. No answer counts as zero."""
        run = [
            ir_measures.ScoredDoc(query, page, -place)
            for query, text in self.queries.items()
            for place, (page, _) in enumerate(self.index.rank(text, scorer=scorer))
        ]
        total = sum(metric.value for metric in ir_measures.iter_calc([MEASURE], self.qrels, run))
        return f"{total / len({qrel.query_id for qrel in self.qrels}):.3f}".removeprefix("0")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        data = SHARED / "data"
        sites = [Judged(site_folder(name), data / "sites" / name, Path(scratch, name)) for name in SITES]
        print_header(["", *SITES])
        for label, scorer in (SCORERS | {f"without {name}": each for name, each in WITHOUT.items()}).items():
            print_row([label, *(site.ndcg(scorer) for site in sites)])
        folders = [data / "collections" / name for name in COLLECTIONS]
        collections = [Judged(each / "corpus.jsonl", each, Path(scratch, each.name)) for each in folders]
        print_header(["", *COLLECTIONS])
        for label, scorer in SCORERS.items():
            print_row([label, *(collection.ndcg(scorer) for collection in collections)])


if __name__ == "__main__":
    main()
