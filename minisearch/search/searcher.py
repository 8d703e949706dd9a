"""An open index: the library's entry point for searching."""

import functools
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from minisearch.errors import UsageError
from minisearch.index.arrays import widened
from minisearch.index.reader import Reader, open_reader
from minisearch.index.standing import RankedGraph
from minisearch.kernel import Array
from minisearch.page import TITLE_FIELD
from minisearch.ranking.blend import standings
from minisearch.ranking.scorers import Scorer, choose_scorer
from minisearch.search.batches import Request, rank_batch
from minisearch.search.completion import Completer
from minisearch.search.conditions import InOrder, phrases_alone
from minisearch.search.cursors import Query, ScratchKeeper
from minisearch.search.divergence import DivergenceRanker
from minisearch.search.explain import explain_score
from minisearch.search.facets import chosen_pages, count_facets, narrowed
from minisearch.search.plan import Plan, Scales, restricted
from minisearch.search.planner import Planner
from minisearch.search.ranker import Ground, Ranked, Ranker
from minisearch.search.ranking import Ranking
from minisearch.search.reading import view_page
from minisearch.search.results import Hit, PageView, Results, SimilarPage
from minisearch.search.similar import similar_pages
from minisearch.search.snippets import Highlighter
from minisearch.search.spelling import near_words
from minisearch.search.syntax import Group, Phrase, Words, parse, simple_shape
from minisearch.search.vector_space import VectorRanker
from minisearch.search.vectors import PageVectors
from minisearch.search.wording import Thesaurus, respell, spine
from minisearch.settings import Settings, find_settings, read_settings
from minisearch.text.analyser import read_tokens
from minisearch.text.tokens import WHOLE

MAX_QUERY_CHARACTERS = 4096
MAX_LINK_WEIGHT = 1000
MAX_HITS = 10_000  # each of which has a snippet
MAX_RANKS = 1_000_000

_REMEMBERED_SCORERS = 16


def open_index(
    path: str | os.PathLike[str], settings: Settings | str | os.PathLike[str] | None = None
) -> "Index":
    """Open the index at `path`. Settings default to a `minisearch.toml` here or beside the index."""
    if not isinstance(settings, Settings):
        settings = find_settings(Path(path)) if settings is None else read_settings(settings)
    return Index(open_reader(Path(path)), settings)


