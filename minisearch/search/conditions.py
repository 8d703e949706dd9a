"""What a page must satisfy to match, and its compilation to a program of tests and jumps."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from minisearch.kernel import Array


class AnyOf(NamedTuple):
    parts: Sequence["Condition"]


class AllOf(NamedTuple):
    parts: Sequence["Condition"]


class Not(NamedTuple):
    part: "Condition"


class InOrder(NamedTuple):
    clauses: Sequence[int]
    positions: Sequence[int]
    in_title: bool


class Among(NamedTuple):
    documents: Array  # a flag for each document


Condition = int | AnyOf | AllOf | Not | InOrder | Among  # an int is the number of a clause: one term
NOTHING = AnyOf(())

# An instruction is five numbers: its test, two arguments, and where to go on success and on failure.
HAS_TERM, HAS_PHRASE, HAS_TITLE_PHRASE, IS_AMONG = range(4)
ACCEPT, REJECT = -1, -2


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts: list[Condition] = []
    for condition in conditions:
        if isinstance(condition, AnyOf):
            parts += condition.parts
        else:
            parts.append(condition)
    return parts[0] if len(parts) == 1 else AnyOf(parts)


def all_of(parts: Sequence[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else AllOf(parts)


def needed_clauses(condition: Condition) -> set[int]:
    """The clauses that every match has."""
    if isinstance(condition, int):
        return {condition}
    if isinstance(condition, InOrder):
        return set(condition.clauses)
    return set().union(*map(needed_clauses, condition.parts)) if isinstance(condition, AllOf) else set()


def covering_clauses(condition: Condition, sizes: Sequence[int]) -> Sequence[int] | None:
    """Clauses of which every match has one, with as few postings as can be. None if there are none such."""
    if isinstance(condition, int):
        return (condition,)
    if isinstance(condition, InOrder):
        return (min(condition.clauses, key=sizes.__getitem__),)
    if isinstance(condition, Not | Among):
        return None
    covers = [covering_clauses(part, sizes) for part in condition.parts]
    known = [cover for cover in covers if cover is not None]
    if isinstance(condition, AllOf):
        return min(known, key=lambda cover: sum(sizes[clause] for clause in cover), default=None)
    return [clause for cover in known for clause in cover] if len(known) == len(covers) else None


def phrases_alone(condition: Condition) -> list[InOrder]:
    """The phrases, if none of their words can also match by itself."""
    leaves = list(_leaves(condition))
    phrases = [leaf for leaf in leaves if isinstance(leaf, InOrder) and len(leaf.clauses) > 1]
    loose = {leaf for leaf in leaves if isinstance(leaf, int)}
    return [phrase for phrase in phrases if loose.isdisjoint(phrase.clauses)]


def _leaves(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, AnyOf | AllOf):
        for part in condition.parts:
            yield from _leaves(part)
    else:
        yield condition


class Program:
    def __init__(self, condition: Condition) -> None:
        self.code: list[int] = []
        self.masks: list[Array] = []
        self.entry = self._compile(condition, ACCEPT, REJECT)

    def _compile(self, condition: Condition, success: int, failure: int) -> int:
        """Returns where the condition's code starts. Later tests are written first, so jumps are known."""
        if isinstance(condition, int):
            return self._write(HAS_TERM, condition, 0, success, failure)
        if isinstance(condition, Not):
            return self._compile(condition.part, failure, success)
        if isinstance(condition, Among):
            self.masks.append(condition.documents)
            return self._write(IS_AMONG, len(self.masks) - 1, 0, success, failure)
        if isinstance(condition, InOrder):
            words = self._write(*condition.clauses, *condition.positions)
            test = HAS_TITLE_PHRASE if condition.in_title else HAS_PHRASE
            return self._write(test, words, len(condition.clauses), success, failure)
        for part in reversed(condition.parts):
            if isinstance(condition, AllOf):
                success = self._compile(part, success, failure)
            else:
                failure = self._compile(part, success, failure)
        return success if isinstance(condition, AllOf) else failure

    def _write(self, *numbers: int) -> int:
        self.code += numbers
        return len(self.code) - len(numbers)
