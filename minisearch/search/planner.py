"""Turns a syntax tree into a plan: which terms score, and what a match must have."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from minisearch.errors import UsageError
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.search.chinese_words import (
    NO_CHANCES,
    SHORTEST_POSSIBLE,
    SHORTEST_USUAL,
    mark_runs,
    unbroken_words,
)
from minisearch.search.conditions import NOTHING, Among, Condition, InOrder, Not, all_of, any_of
from minisearch.search.cursors import SHOWN, SUFFICIENT, Query
from minisearch.search.filters import allowed_by
from minisearch.search.matching import mark_titles
from minisearch.search.plan import Found, Plan, Scales, any_term
from minisearch.search.spelling import correct, near_words
from minisearch.search.syntax import Filter, Group, Node, Pattern, Phrase, Words
from minisearch.search.weighing import HAS_SYMBOL, IS_ABSENT, NO_CLAUSE, ONLY_SCORES, TRAITS
from minisearch.search.wording import StandIn, Thesaurus, respell, version_spellings
from minisearch.text.analyser import Token, read_tokens
from minisearch.text.chinese import MAY_BE_HAN
from minisearch.text.readings import STEP
from minisearch.text.tokens import PART, WHOLE, WORD

# For a whole query. A filter takes a pass over the pages, and a pattern one over its words' postings.
MAX_FILTERS = 64
MAX_PATTERNS = 64
MAX_EXPANSIONS = 50_000
_SCORED_EXPANSIONS = 64  # the rest of a pattern's words only match

# A token that decides what matches: its position, its role and its clause in each language.
Slot = tuple[int, int, list[int]]


class Planner:
    """Plans one query. A method returns None for text without words, which then sets no condition.

    `share` is how much the words count towards the score: 0 under a negation.
    """

    def __init__(
        self,
        scales: Scales,
        reader: Reader,
        thesaurus: Thesaurus,
        matches_of: Callable[[Query], Array],
        corrects: bool,
    ) -> None:
        self.plan = Plan(scales)
        self._lexicon, self._reader = scales.lexicon, reader
        self._thesaurus, self._matches_of, self._corrects = thesaurus, matches_of, corrects
        self._expansions = 0

    def query(self, node: Node) -> Query:
        if isinstance(node, Group):
            _check_size(node)
        condition = self._words(node, 1.0, True) if isinstance(node, Words) else self._condition(node, 1.0)
        return self.plan.pack(NOTHING if condition is None else condition)

    def _condition(self, node: Node, share: float) -> Condition | None:
        if isinstance(node, Words):
            return self._words(node, share)
        if isinstance(node, Phrase):
            return self._phrase(node, share)
        if isinstance(node, Pattern):
            return self._pattern(node, share)
        if isinstance(node, Filter):
            return Among(allowed_by(self._reader.catalogue, node))
        return self._group(node, share)

    def _conditions(self, nodes: Iterable[Node], share: float) -> list[Condition]:
        return [condition for node in nodes if (condition := self._condition(node, share)) is not None]

    def _group(self, group: Group, share: float) -> Condition | None:
        # Under two negations a word is wanted again, but need not be there, so it still does not score.
        needed = self._conditions(self._as_runs(group.required), share)
        optional = self._conditions(group.optional, share)
        if optional and not needed:
            needed.append(any_of(optional))
        if group.filters:
            alternatives = defaultdict(list)  # site:a site:b means either
            for node in group.filters:
                alternatives[node.name if isinstance(node, Filter) else id(node)].append(node)
            conditions = (self._conditions(nodes, share) for nodes in alternatives.values())
            needed += (any_of(each) for each in conditions if each)
        needed += map(Not, self._conditions(group.excluded, 0.0))
        return all_of(needed) if needed else None

    def _as_runs(self, required: Sequence[Node]) -> Iterator[Node]:
        """Simple words that are required one after another score as they would without their signs."""
        for are_simple, nodes in itertools.groupby(required, _is_simple_word):
            run = list(nodes)
            text = " ".join(node.text for node in run if isinstance(node, Words))
            yield from (
                [Words(text, every=True)] if are_simple and not self._thesaurus.alternatives(text) else run
            )

    def _words(self, words: Words, share: float, is_whole_query: bool = False) -> Condition | None:
        text = words.text
        stand_ins = self._thesaurus.alternatives(text)
        found = self.plan.look_up(text)
        if not len(found.slots):
            return None
        if (
            found.has_absent_words
            and share
            and self._corrects
            and (fixes := self._corrections(found, stand_ins))
        ):
            self.plan.corrections |= fixes
            text = respell(text, fixes)
            found = self.plan.look_up(text)
        unbroken = [] if text.isascii() else self._mark_chinese(text, found)
        if is_whole_query and not (found.has_wholes or unbroken or stand_ins):
            self.plan.add(text, found, share, SHOWN | SUFFICIENT)
            return NOTHING
        slots = self._add(text, found, share, is_exact=not words.loose)
        if words.every:
            return all_of([_any_language(clauses) for _, _, clauses in slots])
        conditions = _word_conditions(slots, unbroken) if words.loose else [_in_order(slots, in_title=False)]
        stand_ins += (StandIn(other, 1.0) for other in version_spellings(text) if self._lexicon.has(other))
        for other, own_share, _ in stand_ins:
            weaker = share * own_share * self.plan.scales.scorer.stand_in
            conditions += self._conditions([Phrase(other)], weaker)
        return any_of(conditions)

    def _phrase(self, phrase: Phrase, share: float) -> Condition | None:
        found = self.plan.look_up(phrase.text)
        if not phrase.text.isascii():
            self._mark_chinese(phrase.text, found)
        if not len(found.slots):
            return None
        return _in_order(self._add(phrase.text, found, share, is_exact=True), phrase.in_title)

    def _mark_chinese(self, text: str, found: Found) -> list[range]:
        segmenter, (space, rows) = self._thesaurus.segmenter, found.source
        chances = segmenter.chances if MAY_BE_HAN.search(text) else NO_CHANCES
        user_words = segmenter.user_words
        shortest = SHORTEST_POSSIBLE if user_words else SHORTEST_USUAL
        mark_runs(space.codes, rows, found.slots, chances, np.empty(len(rows) + 1, STEP), shortest)
        return list(unbroken_words(found.source.tokens(), found.slots, user_words)) if user_words else []

    def _add(self, text: str, found: Found, share: float, is_exact: bool) -> list[Slot]:
        self.plan.add(text, found, share, SHOWN if share else 0)
        rows = zip(found.source.rows.tolist(), found.slots.tolist(), strict=True)
        return [
            (position, WORD if traits & HAS_SYMBOL and is_exact else role, clauses)
            for (_, _, position, role), (traits, *clauses) in rows
            if role != PART and not traits & ONLY_SCORES
        ]

    def _corrections(self, found: Found, stand_ins: Sequence[StandIn]) -> dict[str, str]:
        """The site's spelling of each absent word, unless it has a synonym or is part of a name."""
        tokens = found.source.tokens()
        settled = {position for each in stand_ins for position in each.positions} | _positions_in_names(
            tokens
        )
        absent = itertools.compress(tokens, found.slots[:, TRAITS] & IS_ABSENT)
        typed = {token.text for token in absent if token.position not in settled}
        return {word: meant for word in sorted(typed) if (meant := correct(self._lexicon, word))}

    def _pattern(self, pattern: Pattern, share: float) -> Condition | None:
        tokens = [token for token in read_tokens(pattern.text) if token.role != PART]
        if not tokens or tokens[-1].role not in (WORD, WHOLE) or tokens[-1].position:
            return self._phrase(Phrase(pattern.text, pattern.in_title), share)
        text = tokens[-1].text
        key_of: dict[int, int] = {}
        for word in self._expand(text, pattern.edits):
            for key in self._lexicon.keys_of(word):
                key_of.setdefault(self._lexicon.term(key), key)
        keys, label = list(key_of.values()), text + ("*" if pattern.edits is None else "~")
        terms = np.array(list(key_of), np.int64)
        if pattern.in_title:
            titled, used = np.zeros(self._reader.document_count, np.bool_), np.zeros(len(terms), np.bool_)
            mark_titles(self._reader.postings, terms, titled, used)
            keys = list(itertools.compress(keys, used))
        clauses = self.plan.add_alternatives(label, keys[:_SCORED_EXPANSIONS], share, SHOWN if share else 0)
        if pattern.in_title:
            return Among(titled)
        if len(keys) > _SCORED_EXPANSIONS:
            return Among(self._matches_of(any_term(terms, self.plan.scales.text_only)))
        return any_of(clauses)

    def _expand(self, text: str, edits: int | None) -> list[str]:
        """The words that fit a pattern: its own first, then the most used."""
        if edits is None:
            uses = dict(itertools.islice(self._lexicon.words_from(text), MAX_EXPANSIONS + 1))
        else:
            uses = {word: count for word, _, count in near_words(self._lexicon, text, edits)}
        self._expansions += len(uses)
        if self._expansions > MAX_EXPANSIONS:
            raise UsageError(f"A query's wildcards may fit {MAX_EXPANSIONS:,} words. Type more of {text}.")
        return [text, *(word for word, _ in Counter(uses).most_common())]


