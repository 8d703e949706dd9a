"""What a page is about: its keywords, its summary and the pages like it."""

import weakref

import msgspec

from minisearch.keywords.extraction.methods import page_keywords
from minisearch.keywords.summaries.summary import blocks_summary
from minisearch.page import TEXT_FIELD
from minisearch.search.results import PageView, SimilarPage
from minisearch.search.searcher import Index

_KEYWORDS, _SIMILAR_PAGES = 8, 5
_SUMMARIZED_CHARACTERS = 200_000  # so that a book does not hold up the searches behind it
_KEPT_DIGESTS = 4096


class Keyword(msgspec.Struct):
    phrase: str
    score: float


class Digest(msgspec.Struct):
    keywords: list[Keyword]
    summary: list[str]
    similar: list[SimilarPage]


_digests: weakref.WeakKeyDictionary[Index, dict[str, Digest]] = weakref.WeakKeyDictionary()


def digest_of(index: Index, page: PageView) -> Digest:
    id, kept = page.id, _digests.setdefault(index, {})
    digest = kept.get(id)
    if digest is None:
        if len(kept) >= _KEPT_DIGESTS:
            kept.clear()
        keywords = [Keyword(phrase, score) for phrase, score in page_keywords(index, id, _KEYWORDS)]
        summary = blocks_summary(page.blocks, limit=_SUMMARIZED_CHARACTERS)
        digest = kept[id] = Digest(keywords, summary, index.similar(id, _SIMILAR_PAGES))
    return digest


def warm_digests(index: Index) -> None:
    """Digest a page of middling length, so that no visitor waits for kernels and dictionaries to load."""
    for document in index.reader.lengths[TEXT_FIELD].argsort()[len(index) // 2 :][:1].tolist():
        if page := index.page(index.reader.catalogue.ids[document]):
            digest_of(index, page)
