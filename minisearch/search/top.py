"""The exact top k, by block-max MaxScore (Turtle and Flood, 1995; Ding and Suel, 2011).

Terms take turns to lead, strongest first. Each page of the leading list that no earlier one had is looked
up in the weaker lists, for as long as it could still beat the k-th best score. The search ends when all
the lists that have not led could not do that together.

Nearness needs positions, which are dear, so it comes last: pages that it could lift into the top k are
kept as contenders, and then tried in order of the most that they could score.
"""

from typing import NamedTuple

from minisearch.index.blocks import COUNTS, DISTANCE, Postings, read_cell, row_count
from minisearch.kernel import Array, Record, helper, kernel
from minisearch.search.cursors import COVERS, NEEDED, SUFFICIENT, Query, Scratch, holds, rewind
from minisearch.search.heap import NO_SCORE, clear, offer, pop, put, ranks_above, sink
from minisearch.search.impacts import Impacts, block_bound, clause_bound, clause_score, nearness_score
from minisearch.search.matching import passes

_SLACK = 1 - 1e-12  # a bound and a score add the same numbers in different orders


class _Search(NamedTuple):
    postings: Postings
    impacts: Impacts
    query: Query
    scratch: Scratch
    link_weight: float
    best: Array  # a binary heap with its worst result first
    scoring: int
    stamp: int


@kernel
def find_top(
    postings: Postings, impacts: Impacts, query: Query, scratch: Scratch, link_weight: float, best: Array
) -> None:
    """Fill `best`, highest score first and ties by document. Rows left over have a negative score."""
    clear(best)
    scoring, leading = _order_clauses(postings, impacts, query, scratch.cursors)
    search = _Search(
        postings, impacts, query, scratch, link_weight, best, scoring, _next_stamp(scratch.visits)
    )
    contenders = 0
    for turn in range(leading):
        if scratch.cursors[turn].bound_from_here + link_weight < best[0].score * _SLACK:
            break
        contenders = _lead(search, turn, contenders)
    if len(query.neighbours):
        _add_nearness(search, contenders)
    if not query.is_covered:
        _offer_wordless(search)
    for end in range(len(best) - 1, 0, -1):
        pop(best[: end + 1])


@kernel
def score_parts(
    postings: Postings, impacts: Impacts, query: Query, scratch: Scratch, document: int, parts: Array
) -> None:
    """Fill `parts`, which starts as zeros, with each clause's score and then each pair's."""
    cursors = scratch.cursors
    rewind(postings, query, cursors)
    for number, clause in enumerate(query.clauses):
        if holds(postings, cursors[number], document, query.text_only):
            parts[number] = clause_score(postings.data, impacts, query, clause, cursors[number])
    for number, pair in enumerate(query.neighbours):
        parts[len(query.clauses) + number] = _pair_score(postings, pair, scratch, document)


@helper
def _order_clauses(postings: Postings, impacts: Impacts, query: Query, cursors: Array) -> tuple[int, int]:
    """Returns how many clauses add to the score, and how many of those have to lead.

    `cursors[turn].clause` and `.bound_from_here` go by turn. All other attributes go by clause.
    """
    scoring = 0
    for number, clause in enumerate(query.clauses):
        if clause.weight > 0:
            cursors[number].bound = clause_bound(postings, impacts, query, clause)
            cursors[number].bonus = 0.0
            turn = scoring
            while turn and cursors[cursors[turn - 1].clause].bound < cursors[number].bound:
                cursors[turn].clause = cursors[turn - 1].clause
                turn -= 1
            cursors[turn].clause = number
            scoring += 1
    for pair in query.neighbours:
        # Once the stronger term has led, no page with both is left, so the bonus goes with that one.
        first, second = min(pair.first, pair.second), max(pair.first, pair.second)
        cursors[first if cursors[first].bound >= cursors[second].bound else second].bonus += pair.weight
    total, leading = 0.0, 0 if query.is_covered else scoring
    for turn in range(scoring - 1, -1, -1):
        number = cursors[turn].clause
        total += cursors[number].bound + cursors[number].bonus
        cursors[turn].bound_from_here = total
        role = query.clauses[number].role
        if role & NEEDED or (role & (COVERS | SUFFICIENT) and not leading):
            leading = turn + 1
    return scoring, leading


@helper
def _next_stamp(visits: Array) -> int:
    if visits[-1] == 255:
        for document in range(len(visits)):
            visits[document] = 0
    visits[-1] += 1
    return int(visits[-1])


