"""What an index's vocabulary looks like, and which terms each classic selection keeps."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from minisearch.errors import UsageError
from minisearch.index.names import term_names
from minisearch.kernel import Array
from minisearch.keywords.arguments import check_count, check_opened
from minisearch.keywords.vocabulary.zipf import ZipfFit, falling_frequencies, fit_zipf
from minisearch.ranking.collection import Collection
from minisearch.ranking.selection import goffman_region, goffman_transition, luhn_cutoffs, select_terms
from minisearch.ranking.weighting import Weighting

if TYPE_CHECKING:
    from minisearch.search.searcher import Index

_IDF = Weighting.named("ntn")


class Term(msgspec.Struct):
    name: str
    frequency: int
    pages: int
    idf: float
    discrimination: float


class Luhn(msgspec.Struct):
    lowest: int  # the frequencies that are kept
    highest: int
    too_common: int  # numbers of terms
    too_rare: int
    kept: int
    terms: list[Term]


class Goffman(msgspec.Struct):
    singletons: int
    transition: float
    last_rank: int  # of the region, which starts at the first
    kept: int  # without function words
    terms: list[Term]


class Discrimination(msgspec.Struct):
    kept: int
    idf_correlation: float | None  # Spearman's, over all terms; None when either is the same for them all
    best: list[Term]
    worst: list[Term]


class TermStatistics(msgspec.Struct):
    pages: int
    terms: int
    occurrences: int
    commonest: list[Term]
    zipf: ZipfFit
    luhn: Luhn
    goffman: Goffman
    discrimination: Discrimination


def term_statistics(index: "Index", k: int = 10) -> TermStatistics:
    """Zipf's fit, Luhn's cut-offs, Goffman's region and discrimination values, each with `k` terms."""
    check_opened(index)
    check_count(k)
    collection = index.reader.collection
    totals, values, idfs = collection.totals, collection.discrimination_values, collection.rarities(_IDF)
    used = np.flatnonzero(totals)  # other terms are only in addresses or in links to a page
    if not len(used):
        raise UsageError("The index's pages have no words to count.")

    def first(terms: Array) -> list[Term]:
        columns = (column[terms[:k]].tolist() for column in (totals, collection.holders, idfs, values))
        return list(map(Term, term_names(index.reader, terms[:k]), *columns))

    by_luhn, by_goffman, good = (_ranked(name, collection) for name in ("luhn", "goffman", "discrimination"))
    lowest, highest = luhn_cutoffs(totals)
    too_common, too_rare = int((totals > highest).sum()), int((totals[used] < lowest).sum())
    singletons = int((totals == 1).sum())
    region = len(goffman_region(totals))
    bad = _falling(used[values[used] < 0], -values)
    return TermStatistics(
        collection.document_count,
        len(used),
        int(totals.sum()),
        first(_falling(used, totals)),
        fit_zipf(falling_frequencies(totals)),
        Luhn(lowest, highest, too_common, too_rare, len(by_luhn), first(by_luhn)),
        Goffman(singletons, goffman_transition(singletons), region, len(by_goffman), first(by_goffman)),
        Discrimination(len(good), _rank_correlation(values[used], idfs[used]), first(good), first(bad)),
    )


def selected_terms(index: "Index", selection: str, k: int | None = None) -> list[str]:
    """The terms that `luhn` or `goffman` keeps, commonest first, or `discrimination`, best first."""
    check_opened(index)
    check_count(k or 0)
    return term_names(index.reader, _ranked(selection, index.reader.collection)[:k])


def _ranked(selection: str, collection: Collection) -> Array:
    merits = collection.discrimination_values if selection == "discrimination" else collection.totals
    return _falling(np.flatnonzero(select_terms(selection, collection)), merits)


def _falling(terms: Array, merits: Array) -> Array:
    return terms[np.argsort(-merits[terms], kind="stable")]


def _rank_correlation(first: Array, second: Array) -> float | None:
    if not (np.ptp(first) and np.ptp(second)):
        return None
    return float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: Array) -> Array:
    """Ties share their mean rank. scipy.stats would take longer to import than all of this takes to run."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Array = (np.cumsum(ties) - (ties - 1) / 2)[places]
    return ranks
