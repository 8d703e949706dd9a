"""Summaries: TextRank on a graph of sentences (Mihalcea and Tarau, 2004), with cosines for weights."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from minisearch.graph.links import LinkGraph
from minisearch.graph.problem import best_first
from minisearch.graph.rank import DAMPING, rank_pages
from minisearch.kernel import Array
from minisearch.keywords.arguments import check_count, check_text
from minisearch.keywords.prose import find_page
from minisearch.keywords.summaries.sentences import is_finished, is_statement, split_sentences
from minisearch.keywords.vectors.counts import TermCounter
from minisearch.ranking.collection import Collection
from minisearch.ranking.weighting import Weighting
from minisearch.search.results import Block
from minisearch.text.function_words import FUNCTION_WORDS

if TYPE_CHECKING:
    from minisearch.search.searcher import Index

SUMMARY_SENTENCES = 3
_WEIGHTING = Weighting.named("lkc")
_OPENING_BONUS = 10  # texts tend to open with their subject, so sentence n draws 1 + 10/n shares of jumps
_REPEAT = 0.5  # the cosine at which a sentence says again what another has said


def summarize(text: str, k: int = SUMMARY_SENTENCES) -> list[str]:
    """Up to `k` sentences that best stand for `text`, in its order.

    Headings, questions and other fragments are used only when the text has too few statements.
    """
    check_text(text)
    check_count(k)
    sentences = split_sentences(text)
    candidates = _distinct(filter(is_statement, sentences))
    if len(candidates) < k:
        candidates = _distinct(filter(is_finished, sentences)) or _distinct(sentences)
    return _most_central(candidates, k)


def page_summary(index: "Index", id: str, k: int = SUMMARY_SENTENCES) -> list[str]:
    """Only from statements in its paragraphs, so a page of code, links or figures has no summary."""
    check_count(k)
    return blocks_summary(find_page(index, id).blocks, k)


def blocks_summary(
    blocks: Iterable[Block], k: int = SUMMARY_SENTENCES, limit: int | None = None
) -> list[str]:
    """Of the first `limit` characters of the paragraphs among them."""
    paragraphs = "\n\n".join(block.text for block in blocks if block.kind == "paragraph")[:limit]
    return _most_central(_distinct(filter(is_statement, split_sentences(paragraphs))), k)


def rank_sentences(vectors: sparse.csr_array, jumps: Array) -> Array:
    """PageRank where every two sentences are linked by their vectors' product, without making the links.

    The surfer goes from a sentence to one of its terms, and on to a sentence that has it. Weighted as here,
    the two steps are exactly one step between sentences, so the graph is only as large as the text.
    """
    sentence_count, term_count = vectors.shape
    by_term = vectors.T.tocsr()
    links = LinkGraph(
        np.append(vectors.indptr, vectors.nnz + by_term.indptr[1:]).astype(np.int64),
        np.append(vectors.indices + sentence_count, by_term.indices).astype(np.int32),
        np.append(vectors.data * vectors.sum(axis=0)[vectors.indices], by_term.data),
    )
    ranks = rank_pages(links, math.sqrt(DAMPING), personalization=np.append(jumps, np.zeros(term_count)))
    shares: Array = ranks[:sentence_count] / ranks[:sentence_count].sum()
    return shares


def _most_central(sentences: list[str], k: int) -> list[str]:
    if len(sentences) <= k:
        return sentences
    vectors = _vectors(sentences)
    ranks = rank_sentences(vectors, 1 + _OPENING_BONUS / np.arange(1, len(sentences) + 1))
    return [sentences[number] for number in sorted(_without_repeats(best_first(ranks), vectors, k))]


def _vectors(sentences: list[str]) -> sparse.csr_array:
    counts = sparse.csr_array(TermCounter(stop_words=FUNCTION_WORDS).count(sentences).matrix)
    collection = Collection.of_matrix(counts)
    # A term that no other sentence has would only let its sentence vote for itself.
    return _WEIGHTING.weigh(counts, collection.rarities(_WEIGHTING))[:, collection.holders > 1]


def _without_repeats(order: Array, vectors: sparse.csr_array, k: int) -> list[int]:
    by_term, is_repeat = vectors.T.tocsr(), np.zeros(len(order), np.bool_)
    chosen: list[int] = []
    for number in order.tolist():
        if len(chosen) == k:
            break
        if not is_repeat[number]:
            chosen.append(number)
            cosines = vectors[number : number + 1] @ by_term
            is_repeat[cosines.indices[cosines.data >= _REPEAT]] = True
    return chosen


def _distinct(sentences: Iterable[str]) -> list[str]:
    """Copies of a notice would vote for each other."""
    return list(dict.fromkeys(sentences))
