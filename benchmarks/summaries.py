"""How well a summary of a Wikipedia article's body matches its introduction, and time on long texts.

usage: python -m benchmarks.summaries
"""

import gzip
import json
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator

import minisearch
from benchmarks.common import SHARED, print_header, print_row
from minisearch.keywords.summaries.sentences import is_statement, split_sentences
from minisearch.text.function_words import FUNCTION_WORDS

SENTENCES = 3
SHORTEST_BODY = 30  # statements
HEADING = re.compile(r"\n\n\S[^\n]*\n\n")  # all other text is indented


def statements(text: str) -> list[str]:
    return list(filter(is_statement, split_sentences(text)))


def introductions_and_bodies(articles: list[str]) -> Iterator[tuple[list[str], str]]:
    for article in articles:
        text = article.partition("Related subjects")[2].partition("Retrieved from")[0]
        introduction, *sections = HEADING.split(text)
        reference, body = statements(introduction), "\n\n".join(sections)
        if len(reference) >= SENTENCES and len(statements(body)) >= SHORTEST_BODY:
            yield reference, body


def overlap(summary: list[str], reference: list[str]) -> float:
    """ROUGE-1 F1, on stems and without function words."""
    ours, theirs = (
        Counter(term for term in minisearch.analyze(" ".join(each)) if term not in FUNCTION_WORDS)
        for each in (summary, reference)
    )
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def print_quality(articles: list[str]) -> None:
    cases, chance = list(introductions_and_bodies(articles)), random.Random(0)
    methods: dict[str, Callable[[str], list[str]]] = {
        "summarize": lambda body: minisearch.summarize(body, SENTENCES),
        "The longest sentences": lambda body: sorted(statements(body), key=len)[-SENTENCES:],
        "The first sentences": lambda body: statements(body)[:SENTENCES],
        "Random sentences": lambda body: chance.sample(statements(body), SENTENCES),
    }
    print_header([f"{len(cases):,} articles", "ROUGE-1 F1"])
    for name, method in methods.items():
        print_row([name, f"{statistics.mean(overlap(method(body), wanted) for wanted, body in cases):.3f}"])


def print_times(books: dict[str, str]) -> None:
    print_header(["Text", "MB", "Seconds"])
    for name, book in books.items():
        for size in (10_000, 100_000, 1_000_000, 10_000_000):
            data = book.encode()[:size]
            text = data.decode(errors="ignore")
            minisearch.summarize(text[:10_000])
            start = time.perf_counter()
            minisearch.summarize(text)
            print_row([name, f"{len(data) / 1e6:.2f}", f"{time.perf_counter() - start:.3f}"])


def main() -> None:
    with gzip.open(SHARED / "data/wikispeedia.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = [json.loads(line)["text"] for line in lines]
    print_quality(articles[1::5])  # the method's settings were chosen on other articles
    corpora = (SHARED / "data/collections" / name / "corpus.jsonl" for name in ("cmrc2018", "dureader-demo"))
    passages = [json.loads(line)["text"] for path in corpora for line in path.read_bytes().splitlines()]
    print_times({"English": "\n\n".join(articles), "Chinese": "\n\n".join(passages)})


if __name__ == "__main__":
    main()
