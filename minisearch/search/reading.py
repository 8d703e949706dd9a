"""A whole page, for reading: its content with a query's words marked, and its links."""

import bisect
from collections.abc import Iterator

from minisearch.index.catalogue import Catalogue
from minisearch.index.content import Stretch, content_of
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.page import CODE, CONTENT_BIT, DEFINITION, ENTRY, HEADING, MAIN_HEADING, PARAGRAPH
from minisearch.search.order import highest
from minisearch.search.results import Block, PageLink, PageView
from minisearch.search.snippets import Highlighter, character_spans
from minisearch.text.analyser import as_array
from minisearch.text.tokens import START

MAX_LISTED_LINKS = 100
_KINDS = {
    PARAGRAPH: "paragraph",
    ENTRY: "paragraph",
    CODE: "code",
    DEFINITION: "definition",
    HEADING: "heading",
    MAIN_HEADING: "heading",
}


def view_page(reader: Reader, document: int, highlighter: Highlighter) -> PageView:
    catalogue = reader.catalogue
    languages = catalogue.facets["lang"]
    targets, (sources, _) = catalogue.links.out_of(document), catalogue.links.into(document)
    return PageView(
        catalogue.ids[document],
        catalogue.urls[document],
        catalogue.titles[document],
        languages.values[languages.numbers[document]],
        float(catalogue.pagerank[document]),
        list(_blocks(content_of(reader, document), highlighter)),
        _strongest(catalogue, sources),
        _strongest(catalogue, targets),
        len(sources),
        len(targets),
    )


def _strongest(catalogue: Catalogue, documents: Array) -> list[PageLink]:
    order = highest(catalogue.pagerank[documents], MAX_LISTED_LINKS)
    return [
        PageLink(catalogue.ids[at], catalogue.urls[at], catalogue.titles[at], float(catalogue.pagerank[at]))
        for at in documents[order].tolist()
    ]


def _blocks(content: list[Stretch], highlighter: Highlighter) -> Iterator[Block]:
    for position, stored in content:
        lines = [line.partition(b"\t") for line in stored[:-1].split(b"\n")]
        text = as_array(b"\n".join(line[1:] for line, _, _ in lines))
        matches = highlighter.matches(text, position)
        starts, offset = matches[:, START].tolist(), 0
        for line, _, fragment in lines:
            end = offset + len(line) - 1
            first, last = bisect.bisect_left(starts, offset), bisect.bisect_left(starts, end)
            spans = character_spans(text, matches[first:last], offset, end) if first < last else []
            kind = _KINDS[line[0] | CONTENT_BIT]  # a page that is all furniture is indexed as content
            yield Block(kind, line[1:].decode().replace("\r", "\n"), fragment.decode(), spans)
            offset = end + 1