@helper
def _lead(search: _Search, turn: int, contenders: int) -> int:
    postings, impacts, query, scratch, link_weight, best, scoring, stamp = search
    data, cursors = postings.data, scratch.cursors
    rewind(postings, query, cursors)
    clause, cursor = query.clauses[cursors[turn].clause], cursors[cursors[turn].clause]
    from_others = cursor.bonus + (cursors[turn + 1].bound_from_here if turn + 1 < scoring else 0.0)
    for block in range(cursor.block, cursor.end_block):
        if block_bound(impacts, query, clause, block, link_weight) + from_others < best[0].score * _SLACK:
            continue
        offset, last = postings.block_offsets[block], postings.block_lasts[block]
        cursor.block, cursor.offset = block, offset
        for row in range(row_count(data, offset)):
            document = last - read_cell(data, offset, row, DISTANCE)
            if scratch.visits[document] == stamp:
                continue
            if query.text_only and not read_cell(data, offset, row, COUNTS):
                continue
            scratch.visits[document] = stamp
            cursor.row, cursor.document = row, document
            link_score = link_weight * impacts.standings[document] if link_weight else 0.0
            text_score, bonus = _text_score(search, turn, document, best[0].score * _SLACK - link_score)
            if text_score >= 0:
                offer(best, document, text_score + link_score, text_score)
                # Negated, so that a heap of contenders has the most promising one first.
                put(scratch.contenders, contenders, document, -(text_score + link_score + bonus), text_score)
                contenders += 1
    return contenders


@helper
def _text_score(search: _Search, lead_turn: int, document: int, to_beat: float) -> tuple[float, float]:
    """The score without nearness, and the most that nearness could add.

    The score is NO_SCORE as soon as it is clear that the page does not match, or cannot reach `to_beat`.
    """
    postings, query, cursors = search.postings, search.query, search.scratch.cursors
    score = bonus = 0.0
    roles = 0
    for turn in range(lead_turn, search.scoring):
        if score + bonus + cursors[turn].bound_from_here < to_beat:
            return NO_SCORE, 0.0
        clause, cursor = query.clauses[cursors[turn].clause], cursors[cursors[turn].clause]
        if turn == lead_turn or holds(postings, cursor, document, query.text_only):
            score += clause_score(postings.data, search.impacts, query, clause, cursor)
            bonus += cursor.bonus
            roles |= clause.role
        elif clause.role & NEEDED:
            return NO_SCORE, 0.0
    bonus = 0.0
    for pair in query.neighbours:
        bonus += pair.weight * (cursors[pair.first].document == cursors[pair.second].document == document)
    if score + bonus < to_beat or not (
        roles & SUFFICIENT or passes(postings, query, search.scratch, document)
    ):
        return NO_SCORE, 0.0
    return score, bonus


@helper
def _add_nearness(search: _Search, count: int) -> None:
    postings, impacts, query, scratch, link_weight, best, _, _ = search
    heap, kept = scratch.contenders, 0
    for number in range(count):
        heap[kept] = heap[number]
        kept += -heap[number].score >= best[0].score * _SLACK
    for place in range(kept // 2 - 1, -1, -1):
        sink(heap[:kept], place, heap[place].document, heap[place].score, heap[place].text_score)
    clear(best)
    while kept and -heap[0].score >= best[0].score * _SLACK:
        document, text_score = heap[0].document, heap[0].text_score
        pop(heap[:kept])
        kept -= 1
        rewind(postings, query, scratch.cursors)
        for pair in query.neighbours:
            text_score += _pair_score(postings, pair, scratch, document)
        offer(best, document, text_score + link_weight * impacts.standings[document], text_score)


@helper
def _pair_score(postings: Postings, pair: Record, scratch: Scratch, document: int) -> float:
    for clause in (pair.first, pair.second):
        if not holds(postings, scratch.cursors[clause], document, False):
            return 0.0
    return nearness_score(postings.data, pair, scratch)


@helper
def _offer_wordless(search: _Search) -> None:
    """A filter or a negation also matches pages that have none of the query's words."""
    postings, impacts, query, scratch, link_weight, best, _, stamp = search
    rewind(postings, query, scratch.cursors)
    for document, standing in enumerate(impacts.standings):
        score = link_weight * standing
        is_candidate = scratch.visits[document] != stamp and ranks_above(score, document, best[0])
        if is_candidate and passes(postings, query, scratch, document):
            offer(best, document, score, 0.0)
