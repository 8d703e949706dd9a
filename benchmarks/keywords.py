"""Keywords: F1 against indexers' and authors' own, and speed beside YAKE and jieba.

python -m benchmarks.keywords
"""

import json
import logging
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import jieba
import jieba.analyse
import Stemmer
import yake

from benchmarks.common import SHARED, print_header, print_row
from minisearch.kernel import CACHE_FOLDER
from minisearch.keywords.extraction import wording
from minisearch.keywords.extraction.methods import extract_keywords
from minisearch.text import chinese

Extractor = Callable[[str, int], list[str]]

_ROUNDS = 3
_stem_words = Stemmer.Stemmer("english").stemWords


class Paper(NamedTuple):
    text: str
    keywords: list[str]


def read_papers(name: str, field: str) -> list[Paper]:
    with (SHARED / "data/keywords" / name).open(encoding="utf-8") as lines:
        return [Paper(f"{row['title']}\n{row['text']}", row[field]) for row in map(json.loads, lines)]


def stemmed(phrase: str) -> str:
    return " ".join(_stem_words(re.findall(r"\w+", phrase.lower())))


def f1(found: Sequence[str], wanted: Sequence[str]) -> float:
    ours, theirs = set(map(stemmed, found)), set(map(stemmed, wanted))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def ours(text: str, k: int, **options: object) -> list[str]:
    return [phrase for phrase, _ in extract_keywords(text, k, **options)]


OURS: dict[str, Extractor] = {
    "blend": ours,
    "tfidf": partial(ours, method="tfidf"),
    "textrank": partial(ours, method="textrank"),
    "textrank, no merging": partial(ours, method="textrank", merge=False),
    "highlights": partial(ours, method="highlights"),
}


def compare(title: str, papers: list[Paper], k: int, peers: dict[str, Extractor]) -> None:
    """The blend's weights were fitted to the even papers, counting from 0."""
    print_header([title, f"F1 at {k}", "fitted half", "other half", "ms a paper", "ms for 200 as one text"])
    extractors, texts = OURS | peers, [paper.text for paper in papers]
    # Taking turns spreads the machine's noise evenly, and the best round leaves out loading.
    rounds = [{name: timed(each, texts, k) for name, each in extractors.items()} for _ in range(_ROUNDS)]
    for name, extract in extractors.items():
        seconds, found = min(results[name] for results in rounds)
        scores = [f1(phrases, paper.keywords) for phrases, paper in zip(found, papers, strict=True)]
        means = (f"{fmean(part):.3f}" for part in (scores, scores[::2], scores[1::2]))
        together, _ = timed(extract, ["\n\n".join(texts[:200])], k)
        print_row([name, *means, f"{1000 * seconds / len(papers):.2f}", f"{1000 * together:.0f}"])


def timed(extract: Extractor, texts: list[str], k: int) -> tuple[float, list[list[str]]]:
    # No run may gain from an earlier one's having seen the same words.
    wording._describe.cache_clear()
    chinese._guessed_ends.cache_clear()
    started = time.process_time()
    found = [extract(text, k) for text in texts]
    return time.process_time() - started, found


def share_of_most_frequent(papers: list[Paper], k: int, extract: Extractor) -> float:
    """How many of a method's words are used more often than the median content word of their paper."""
    shares = []
    for paper in papers:
        counts = Counter(map(stemmed, jieba.cut(paper.text)))
        content = [counts[stemmed(word)] for word in OURS["tfidf"](paper.text, 1000)]
        median = sorted(content)[len(content) // 2]
        shares.append(fmean(counts[stemmed(word)] > median for word in extract(paper.text, k)))
    return fmean(shares)


def frequency_bias(corpora: dict[str, tuple[list[Paper], int]]) -> None:
    print_header(["Words more frequent than the median", *corpora])
    extractors = {name: OURS[name] for name in ("tfidf", "textrank, no merging")}
    extractors["all content words"] = lambda text, k: OURS["tfidf"](text, 1000)
    for name, extract in extractors.items():
        print_row([name, *(f"{share_of_most_frequent(*corpus, extract):.0%}" for corpus in corpora.values())])


def growth(corpora: dict[str, tuple[list[Paper], int]]) -> None:
    sizes = (1, 10)
    print_header(["Seconds for papers end to end", *(f"{name}, {mb} MB" for name in corpora for mb in sizes)])
    joined = ["\n\n".join(paper.text for paper in papers).encode() for papers, _ in corpora.values()]
    books = [(data * 30)[: mb * 10**6].decode(errors="ignore") for data in joined for mb in sizes]
    for name in ("blend", "tfidf", "textrank", "highlights"):
        seconds = []
        for book in books:
            started = time.process_time()
            OURS[name](book, 10)
            seconds.append(f"{time.process_time() - started:.2f}")
        print_row([name, *seconds])


def main() -> None:
    jieba.setLogLevel(logging.ERROR)
    jieba.dt.tmp_dir = str(CACHE_FOLDER)
    inspec = read_papers("inspec-dev.jsonl", "uncontrolled")
    csl = read_papers("csl-dev.jsonl", "keywords")
    yake_keywords = yake.KeywordExtractor(lan="en", n=3, top=10).extract_keywords
    compare("Inspec", inspec, 10, {"YAKE": lambda text, k: [phrase for phrase, _ in yake_keywords(text)]})
    compare("CSL", csl, 5, {"jieba TF-IDF": jieba.analyse.tfidf, "jieba TextRank": jieba.analyse.textrank})
    corpora = {"Inspec": (inspec, 10), "CSL": (csl, 5)}
    frequency_bias(corpora)
    growth(corpora)


if __name__ == "__main__":
    main()
