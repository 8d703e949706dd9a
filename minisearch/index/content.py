"""What a stored document says, without its furniture: as text, and as counts of the index's terms."""

from typing import NamedTuple

import numpy as np

from minisearch.index.occurrences import IN_TEXT, find_occurrences
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.page import BLOCK_END, CONTENT_BIT, PARAGRAPH, TITLE_LINE
from minisearch.text.stemming import stemmer_number

MAX_VECTOR_BYTES = 1 << 16  # a longer page is known well enough by this much of its start


class Stretch(NamedTuple):
    """Blocks with no furniture between them."""

    position: int
    lines: bytes  # as in `Page.text`


class DocumentWords(NamedTuple):
    words: list[str]  # distinct; folded, not stemmed
    terms: Array
    counts: Array


def content_of(reader: Reader, document: int, most_bytes: int | None = None) -> list[Stretch]:
    passages = reader.passages_of(document)
    if most_bytes is not None:
        passages = passages[: np.searchsorted(np.cumsum(passages["end"] - passages["start"]), most_bytes) + 1]
    spans: list[list[int]] = []
    for position, start, end, _ in passages.tolist():
        if spans and start <= spans[-1][2] + 1:
            spans[-1][2] = end
        else:
            spans.append([position, start - 1, end])
    origin = reader.catalogue.text_starts[document]
    stored = reader.store.text(origin, origin + spans[-1][2]) if spans else b""
    return [Stretch(position, stored[start:end]) for position, start, end in spans]


def words_of(reader: Reader, document: int, most_bytes: int | None = None) -> DocumentWords:
    """Reads the document again, as the build did. That is cheaper than storing every document's terms."""
    lines = b"".join(stretch.lines for stretch in content_of(reader, document, most_bytes))
    title = TITLE_LINE + reader.catalogue.titles[document].encode() + b"\n"
    # The closing line also ends one that `most_bytes` cut short.
    text = np.frombuffer(title + lines + bytes([BLOCK_END, PARAGRAPH, BLOCK_END]), np.uint8).copy()
    kinds = np.flatnonzero(text[:-1] == BLOCK_END) + 1
    text[kinds] |= CONTENT_BIT  # a page that is all furniture is indexed as content
    text.flags.writeable = False  # or the kernel would be compiled a second time
    languages = reader.catalogue.facets["lang"]
    stemmer = stemmer_number(languages.values[languages.numbers[document]])
    found = find_occurrences(text, np.array([0, len(text)]), np.array([stemmer], np.int32))
    counts = np.bincount(found.word_numbers[found.occurrences & IN_TEXT != 0], minlength=len(found.words))
    terms = reader.lexicon.terms_of(found.words, found.stemmers.tolist())
    kept = np.flatnonzero((counts > 0) & (terms >= 0))
    return DocumentWords([found.words[at] for at in kept.tolist()], terms[kept], counts[kept])


def terms_of(reader: Reader, document: int) -> tuple[Array, Array]:
    """Its distinct terms, in ascending order, and their counts."""
    _, terms, counts = words_of(reader, document, MAX_VECTOR_BYTES)
    distinct, places = np.unique(terms, return_inverse=True)
    return distinct, np.bincount(places, counts, len(distinct))
