"""What a search returns. These are also the JSON that the command and the API print."""

import msgspec

from minisearch.ranking.blend import Explanation

Span = tuple[int, int]  # character offsets


class Section(msgspec.Struct):
    heading: str
    url: str
    snippet: str
    highlights: list[Span]


class Hit(msgspec.Struct, omit_defaults=True):
    id: str
    url: str  # with the fragment of the best section
    title: str
    section: str  # that section's heading; empty when the hit is the page as a whole
    snippet: str  # plain text
    highlights: list[Span]
    title_highlights: list[Span]
    score: float
    text_score: float
    pagerank: float
    pinned: bool = False
    more_sections: list[Section] = []
    explanation: Explanation | None = None


class Results(msgspec.Struct, omit_defaults=True):
    query: str
    total: int
    hits: list[Hit]
    corrected: str | None = None  # the query that was run, when a misspelt word was replaced
    facets: dict[str, dict[str, int]] | None = None


class Block(msgspec.Struct):
    kind: str  # paragraph, code, definition or heading
    text: str
    fragment: str
    highlights: list[Span]


class PageLink(msgspec.Struct):
    id: str
    url: str
    title: str
    pagerank: float


class SimilarPage(msgspec.Struct):
    id: str
    url: str
    title: str
    similarity: float  # a cosine, from 0 to 1


class PageView(msgspec.Struct):
    """A page's stored content. Of its links, those with the highest PageRank are listed."""

    id: str
    url: str
    title: str
    language: str
    pagerank: float
    blocks: list[Block]
    links_in: list[PageLink]
    links_out: list[PageLink]
    links_in_total: int
    links_out_total: int
