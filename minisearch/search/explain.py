"""Why a page scored what it did."""

from minisearch.kernel import Array
from minisearch.ranking.blend import Explanation
from minisearch.search.cursors import Query
from minisearch.search.plan import Plan

_STAGES = {"feedback": "words that the best results share", "smoothing": "the scores of similar results"}


def explain_score(
    plan: Plan,
    query: Query,
    parts: Array,
    stages: dict[str, float],
    link_score: float,
    pagerank: float,
    pages: int,
) -> Explanation:
    """`parts` holds each clause's score, then each pair's."""
    labels, holders = plan.labels(), plan.scales.holders[query.clauses["term"]].tolist()
    scores = parts.tolist()
    terms = list(map(_explain_term, labels, holders, scores))
    for (_, first, second, _), score in zip(query.neighbours.tolist(), scores[len(labels) :], strict=True):
        terms.append(Explanation(f"{labels[first]} … {labels[second]}", score, "close together", "nearness"))
    terms += (Explanation(_STAGES[stage], score, kind=stage) for stage, score in stages.items())
    terms = [term for term in terms if term.value]
    terms.sort(key=lambda term: -term.value)
    text = Explanation("text", sum(term.value for term in terms), plan.scales.scorer.name, parts=terms)
    links = Explanation("PageRank", link_score, f"{pagerank:.3g}, {pagerank * pages:.2f} times the average")
    return Explanation("score", text.value + links.value, parts=[text, links])


def _explain_term(token: str, holders: int, score: float) -> Explanation:
    detail = f"in {holders:,} page{'s' * (holders != 1)}"
    if token.startswith("="):
        return Explanation("the query as a title, heading or link", score, detail, "name", holders)
    return Explanation(token, score, detail, "word", holders)
