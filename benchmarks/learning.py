"""Cross-validates learned indexing against string matching and the most frequent terms.

Scores are F1 for each document, averaged. A term that no training document has still counts as missed.

usage: python -m benchmarks.learning [FILE [FIELD]]
"""

import random
import re
import statistics
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.common import SHARED, print_header, print_row
from minisearch import Indexer, analyze
from minisearch.keywords.learning.examples import Example, read_examples
from minisearch.text.chinese import HAN

FOLDS = 5
CUTS = (None, 3, 5, 10)  # None lets each method choose how many terms to give


def stemmed(text: str) -> str:
    words = re.findall(r"[^\W_]+", HAN.sub(r" \g<0> ", text).lower())
    return f" {' '.join(analyze(word)[0] for word in words)} "


def string_matches(texts: list[str], terms: list[str]) -> list[list[str]]:
    """The terms that stand in each text after stemming, those that do so most often first."""
    phrases = {term: stemmed(term) for term in terms}
    found = [{term: text.count(phrase) for term, phrase in phrases.items()} for text in map(stemmed, texts)]
    return [[term for term, count in Counter(counts).most_common() if count] for counts in found]


def answers(
    known: list[Example], texts: list[str], vocabulary: list[str]
) -> dict[str, list[list[list[str]]]]:
    """For each method and each of the cuts, each text's terms."""
    frequencies = Counter(term for example in known for term in example.terms)
    frequent = [term for term, _ in frequencies.most_common()]
    usual_count = round(frequencies.total() / len(known))
    found = {"Most frequent terms": [[frequent[: cut or usual_count]] * len(texts) for cut in CUTS]}
    for note, listed in (("", []), (", given every term", vocabulary)):
        matches = string_matches(texts, list(dict.fromkeys(frequent + listed)))
        found[f"String matching{note}"] = [[terms[:cut] for terms in matches] for cut in CUTS]
        indexer = Indexer.train(
            [each.text for each in known], [each.terms for each in known], vocabulary=listed
        )
        found[f"Learned{note}"] = [
            [[term for term, _ in labels] for labels in indexer.label_all(texts, cut)] for cut in CUTS
        ]
    return found


def f1(given: list[str], wanted: list[str]) -> float:
    given_terms, wanted_terms = ({term.lower() for term in terms} for terms in (given, wanted))
    return 2 * len(given_terms & wanted_terms) / max(1, len(given_terms) + len(wanted_terms))


def main(path: Path = SHARED / "data/keywords/inspec-dev.jsonl", field: str = "controlled") -> None:
    examples = list(read_examples(Path(path), field))
    random.Random(0).shuffle(examples)
    vocabulary = sorted({term for example in examples for term in example.terms})
    scores: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in CUTS])
    for fold in range(FOLDS):
        held = examples[fold::FOLDS]
        known = [example for number, example in enumerate(examples) if number % FOLDS != fold]
        for method, by_cut in answers(known, [example.text for example in held], vocabulary).items():
            for values, given in zip(scores[method], by_cut, strict=True):
                values += map(f1, given, (example.terms for example in held))
    print_header(["Method", *(f"F1 at {cut}" if cut else "F1" for cut in CUTS)])
    for method, by_cut in scores.items():
        print_row([method, *(f"{statistics.mean(values):.3f}" for values in by_cut)])


if __name__ == "__main__":
    main(*sys.argv[1:])
