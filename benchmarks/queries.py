"""Times queries, text in and the top ten out, beside tantivy on the same pages.

usage: python -m benchmarks.queries [SITE or .jsonl file...]
"""

import functools
import json
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tantivy

import minisearch
from benchmarks.common import SHARED, contents, print_header, print_row, site_folder, tantivy_index

ROUNDS = 5
SAMPLED = 500
SHAPES: dict[str, Callable[[list[str]], str]] = {
    "any word": " ".join,
    "all words": lambda words: " ".join(f"+{word}" for word in words),
    "phrase": lambda words: f'"{" ".join(words)}"',
}


def sampled_queries(texts: list[str]) -> list[list[str]]:
    """Two to four neighbouring words from random places."""
    chance, queries = random.Random(0), []
    while len(queries) < SAMPLED:
        words = re.findall(r"[a-z]+", chance.choice(texts).lower())
        if len(words) > 4:
            start = chance.randrange(len(words) - 4)
            queries.append(words[start : start + chance.randint(2, 4)])
    return queries


def real_queries() -> list[list[str]]:
    lines = map(json.loads, (SHARED / "data/queries/search-benchmark-game.jsonl").read_text().splitlines())
    return [re.findall(r"\w+", line["query"]) for line in lines if "union" in line["tags"]]


def mean_microseconds(engines: list[Callable[[str], object]], queries: list[str]) -> list[float]:
    """Each engine's best round. They take turns, so that a busy moment does not fall on one alone."""
    best = [float("inf")] * len(engines)
    for _ in range(ROUNDS):
        for number, answer in enumerate(engines):
            started = time.perf_counter()
            for query in queries:
                answer(query)
            best[number] = min(best[number], (time.perf_counter() - started) / len(queries) * 1e6)
    return best


def compare(name: str, index: minisearch.Index, peer: tantivy.Index, texts: list[str]) -> None:
    searcher = peer.searcher()

    def peer_rank(text: str) -> object:
        return searcher.search(peer.parse_query(text, ["title", "body"]), 10, count=False).hits

    def peer_search(text: str) -> object:
        query = peer.parse_query(text, ["title", "body"])
        snippets = tantivy.SnippetGenerator.create(searcher, query, peer.schema, "body")
        return [
            snippets.snippet_from_doc(searcher.doc(at)).to_html() for _, at in searcher.search(query).hits
        ]

    # tantivy corrects no spelling, so neither does minisearch here.
    default = functools.partial(index.rank, correct=False)
    textbook = functools.partial(index.rank, scorer="bm25", link_weight=0, correct=False)
    sampled = sampled_queries(texts)
    for origin, queries in (("sampled", sampled), ("real", real_queries())):
        for shape, spell in SHAPES.items():
            theirs, *ours = mean_microseconds([peer_rank, textbook, default], list(map(spell, queries)))
            cells = (f"{each:.0f} ({theirs / each:.1f}x)" for each in ours)
            print_row([name, f"{shape}, {origin}", f"{theirs:.0f}", *cells])
    theirs, ours = mean_microseconds([peer_search, index.search], list(map(" ".join, sampled[:100])))
    print_row([name, "ten snippets and a total", f"{theirs:.0f}", "", f"{ours:.0f} ({theirs / ours:.1f}x)"])


def main(names: list[str]) -> None:
    print_header(["Pages", "Queries", "tantivy µs", "`bm25` µs", "Default µs"])
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            minisearch.build_index(name if Path(name).is_file() else site_folder(name), Path(scratch, "ours"))
            index = minisearch.open_index(Path(scratch, "ours"))
            pages = list(contents(index))
            peer = tantivy_index(pages, Path(scratch, "theirs"))
            compare(Path(name).name, index, peer, [text for _, _, text in pages])


if __name__ == "__main__":
    main(sys.argv[1:] or ["python", "jdk"])