def _check_size(group: Group) -> None:
    counts = Counter(map(type, group.leaves()))
    if counts[Filter] > MAX_FILTERS:
        raise UsageError(f"A query may have {MAX_FILTERS} filters, not {counts[Filter]}.")
    if counts[Pattern] > MAX_PATTERNS:
        raise UsageError(f"A query may have {MAX_PATTERNS} words with * or ~, not {counts[Pattern]}.")


def _is_simple_word(node: Node) -> bool:
    return isinstance(node, Words) and node.text.isascii() and node.text.isalnum()


def _any_language(clauses: list[int]) -> Condition:
    return any_of(sorted(set(clauses) - {NO_CLAUSE}))


def _word_conditions(slots: Sequence[Slot], unbroken: Sequence[range]) -> list[Condition]:
    units: list[tuple[int, Condition]] = []
    for position, role, clauses in slots:
        if role == WHOLE:
            # A name is found where all of its words are. The whole only adds to the score.
            inner = []
            while units and units[-1][0] >= position:
                inner.append(units.pop()[1])
            units.append((position, all_of(inner)))
        elif not any(position in pairs for pairs in unbroken):
            units.append((position, _any_language(clauses)))
    whole_words = (_in_order([slot for slot in slots if slot[0] in pairs], False) for pairs in unbroken)
    return [*(condition for _, condition in units), *whole_words]


def _in_order(slots: Sequence[Slot], in_title: bool) -> Condition:
    words = [slot for slot in slots if slot[1] != WHOLE]
    if not words or (len(words) == 1 and not in_title):
        return _any_language(words[0][2]) if words else NOTHING
    positions = [position for position, _, _ in words]
    languages = dict.fromkeys(zip(*(clauses for _, _, clauses in words), strict=True))
    return any_of(InOrder(clauses, positions, in_title) for clauses in languages if NO_CLAUSE not in clauses)


def _positions_in_names(tokens: Sequence[Token]) -> set[int]:
    positions: set[int] = set()
    for before, token in itertools.pairwise(tokens):  # a name comes straight after its last word
        if token.role == WHOLE:
            positions.update(range(token.position, before.position + 1))
    return positions
