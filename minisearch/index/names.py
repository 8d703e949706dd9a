"""Words for terms. Postings are found by hash, so a term's spelling has to be read from a page."""

from collections.abc import Sequence

import numpy as np

from minisearch.index.content import words_of
from minisearch.index.counts import counts_of
from minisearch.index.reader import Reader
from minisearch.kernel import Array

_CHUNK_POSTINGS = 1 << 19


def term_names(reader: Reader, terms: Sequence[int] | Array) -> list[str]:
    """Each term as the page that uses it most spells it. One that no page shows has no name."""
    wanted = np.asarray(terms, np.int64)
    is_wanted = np.zeros(reader.collection.term_count, np.bool_)
    is_wanted[wanted] = True
    best = np.full(len(is_wanted), -1)  # a count, and below it a document
    chunks = np.cumsum(reader.term_documents[wanted]) // _CHUNK_POSTINGS
    for chunk in np.split(wanted, np.flatnonzero(np.diff(chunks)) + 1):
        documents, places, counts = counts_of(reader.postings, chunk)
        np.maximum.at(best, chunk[places], counts.astype(np.int64) << 32 | documents)
    names: dict[int, str] = {}
    for document in np.unique(best[is_wanted & (best >= 0)] & 0xFFFFFFFF).tolist():
        words, held, counts = words_of(reader, document)
        own = np.flatnonzero(is_wanted[held] & (best[held] & 0xFFFFFFFF == document))
        names |= {int(held[at]): words[at] for at in own[np.argsort(counts[own], kind="stable")].tolist()}
    return [names.get(term, "") for term in wanted.tolist()]
