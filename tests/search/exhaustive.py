"""A slow, obvious search engine that scores every page, to hold the pruned kernels to.

It shares no code with them: it never sees the HTML or the index, only the lists of lower-case words that
the pages were made from. Of the product, it reads just the scorers' constants.
"""

import functools
import itertools
import math
import statistics
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import networkx
import Stemmer

from minisearch.page import FIELDS
from minisearch.ranking.scorers import ABOUT_FIELDS, ABOUT_K1
from minisearch.text.function_words import FUNCTION_WORDS

stem = functools.cache(Stemmer.Stemmer("en").stemWord)

VISIBLE = ("title", "heading", "definition", "entry", "text")
NAMED = ("title", "heading", "definition", "url", "anchor")  # a whole line of these is a term too
NEAR_POSITIONS, NEAR_SHARE, CLOSE_ENOUGH = 5, 0.25, 4


@dataclass
class Document:
    id: str
    lines: list[tuple[str, list[str]]]  # a field and its words
    links: list[str] = field(default_factory=list)

    @functools.cached_property
    def visible_lines(self):
        return [[stem(word) for word in words] for name, words in self.lines if name in VISIBLE]

    @functools.cached_property
    def field_lines(self):
        """A list item is an entry for its first word only."""
        return [(name, words[:1] if name == "entry" else words) for name, words in self.lines]

    @functools.cached_property
    def counts(self):
        """By field. The text is all that a reader sees, so it includes the title and the headings."""
        counts = {"text": Counter(term for line in self.visible_lines for term in line)}
        for name, words in self.field_lines:
            if name != "text":
                counts.setdefault(name, Counter()).update(map(stem, words))
            if name in NAMED:
                counts[name][line_name(words)] += 1
        return counts

    @functools.cached_property
    def lengths(self):
        lengths = Counter({"text": sum(map(len, self.visible_lines))})
        for name, words in self.field_lines:
            lengths[name] += len(words) * (name != "text")
        return lengths

    @functools.cached_property
    def spellings(self):
        return {word for _, words in self.lines for word in words}

    @functools.cached_property
    def terms_anywhere(self):
        return {term for counts in self.counts.values() for term in counts}

    def terms(self, scorer):
        return self.terms_anywhere if scorer.uses_fields else self.counts["text"]

    def has_phrase(self, words):
        wanted = [stem(word) for word in words]
        return any(
            line[at : at + len(wanted)] == wanted for line in self.visible_lines for at in range(len(line))
        )


@dataclass
class Query:
    text: str
    runs: list[list[str]]  # the words that score, as they stand together in the query
    accepts: Callable[[Document, object], bool]  # given a page and a scorer


def line_name(words):
    """Without spaces or plurals."""
    return "=" + "".join(word.removesuffix("s") for word in words)


def saturated(count, k):
    return count / (count + k)


