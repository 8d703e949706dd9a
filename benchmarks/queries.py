"""Times queries, text in and the top ten's ids out, beside tantivy and bm25s on the same pages.

usage: python -m benchmarks.queries [SITE, .jsonl file or `passages`...]
"""

import json
import random
import re
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import bm25s
import Stemmer
import tantivy

import minisearch
from benchmarks.common import SHARED, contents, print_header, print_row, site_folder, tantivy_index
from benchmarks.passages import passages_file
from minisearch.text.chinese import Segmenter
from minisearch.workers import core_count

ROUNDS = 5
SAMPLED = 500
SHAPES: dict[str, Callable[[list[str]], str]] = {
    "any word": " ".join,
    "all words": lambda words: " ".join(f"+{word}" for word in words),
    "phrase": lambda words: f'"{" ".join(words)}"',
}
_CHINESE = re.compile("[\u3400-\u9fff]+")
_segmenter = Segmenter()


def segmented(text: str) -> str:
    """The peers need Chinese cut into words."""
    return _CHINESE.sub(lambda run: f" {' '.join(_segmenter.words(run[0]))} ", text)


def sampled_queries(texts: list[str]) -> list[list[str]]:
    """Two to four neighbouring words from random places."""
    chance, queries = random.Random(0), []
    while len(queries) < SAMPLED:
        words = re.findall(r"[a-z]+", chance.choice(texts).lower())
        if len(words) > 4:
            start = chance.randrange(len(words) - 4)
            queries.append(words[start : start + chance.randint(2, 4)])
    return queries


def sampled_chinese(texts: list[str]) -> list[str]:
    """Two to eight neighbouring characters; none if there is little Chinese."""
    runs = [run for text in texts for run in _CHINESE.findall(text) if len(run) > 1]
    chance = random.Random(0)
    return [run[: chance.randint(2, 8)] for run in chance.sample(runs, SAMPLED * (len(runs) > 10 * SAMPLED))]


def real_queries() -> list[list[str]]:
    lines = map(json.loads, (SHARED / "data/queries/search-benchmark-game.jsonl").read_text().splitlines())
    return [re.findall(r"\w+", line["query"]) for line in lines if "union" in line["tags"]]


def real_chinese() -> list[str]:
    lines = (SHARED / "data/queries/multi-cpr-ecom-dev.tsv").read_text(encoding="utf-8").splitlines()
    return [" ".join(re.findall(r"[^\W_]+", line.split("\t")[1].lower())) for line in lines]


def mean_microseconds(engines: Sequence[Callable], queries: list, rounds: int = ROUNDS) -> list[float]:
    """Each engine's best round. They take turns, so that a busy moment does not fall on one alone."""
    best = [float("inf")] * len(engines)
    for _ in range(rounds):
        for number, answer in enumerate(engines):
            started = time.perf_counter()
            for query in queries:
                answer(query)
            best[number] = min(best[number], (time.perf_counter() - started) / len(queries) * 1e6)
    return best


