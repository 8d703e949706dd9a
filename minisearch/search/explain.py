"""Why a page scored what it did."""

from minisearch.kernel import Array
from minisearch.ranking.blend import Explanation
from minisearch.search.cursors import Query
from minisearch.search.plan import Plan


def explain_score(
    plan: Plan, query: Query, parts: Array, link_score: float, pagerank: float, pages: int
) -> Explanation:
    """`parts` holds each clause's score, then each pair's."""
    labels, holders = plan.labels(), plan.scales.holders[query.clauses["term"]].tolist()
    described = list(map(_describe, labels, holders))
    described += ((f"{labels[first]} near {labels[second]}", "") for _, first, second, _ in query.neighbours)
    terms = [
        Explanation(label, value, detail)
        for (label, detail), value in zip(described, parts.tolist(), strict=True)
        if value
    ]
    terms.sort(key=lambda term: -term.value)
    text = Explanation("text", sum(term.value for term in terms), plan.scales.scorer.name, terms)
    links = Explanation("PageRank", link_score, f"{pagerank:.3g}, {pagerank * pages:.2f} times the average")
    return Explanation("score", text.value + links.value, parts=[text, links])


def _describe(label: str, holders: int) -> tuple[str, str]:
    detail = f"in {holders:,} page{'s' * (holders != 1)}"
    return ("the query as a title, heading or link" if label.startswith("=") else label), detail