class ExhaustiveEngine:
    def __init__(self, documents):
        self.documents = documents
        self.text_holders = Counter(term for each in documents for term in each.counts["text"])
        self.totals = Counter(term for each in documents for term in each.counts["text"].elements())
        self.holders = Counter(term for each in documents for term in each.terms_anywhere)
        self.mean_lengths = {
            name: statistics.fmean(each.lengths[name] for each in documents if each.lengths[name])
            for name in FIELDS
        }
        self.norms = {
            each.id: math.hypot(*(n * self._smoothed_idf(term) for term, n in each.counts["text"].items()))
            for each in documents
        }
        graph = networkx.DiGraph({each.id: set(each.links) - {each.id} for each in documents})
        self.pagerank = networkx.pagerank(graph, tol=1e-15, max_iter=1000)
        typical = statistics.geometric_mean(self.pagerank.values())
        self.standings = {name: rank / (rank + typical) for name, rank in self.pagerank.items()}

    def text_scores(self, query, scorer):
        score = {"tfidf": self._tfidf, "bm25": self._bm25}.get(scorer.name, self._bm25f)
        return {each.id: score(each, query, scorer) for each in self.documents if query.accepts(each, scorer)}

    def blend(self, text_scores, scorer, link_weight):
        scale = link_weight * scorer.link_scale
        return {name: score + scale * self.standings[name] for name, score in text_scores.items()}

    def _smoothed_idf(self, term):
        return math.log((len(self.documents) + 1) / (self.text_holders[term] + 1)) + 1

    def _bm25_idf(self, holders):
        return math.log(1 + (len(self.documents) - holders + 0.5) / (holders + 0.5))

    def _tfidf(self, document, query, scorer):
        asked = Counter(stem(word) for run in query.runs for word in run if self.text_holders[stem(word)])
        vector = {term: count * self._smoothed_idf(term) for term, count in asked.items()}
        counts = document.counts["text"]
        product = sum(weight * counts[term] * self._smoothed_idf(term) for term, weight in vector.items())
        return product and product / math.hypot(*vector.values()) / self.norms[document.id]

    def _bm25(self, document, query, scorer):
        k1, b, score = 1.2, 0.75, 0.0
        damping = k1 * (1 - b + b * document.lengths["text"] / self.mean_lengths["text"])
        for word in itertools.chain(*query.runs):
            count = document.counts["text"][stem(word)]
            score += self._bm25_idf(self.text_holders[stem(word)]) * count * (k1 + 1) / (count + damping)
        return score

    def _bm25f(self, document, query, scorer):
        weights, score = Counter(), 0.0
        for run in query.runs:
            has_subject = not FUNCTION_WORDS.issuperset(run)
            subjects = []
            for at, word in enumerate(run):
                is_minor = has_subject and word in FUNCTION_WORDS
                weights[stem(word)] += (scorer.function_word if is_minor else 1) * self._weight(
                    stem(word), scorer
                )
                if not is_minor:
                    subjects.append((at, stem(word), self._field_idf(stem(word), scorer)))
            weights[line_name(run)] += scorer.line_name * self._weight(line_name(run), scorer)
            for (at, first, weight), (next_at, second, next_weight) in itertools.pairwise(subjects):
                closeness = self._closeness(document, first, second, next_at - at) if first != second else 0
                share = scorer.nearness / (len(subjects) - 1)
                score += share * min(weight, next_weight) * saturated(closeness, 1)
        words = list(itertools.chain(*query.runs))
        exact = {stem(word) for word in words if word in document.spellings}
        for term, weight in weights.items():
            counts = self._weighted_counts(document, term, scorer)
            about = sum(counts.get(FIELDS[number], 0) for number in ABOUT_FIELDS)
            impact = saturated(sum(counts.values()), scorer.k1)
            impact += scorer.about * min(1, 3 / len(words)) * saturated(about, ABOUT_K1)
            score += weight * impact * (1 if term in exact or term.startswith("=") else scorer.stem_share)
        return score

    def _weight(self, term, scorer):
        if not (scorer.divergence and self.holders[term]):
            return self._field_idf(term, scorer)
        pages, uses = len(self.documents), self.totals[term] + self.holders[term] - self.text_holders[term]
        expected_holders = pages * (1 - (1 - 1 / pages) ** uses)
        return (uses + 1) / self.holders[term] * math.log2((pages + 1) / (expected_holders + 0.5))

    def _field_idf(self, term, scorer):
        return (scorer.k1 + 1) * self._bm25_idf(self.holders[term])

    def _weighted_counts(self, document, term, scorer):
        weighted = {}
        for name, counts in document.counts.items():
            if term in counts:
                b = {"text": scorer.b, "title": scorer.title_b, "url": scorer.title_b}.get(
                    name, scorer.label_b
                )
                relative_length = document.lengths[name] / self.mean_lengths[name]
                weighted[name] = scorer.weights[name] * counts[term] / (1 - b + b * relative_length)
                if scorer.divergence and name == "text":
                    weighted[name] = counts[term] * math.log2(1 + scorer.divergence / relative_length)
        return weighted

    def _closeness(self, document, first, second, distance):
        closeness = 0.0
        for line in document.visible_lines:
            for at in (at for at, term in enumerate(line) if term == first):
                if line[at + distance : at + distance + 1] == [second]:
                    closeness += 1
                elif second in line[max(0, at - NEAR_POSITIONS) : at + NEAR_POSITIONS + 1]:
                    closeness += NEAR_SHARE
        return min(closeness, CLOSE_ENOUGH)
