"""Turns a syntax tree into a plan: which terms score, and what a match must have."""

import heapq
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from minisearch.errors import UsageError
from minisearch.index.lexicon import ANY_FORM
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.ranking.scorers import Scorer
from minisearch.search.chinese_words import NO_CHINESE, ChineseWords, find_chinese_words
from minisearch.search.conditions import NOTHING, AllOf, Among, Condition, InOrder, Not, all_of, any_of
from minisearch.search.cursors import SHOWN
from minisearch.search.filters import allowed_by
from minisearch.search.plan import Plan, Slot, by_language
from minisearch.search.spelling import correct, near_words
from minisearch.search.syntax import Filter, Group, Node, Pattern, Phrase, Words
from minisearch.search.wording import Thesaurus
from minisearch.text.analyser import Token, read_tokens
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.tokens import CHARACTER, NAME, PAIR, PART, WHOLE, WORD

MAX_EXPANSIONS = 50_000
_SCORED_EXPANSIONS = 64  # the rest of a pattern's words only match
_WORDS_PER_CHARACTER = 0.4
_HYPHENATED = re.compile(r"[^\W\d_]+(-[^\W\d_]+)+")

Slots = list[tuple[Token, Slot]]


class Planner:
    """Plans one query. Each method returns None for text without words, which then sets no condition.

    `share` is how much the words count towards the score: 0 under a negation.
    """

    def __init__(
        self,
        reader: Reader,
        scorer: Scorer,
        thesaurus: Thesaurus,
        holders_of: Callable[[Sequence[int]], Array],
        corrects: bool,
    ) -> None:
        self.plan = Plan(reader, scorer)
        self._reader, self._lexicon, self._scorer = reader, reader.lexicon, scorer
        self._thesaurus, self._holders_of, self._corrects = thesaurus, holders_of, corrects

    def condition(self, node: Node, share: float = 1.0) -> Condition | None:
        if isinstance(node, Words):
            return self._words(node, share)
        if isinstance(node, Phrase):
            return self._phrase(node, share)
        if isinstance(node, Pattern):
            return self._pattern(node, share)
        if isinstance(node, Filter):
            return Among(allowed_by(self._reader.catalogue, node))
        return self._group(node, share)

    def _group(self, group: Group, share: float) -> Condition | None:
        # Under two negations a word is wanted again, but need not be there, so it still does not score.
        needed, optional = self._conditions(group.required, share), self._conditions(group.optional, share)
        if optional and not needed:
            needed.append(any_of(optional))
        alternatives = defaultdict(list)  # site:a site:b means either
        for node in group.filters:
            alternatives[node.name if isinstance(node, Filter) else id(node)].append(node)
        needed += (
            any_of(each) for nodes in alternatives.values() if (each := self._conditions(nodes, share))
        )
        needed += map(Not, self._conditions(group.excluded, 0.0))
        return all_of(needed) if needed else None

    def _conditions(self, nodes: Sequence[Node], share: float) -> list[Condition]:
        return [condition for node in nodes if (condition := self.condition(node, share)) is not None]

    def _words(self, words: Words, share: float) -> Condition | None:
        tokens = read_tokens(words.text, named=self._scorer.line_name > 0)
        if not tokens:
            return None
        alternatives = list(self._thesaurus.alternatives(words.text, tokens))
        if share and self._corrects:
            tokens = self._corrected(tokens, {position for span, _ in alternatives for position in span})
        chinese = self._chinese_words(words.text, tokens)
        slots = self._add_tokens(tokens, chinese, share)
        units: list[tuple[int, Condition]] = []
        for token, slot in slots:
            if token.role == WHOLE:
                # A name is found where all of its words are. The whole only adds to the score.
                inner = [condition for position, condition in units if position >= token.position]
                units[len(units) - len(inner) :] = [(token.position, all_of(inner))]
            else:
                units.append((token.position, any_of(slot.values())))
        for pairs in chinese.unbroken:
            units = [unit for unit in units if unit[0] not in pairs]
            inside = [(token, slot) for token, slot in slots if token.position in pairs]
            units.append((pairs.start, self._in_order(inside, in_title=False)))
        conditions = [condition for _, condition in units]
        if not words.loose and any(token.role == PAIR for token in tokens):
            conditions = [self._in_order(slots, in_title=False)]
        stand_ins = [Phrase(text) for _, text in alternatives]
        return any_of(conditions + self._conditions(stand_ins, share * self._scorer.stand_in))

    def _phrase(self, phrase: Phrase, share: float) -> Condition | None:
        tokens = read_tokens(phrase.text, named=self._scorer.line_name > 0)
        slots = self._add_tokens(tokens, self._chinese_words(phrase.text, tokens), share)
        return self._in_order(slots, phrase.in_title) if tokens else None

    def _in_order(self, slots: Slots, in_title: bool) -> Condition:
        words = [(token.position, slot) for token, slot in slots if token.role != WHOLE]
        if len(words) < 2 and not in_title:
            return any_of(words[0][1].values()) if words else NOTHING
        positions = [position for position, _ in words]
        languages = by_language([slot for _, slot in words])
        return any_of(InOrder(clauses, positions, in_title) for clauses in languages if clauses)

    def _add_tokens(self, tokens: Sequence[Token], chinese: ChineseWords, share: float) -> Slots:
        """Score every token. Returns those that decide a match."""
        scorer, plan, deciding, in_sequence = self._scorer, self.plan, [], []
        has_subject = not all(text in FUNCTION_WORDS or role == NAME for text, _, role in tokens)
        for token in tokens:
            text, position, role = token
            if role == PART:  # whether a query has parts depends on its case, which must not matter
                continue
            weight = share * scorer.function_word if has_subject and text in FUNCTION_WORDS else share
            if role == NAME:
                weight *= scorer.line_name
            elif role == WHOLE:
                weight *= scorer.hyphenated if _HYPHENATED.fullmatch(text) else scorer.whole
            elif role == PAIR:
                weight *= scorer.straddling if position in chinese.straddling else 1.0
            elif share:
                plan.word_count += 1 if role == WORD else _WORDS_PER_CHARACTER
            entries = self._lexicon.find(text, role)
            if role == NAME or (role == CHARACTER and position in chinese.paired):
                if weight:
                    plan.add(text, entries, weight, 0)
                continue
            slot = plan.add(text, entries, weight, SHOWN if share else 0)
            deciding.append((token, slot))
            if role != WHOLE:
                in_sequence.append((position, slot, weight))
        if share and scorer.nearness and len(in_sequence) > 1:
            plan.reward_nearness(in_sequence)
        return deciding

    def _chinese_words(self, text: str, tokens: Sequence[Token]) -> ChineseWords:
        if text.isascii():
            return NO_CHINESE
        return find_chinese_words(tokens, self._thesaurus.segmenter, self._lexicon)

    def _corrected(self, tokens: list[Token], understood: set[int]) -> list[Token]:
        """With the site's spelling in place of each lone word that it does not have."""
        corrected = list(tokens)
        name_start = len(tokens)  # a name follows its words, so going backwards meets it first
        for number in reversed(range(len(tokens))):
            text, position, role = tokens[number]
            if role == WHOLE:
                name_start = min(name_start, position)
            elif role == WORD:
                in_name = position >= name_start
                name_start = len(tokens) if position <= name_start else name_start
                is_known = in_name or position in understood or text in FUNCTION_WORDS
                if not (is_known or self._lexicon.find_word(text)) and (word := correct(self._lexicon, text)):
                    self.plan.corrections[text] = word
                    corrected[number] = Token(word, position, role)
        if corrected != tokens and tokens[-1].role == NAME:
            name = tokens[-1].text
            for typed, word in self.plan.corrections.items():
                name = name.replace(typed, word)
            corrected[-1] = Token(name, 0, NAME)
        return corrected

    def _pattern(self, pattern: Pattern, share: float) -> Condition | None:
        tokens = [token for token in read_tokens(pattern.text) if token.role != PART]
        if not tokens or tokens[-1].role not in (WORD, WHOLE) or tokens[-1].position:
            return self._phrase(Phrase(pattern.text, pattern.in_title), share)
        text, role = tokens[-1].text, tokens[-1].role
        words = self._expand(text, pattern.edits)
        uses: Counter[int] = Counter()
        for _, term, count in words:
            uses[term] += count
        exact = {term for term, _ in self._lexicon.find(text, role).values()}
        scored = heapq.nlargest(_SCORED_EXPANSIONS, uses, key=lambda term: (term in exact, uses[term]))
        # One idf for all, or the rarest word that fits would outweigh the one that was meant.
        entries = {number: (term, ANY_FORM) for number, term in enumerate(scored)}
        slot = self.plan.add(
            f"{text}{'*' if pattern.edits is None else '~'}", entries, share, SHOWN * bool(share)
        )
        if pattern.in_title:
            unscored = {number: (term, ANY_FORM) for number, term in enumerate(uses.keys() - scored)}
            clauses = [*slot.values(), *self.plan.add(text, unscored, share * 1e-6, 0).values()]
            return any_of(InOrder([clause], [0], True) for clause in clauses)
        if len(uses) > len(scored):
            return AllOf([Among(self._holders_of(list(uses)))])
        return any_of(slot.values())

    def _expand(self, text: str, edits: int | None) -> list[tuple[str, int, int]]:
        """The words that fit a pattern, each with a term and its uses."""
        if edits is not None:
            near = {text: 0} | {word: uses for word, _, uses in near_words(self._lexicon, text, edits)}
            found = (
                (word, self._lexicon.find_word(word) or self._lexicon.find_unstemmed(word)) for word in near
            )
            return [(word, term, near[word]) for word, entries in found for term, _ in entries.values()]
        words = list(itertools.islice(self._lexicon.words_from(text), MAX_EXPANSIONS + 1))
        if len(words) > MAX_EXPANSIONS:
            raise UsageError(f"{text}* fits more than {MAX_EXPANSIONS:,} words. Type more of the word.")
        return words
