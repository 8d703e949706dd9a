"""Times `Vectorizer` against scikit-learn's `TfidfVectorizer`, both with their defaults, in one process.

minisearch also stems and folds, which scikit-learn does not. For Chinese, scikit-learn is given jieba.

usage: python -m benchmarks.vectors [COLLECTION...]
"""

import json
import sys
import time
from collections.abc import Callable

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import SHARED, print_header, print_row
from minisearch import Vectorizer
from minisearch.text.chinese import HAN, Segmenter

ROUNDS = 5


def read_texts(name: str) -> list[str]:
    with (SHARED / "data/collections" / name / "corpus.jsonl").open(encoding="utf-8") as lines:
        return [f"{record.get('title', '')}\n{record['text']}" for record in map(json.loads, lines)]


def best_seconds(jobs: list[Callable[[list[str]], object]], texts: list[str]) -> list[float]:
    """The jobs take turns, so that a busy spell slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(ROUNDS):
        for number, job in enumerate(jobs):
            started = time.process_time()
            job(texts)
            best[number] = min(best[number], time.process_time() - started)
    return best


def main(names: list[str]) -> None:
    print_header(["Collection", "Texts", "MB", "Call", "minisearch ms", "scikit-learn ms", "Times as fast"])
    for name in names:
        texts = read_texts(name)
        megabytes = sum(len(text.encode()) for text in texts) / 1e6
        chinese = {"tokenizer": Segmenter().words, "token_pattern": None} if HAN.search(texts[0]) else {}
        vectorizers = Vectorizer(), TfidfVectorizer(**chinese)
        for call in ("fit_transform", "transform"):
            ours, theirs = best_seconds([getattr(each, call) for each in vectorizers], texts)
            times = f"{ours * 1000:.0f}", f"{theirs * 1000:.0f}", f"{theirs / ours:.1f}"
            print_row([name, f"{len(texts):,}", f"{megabytes:.1f}", call, *times])


if __name__ == "__main__":
    main(sys.argv[1:] or ["cranfield", "cisi", "cacm", "med", "npl"])
