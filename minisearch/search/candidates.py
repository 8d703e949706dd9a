"""One search's state, and the trial of one page that might be among the best."""

import math
from typing import NamedTuple

from minisearch.index.blocks import Postings
from minisearch.kernel import Array, helper
from minisearch.search.cursors import NEEDED, SUFFICIENT, Query, Scratch, holds
from minisearch.search.heap import offer
from minisearch.search.impacts import Impacts, clause_score
from minisearch.search.lanes import prefetch
from minisearch.search.matching import passes
from minisearch.search.nearness import nearness_bound, nearness_score

_SLACK = 1 - 1e-12  # a bound and a score add the same numbers in different orders


class Search(NamedTuple):
    """Clauses that score take turns: first those read from their lists, then those with a sketch."""

    postings: Postings
    impacts: Impacts
    query: Query
    scratch: Scratch
    link_weight: float
    best: Array  # a binary heap with its worst result first
    listed: int
    scoring: int
    stamp: int


@helper
def threshold(best: Array) -> float:
    """What a page's bound has to reach."""
    lowest: float = best[0].score * _SLACK
    return lowest


@helper
def prefetch_levels(search: Search, document: int) -> None:
    cursors, levels = search.scratch.cursors, search.impacts.sketches.levels
    for turn in range(search.listed, search.scoring):
        prefetch(levels, cursors[cursors[turn].clause].sketch * levels.shape[1] + document)


@helper
def sketched_bound(search: Search, document: int) -> float:
    """The most that the common terms add to a page's score; -inf if it lacks one that is needed."""
    cursors, total = search.scratch.cursors, 0.0
    for turn in range(search.scoring - 1, search.listed - 1, -1):
        cursor = cursors[cursors[turn].clause]
        cursor.level = level = search.impacts.sketches.levels[cursor.sketch, document]
        absent = -math.inf if cursor.role & NEEDED else 0.0
        total += level * cursor.step + cursor.bonus if level else absent
        cursors[turn].unread_bound = total
    return total


@helper
def try_page(search: Search, first_turn: int, document: int) -> None:
    """Score a page that has no term of an earlier turn, giving up as soon as it cannot reach the top."""
    postings, impacts, query, scratch, link_weight, best, listed, scoring, stamp = search
    cursors = scratch.cursors
    sketched = sketched_bound(search, document)
    if sketched < 0 or scratch.visits[document] == stamp:
        return
    scratch.visits[document] = stamp
    link_score = link_weight * impacts.standings[document] if link_weight else 0.0
    to_beat, score, bonus, roles = threshold(best) - link_score, 0.0, 0.0, 0
    for turn in range(first_turn, scoring):
        if score + bonus + cursors[turn].unread_bound + sketched * (turn < listed) < to_beat:
            return
        clause, cursor = query.clauses[cursors[turn].clause], cursors[cursors[turn].clause]
        if cursor.level and holds(postings, cursor, document, query.text_only):
            score += clause_score(postings.data, impacts, query, clause, cursor)
            bonus += cursor.bonus
            roles |= clause.role
        elif clause.role & NEEDED:
            return
    # Positions are dear, so they are read last.
    bonus = 0.0
    for pair in query.neighbours:
        if cursors[pair.first].document == cursors[pair.second].document == document:
            bonus += nearness_bound(postings.data, pair, cursors)
    if score + bonus < to_beat or not (roles & SUFFICIENT or passes(postings, query, scratch, document)):
        return
    for pair in query.neighbours:
        if cursors[pair.first].document == cursors[pair.second].document == document:
            if score + bonus < to_beat:
                return
            score += nearness_score(postings.data, pair, cursors)
            bonus -= nearness_bound(postings.data, pair, cursors)
    offer(best, document, score + link_score, score)
