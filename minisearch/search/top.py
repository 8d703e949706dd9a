"""The exact top k, by block-max MaxScore (Turtle and Flood, 1995; Ding and Suel, 2011).

Terms take turns to lead, strongest first. Each page of the leading list that no earlier one had is looked
up in the weaker lists, for as long as it could still beat the k-th best score. The search ends when all
the lists that have not led could not do that together.
"""

import numpy as np

from minisearch.index.blocks import COUNTS, DISTANCE, Postings, read_cell, row_count
from minisearch.kernel import Array, helper, kernel
from minisearch.search.cursors import COVERS, NEEDED, SUFFICIENT, Query, Scratch, holds, rewind
from minisearch.search.impacts import Impacts, block_bound, clause_bound, clause_score, nearness_score
from minisearch.search.matching import passes

RESULT = np.dtype([("document", "i8"), ("score", "f8"), ("text_score", "f8")])

_NO_SCORE = -1.0
_SLACK = 1 - 1e-12  # a bound and a score add the same numbers in different orders


@kernel
def find_top(
    postings: Postings, impacts: Impacts, query: Query, scratch: Scratch, link_weight: float, best: Array
) -> None:
    """Fill `best`, highest score first and ties by document. Rows left over have a negative score."""
    for result in best:
        result.document, result.score = 0, _NO_SCORE
    scoring, leading = _order_clauses(postings, impacts, query, scratch.cursors)
    stamp = _next_stamp(scratch.visits)
    for turn in range(leading):
        if scratch.cursors[turn].bound_from_here + link_weight < best[0].score * _SLACK:
            break
        _lead(postings, impacts, query, scratch, turn, scoring, stamp, link_weight, best)
    if not query.is_covered:
        rewind(postings, query, scratch.cursors)
        for document, standing in enumerate(impacts.standings):
            score = link_weight * standing
            is_candidate = scratch.visits[document] != stamp and _beats(score, document, best, 0)
            if is_candidate and passes(postings, query, scratch, document):
                _replace_worst(best, document, score, 0.0)
    for end in range(len(best) - 1, 0, -1):
        document, score, text_score = best[end].document, best[end].score, best[end].text_score
        best[end] = best[0]
        _replace_worst(best[:end], document, score, text_score)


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
        if cursors[pair.first].document == cursors[pair.second].document == document:
            parts[len(query.clauses) + number] = nearness_score(postings.data, pair, scratch)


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
def _lead(
    postings: Postings,
    impacts: Impacts,
    query: Query,
    scratch: Scratch,
    turn: int,
    scoring: int,
    stamp: int,
    link_weight: float,
    best: Array,
) -> None:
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
            if scratch.visits[document] == stamp or (
                query.text_only and not read_cell(data, offset, row, COUNTS)
            ):
                continue
            scratch.visits[document] = stamp
            cursor.row, cursor.document = row, document
            link_score = link_weight * impacts.standings[document] if link_weight else 0.0
            to_beat = best[0].score * _SLACK - link_score
            text_score = _text_score(postings, impacts, query, scratch, turn, scoring, document, to_beat)
            if text_score >= 0 and _beats(text_score + link_score, document, best, 0):
                _replace_worst(best, document, text_score + link_score, text_score)


@helper
def _text_score(
    postings: Postings,
    impacts: Impacts,
    query: Query,
    scratch: Scratch,
    lead_turn: int,
    scoring: int,
    document: int,
    to_beat: float,
) -> float:
    """_NO_SCORE as soon as it is clear that the page does not match, or cannot reach `to_beat`."""
    cursors = scratch.cursors
    score = bonus = 0.0
    roles = 0
    for turn in range(lead_turn, scoring):
        if score + bonus + cursors[turn].bound_from_here < to_beat:
            return _NO_SCORE
        clause, cursor = query.clauses[cursors[turn].clause], cursors[cursors[turn].clause]
        if turn == lead_turn or holds(postings, cursor, document, query.text_only):
            score += clause_score(postings.data, impacts, query, clause, cursor)
            bonus += cursor.bonus
            roles |= clause.role
        elif clause.role & NEEDED:
            return _NO_SCORE
    if score + bonus < to_beat or not (roles & SUFFICIENT or passes(postings, query, scratch, document)):
        return _NO_SCORE
    bonus = 0.0
    for pair in query.neighbours:
        bonus += pair.weight * (cursors[pair.first].document == cursors[pair.second].document == document)
    for pair in query.neighbours:  # positions are read last, being the dearest part
        if cursors[pair.first].document == cursors[pair.second].document == document:
            if (score + bonus) / _SLACK < to_beat:
                return _NO_SCORE
            score += nearness_score(postings.data, pair, scratch)
            bonus -= pair.weight
    return score


@helper
def _beats(score: float, document: int, best: Array, place: int) -> bool:
    other = best[place]
    return bool(score > other.score or (score == other.score and document < other.document))


@helper
def _replace_worst(best: Array, document: int, score: float, text_score: float) -> None:
    """`best` is a binary heap with its worst result first."""
    place, child = 0, 1
    while child < len(best):
        if child + 1 < len(best) and _beats(best[child].score, best[child].document, best, child + 1):
            child += 1
        if not _beats(score, document, best, child):
            break
        best[place] = best[child]
        place, child = child, 2 * child + 1
    best[place].document, best[place].score, best[place].text_score = document, score, text_score