class Contest:
    def __init__(self, name: str, scratch: Path) -> None:
        source = (
            passages_file() if name == "passages" else name if Path(name).is_file() else site_folder(name)
        )
        minisearch.build_index(source, scratch / "ours")
        self.name, self.index = Path(name).name, minisearch.open_index(scratch / "ours")
        if Path(source).is_file():
            records = map(json.loads, Path(source).read_bytes().splitlines())
            pages = [(each["_id"], each.get("title", ""), each["text"]) for each in records]
        else:
            pages = list(contents(self.index))
        texts = [text for _, _, text in pages]
        self.english = {"sampled": sampled_queries(texts), "real": real_queries()}
        chinese = sampled_chinese(texts)
        self.chinese = {"sampled": chinese, "real": real_chinese()} if chinese else {}
        self.pages = [(name, segmented(title), segmented(text)) for name, title, text in pages]
        self.ids = [name for name, _, _ in pages]
        self.fields = ["title", "body"] if any(title for _, title, _ in pages) else ["body"]
        self.peer = tantivy_index(self.pages, scratch / "theirs")
        self.searcher = self.peer.searcher()

    def peer_rank(self, text: str) -> object:
        """In one segment a document's number is its place, so no stored field has to be read."""
        hits = self.searcher.search(self.peer.parse_query(text, self.fields), 10, count=False).hits
        return [(self.ids[address.doc], score) for score, address in hits]

    def peer_search(self, text: str) -> object:
        query = self.peer.parse_query(text, self.fields)
        snippets = tantivy.SnippetGenerator.create(self.searcher, query, self.peer.schema, "body")
        hits = self.searcher.search(query).hits
        return [snippets.snippet_from_doc(self.searcher.doc(address)).to_html() for _, address in hits]

    def report(self, label: str, theirs: float, *ours: float | None) -> None:
        cells = ("" if each is None else f"{each:,.0f} ({theirs / each:.1f}x)" for each in ours)
        print_row([self.name, label, f"{theirs:,.0f}", *cells])

    def single_queries(self) -> None:
        # tantivy corrects no spelling, so neither does minisearch here.
        ours = [
            lambda text: self.index.rank(text, 10, "bm25", 0, correct=False),
            lambda text: self.index.rank(text, correct=False),
        ]
        for origin, queries in self.english.items():
            rows = [
                mean_microseconds([self.peer_rank, *ours], [*map(spell, queries)])
                for spell in SHAPES.values()
            ]
            for shape, row in zip(SHAPES, rows, strict=True):
                self.report(f"{shape}, {origin}", *row)
            self.report(f"geometric mean, {origin}", *map(statistics.geometric_mean, zip(*rows, strict=True)))
        for origin, texts in self.chinese.items():
            engines = [lambda text: self.peer_rank(segmented(text)), *ours]
            self.report(f"Chinese, {origin}", *mean_microseconds(engines, texts))

    def snippets(self) -> None:
        engines = [lambda text: self.peer_search(segmented(text)), self.index.search]
        english = list(map(" ".join, self.english["sampled"]))
        for language, texts in (("English", english), ("Chinese", self.chinese.get("sampled"))):
            if texts:
                theirs, ours = mean_microseconds(engines, texts[:100], 3)
                self.report(f"ten snippets and a total, {language}", theirs, None, ours)

    def batches(self) -> None:
        """bm25s keeps its default of dropping stop words, and has the better of one thread and all."""
        peer, stemmer = bm25s.BM25(backend="numba"), Stemmer.Stemmer("en")
        texts = [f"{title} {text}" for _, title, text in self.pages]
        peer.index(bm25s.tokenize(texts, stemmer=stemmer, show_progress=False), show_progress=False)

        def retrieve(queries: list[str], threads: int) -> object:
            tokens = bm25s.tokenize(queries, stemmer=stemmer, return_ids=False, show_progress=False)
            return peer.retrieve(tokens, k=10, n_threads=threads, show_progress=False)

        batch = [" ".join(words) for queries in self.english.values() for words in queries]
        engines = [
            lambda queries: retrieve(queries, 1),
            lambda queries: retrieve(queries, core_count()),
            lambda queries: self.index.rank_many(queries, 10, "bm25", 0, correct=False),
            lambda queries: self.index.rank_many(queries, correct=False),
        ]
        times = []
        for answer in engines:  # not by turns: after a batch, bm25s's threads spin for a while on every core
            time.sleep(0.5)
            times.append(mean_microseconds([answer], [batch], 4 * ROUNDS)[0] / len(batch))
        alone, threaded, *ours = times
        self.report("a batch, against bm25s", min(alone, threaded), *ours)

    def typing(self) -> None:
        """Each is timed once, on its first use."""
        chance = random.Random(0)
        words = sorted({word for queries in self.english.values() for query in queries for word in query})
        prefixes = [word[: chance.randint(1, len(word))] for word in words]
        places = [(word, chance.randrange(len(word))) for word in words if len(word) > 3]
        typos = [word[:at] + chance.choice(string.ascii_lowercase) + word[at + 1 :] for word, at in places]
        self.index.warm()
        for label, answer, texts in (
            ("completion", self.index.suggest, prefixes),
            ("`rank` with a typo", self.index.rank, typos),
        ):
            times = [mean_microseconds([answer], [text], rounds=1)[0] for text in texts]
            print_row([self.name, f"{label}, p99", "", "", f"{statistics.quantiles(times, n=100)[-1]:,.0f}"])


def main(names: list[str]) -> None:
    print_header(["Pages", "Queries", "Peer µs", "`bm25` µs", "Default µs"])
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            contest = Contest(name, Path(scratch))
            contest.single_queries()
            contest.snippets()
            contest.batches()
            contest.typing()


if __name__ == "__main__":
    main(sys.argv[1:] or ["python", "libreoffice-zh-cn", "jdk", "rust", "passages"])