class Index:
    """A frozen view: a rebuild does not change it. Any number of threads may search it at once.

    An experiment may give `ranks` to blend in place of the index's own PageRank.
    """

    def __init__(self, reader: Reader, settings: Settings, ranks: Array | None = None) -> None:
        self.reader, self.settings = reader, settings
        catalogue = reader.catalogue
        self._has_links = catalogue.link_count > 0
        choose_scorer(settings.scorer, settings)
        self._thesaurus = Thesaurus(settings, reader.lexicon)
        self._takes_words_as_typed = not (settings.synonyms or settings.pins)
        self._completer = Completer(reader)
        self._pins = {_pin_key(query): self._find_pinned(ids) for query, ids in settings.pins.items()}
        scratch = ScratchKeeper(reader.most_positions, widened(reader.lengths[TITLE_FIELD], np.int32))
        ranks = catalogue.pagerank if ranks is None else ranks
        self._ground = Ground(reader, standings(ranks, self._has_links), scratch, self._thesaurus)
        self._vectors = PageVectors(reader)
        self._ranker = functools.lru_cache(_REMEMBERED_SCORERS)(
            functools.partial(_new_ranker, self._ground, settings)
        )

    def __len__(self) -> int:
        return self.reader.document_count

    def rank(
        self,
        query: str,
        k: int = 10,
        scorer: str | Scorer | None = None,
        link_weight: float | None = None,
        *,
        correct: bool = True,
        syntax: bool = True,
    ) -> list[tuple[str, float]]:
        """The ids and scores of the best `k` pages, in the order that `search` gives.

        Without `syntax`, quotes, signs and operators are text like any other.
        """
        ranker, weight = self._ranker(scorer), self._link_weight(link_weight)
        if self._takes_words_as_typed and ranker.express and type(k) is int:
            simple = simple_shape(_limited(query), syntax)
            if simple:
                found = ranker.express.rank(*simple, k, weight * ranker.scorer.link_scale, correct)
                if found is not None:
                    return found
        _, packed = self._plan(query, ranker.scales, correct, syntax)
        ranked = Ranking(ranker, self._vectors, packed, weight).top(_count("k", k), self._pinned(query))
        ids = self.reader.catalogue.ids
        return [(ids[document], score) for document, score, _ in ranked]

    def rank_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        scorer: str | Scorer | None = None,
        link_weight: float | None = None,
        *,
        correct: bool = True,
        syntax: bool = True,
        jobs: int | None = None,
    ) -> list[list[tuple[str, float]]]:
        """`rank` for each query, on up to `jobs` threads: by default, one for each core."""
        if isinstance(queries, str):
            raise UsageError("rank_many takes a list of queries. For one query, use rank.")
        ranker, k = self._ranker(scorer), _count("k", k)
        express = ranker.express if self._takes_words_as_typed else None
        weight = self._link_weight(link_weight) * ranker.scorer.link_scale
        rank = functools.partial(
            self.rank, k=k, scorer=scorer, link_weight=link_weight, correct=correct, syntax=syntax
        )
        found = rank_batch(
            express, queries := list(queries), Request(k, weight, bool(correct), bool(syntax)), jobs
        )
        return [rank(query) if hits is None else hits for query, hits in zip(queries, found, strict=True)]

    def search(
        self,
        query: str,
        k: int = 10,
        offset: int = 0,
        scorer: str | Scorer | None = None,
        link_weight: float | None = None,
        *,
        correct: bool = True,
        explain: bool = False,
        sections: int = 1,
        facets: bool = False,
        within: Mapping[str, str] | None = None,
    ) -> Results:
        """The best `k` pages after the first `offset`, with snippets, and how many match in all.

        `link_weight` scales PageRank's part of the score: 0 ranks by text alone. With `correct`, a word
        that no page has is replaced by the nearest one that some page does. `within` narrows the search
        to values of the facets, such as `{"lang": "en"}`.
        """
        ranker, weight = self._ranker(scorer), self._link_weight(link_weight)
        wanted = _count("k", k, MAX_HITS) + _count("offset", offset)
        plan, packed = self._plan(query, ranker.scales, correct)
        pinned = self._pinned(query)
        everywhere = self._ground.matches(packed)
        everywhere[pinned] = True
        choices = chosen_pages(self.reader.catalogue, within or {})
        matches = narrowed(everywhere, choices)
        if choices:
            packed, pinned = restricted(packed, matches), [each for each in pinned if matches[each]]
        ranking = Ranking(ranker, self._vectors, packed, weight)
        ranked = ranking.top(wanted, pinned)[offset:]
        phrases = phrases_alone(plan.condition)
        hits = [self._hit(self._highlighter(packed, phrases, each[0]), each, sections) for each in ranked]
        for hit, (document, score, text_score) in zip(hits, ranked, strict=True):
            hit.pinned = document in pinned
            if explain:
                parts, stages = ranking.parts(document)
                hit.explanation = explain_score(
                    plan, packed, parts, stages, score - text_score, hit.pagerank, len(self)
                )
        corrected = respell(query, plan.corrections) if plan.corrections else None
        counts = count_facets(self.reader.catalogue, everywhere, choices) if facets else None
        return Results(query, int(np.count_nonzero(matches)), hits, corrected, counts)

    def suggest(self, text: str, k: int = 8) -> list[str]:
        """Ways to finish the last word of `text`, each as a whole query."""
        return self._completer.complete(_limited(text))[: _count("k", k)]

    def page(self, id: str, query: str = "") -> PageView | None:
        """The stored content of the page with this id, with the query's words marked."""
        document = self.reader.catalogue.numbers.get(id)
        if document is None:
            return None
        plan, packed = self._plan(query, self._ranker(None).scales, correct=True)
        highlighter = self._highlighter(packed, phrases_alone(plan.condition), document)
        return view_page(self.reader, document, highlighter)

    def similar(self, id: str, k: int = 10) -> list[SimilarPage]:
        """The `k` pages most like the one with this id or URL."""
        return similar_pages(
            self._ranker("bm25"), self._vectors, self.reader.catalogue.find(id), _count("k", k)
        )

    def link_graph(self) -> RankedGraph:
        """The votes that PageRank counted, the ranks, and the dangling pages, traps and broken links."""
        return self.reader.ranked_graph

    def is_current(self) -> bool:
        """False once a rebuild has been published; `open_index` then gives the new one."""
        return self.reader.is_current()

    def warm(self) -> None:
        """Load the kernels that `search` needs now, so that no visitor waits for them."""
        self.search("NOT warmth", k=1, explain=True)
        near_words(self.reader.lexicon, "warmth", 1)
        self.suggest("w")
        if self.reader.lexicon.has("的"):
            self.search("如何搜索")

    def _link_weight(self, wanted: float | None) -> float:
        weight = self.settings.link_weight if wanted is None else wanted
        if not 0 <= weight <= MAX_LINK_WEIGHT:
            raise UsageError(f"link_weight must be a number from 0 to {MAX_LINK_WEIGHT}, not {weight}.")
        return float(weight) if self._has_links else 0.0

    def _planner(self, scales: Scales, correct: bool) -> Planner:
        return Planner(scales, self.reader, self._thesaurus, self._ground.matches, correct)

    def _plan(self, query: str, scales: Scales, correct: bool, syntax: bool = True) -> tuple[Plan, Query]:
        planner, text = self._planner(scales, correct), " ".join(_limited(query).split())
        return planner.plan, planner.query(
            parse(text, self._site_says) if syntax else Words(text, loose=True)
        )

    def _site_says(self, text: str) -> bool:
        """Whether some page has this command-line flag, or else this phrase."""
        if not text.startswith("-"):
            planner = self._planner(self._ranker(None).scales, correct=False)
            return bool(self._ground.matches(planner.query(Phrase(text))).any())
        flags = (word for word, _, role in read_tokens(text) if role == WHOLE and word.startswith("-"))
        return any(map(self.reader.lexicon.has, flags))

    def _find_pinned(self, ids: str | list[str]) -> list[int]:
        names = dict.fromkeys([ids] if isinstance(ids, str) else ids)
        if missing := [name for name in names if name not in self.reader.catalogue.numbers]:
            logging.getLogger("minisearch").warning("The pinned page %s is not in the index.", missing[0])
        return [self.reader.catalogue.numbers[name] for name in names if name not in missing]

    def _pinned(self, query: str) -> list[int]:
        return self._pins.get(_pin_key(query), []) if self._pins else []

    def _highlighter(self, query: Query, phrases: list[InOrder], document: int) -> Highlighter:
        return Highlighter(self.reader, query, phrases, self._ground.scratch.for_query(query), document)

    def _hit(self, highlighter: Highlighter, ranked: Ranked, sections: int) -> Hit:
        document, score, text_score = ranked
        catalogue = self.reader.catalogue
        best, *others = highlighter.sections(catalogue.urls[document], sections)
        title = catalogue.titles[document]
        return Hit(
            id=catalogue.ids[document],
            url=best.url,
            title=title,
            section=best.heading,
            snippet=best.snippet,
            highlights=best.highlights,
            title_highlights=highlighter.title_highlights(title),
            score=score,
            text_score=text_score,
            pagerank=float(catalogue.pagerank[document]),
            more_sections=others,
        )


def _new_ranker(ground: Ground, settings: Settings, wanted: str | Scorer | None) -> Ranker:
    name = settings.scorer if wanted is None else wanted
    scorer = name if isinstance(name, Scorer) else choose_scorer(name, settings)
    if scorer.scheme:
        return VectorRanker(ground, scorer, scorer.scheme)
    return (DivergenceRanker if scorer.divergence else Ranker)(ground, scorer)


def _pin_key(query: str) -> tuple[tuple[str, ...], bool]:
    """Its words, and whether it excludes any: a pin for `java pool` is not meant for `java -pool`."""
    node = parse(query)
    return spine(read_tokens(query)), isinstance(node, Group) and bool(node.excluded)


def _limited(query: str) -> str:
    if len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"A query may have {MAX_QUERY_CHARACTERS:,} characters, not {len(query):,}.")
    return query


def _count(name: str, value: int, most: int = MAX_RANKS) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value <= most:
        raise UsageError(f"{name} must be a whole number from 0 to {most:,}, not {value!r}.")
    return int(value)
