"""The exact top k, by block-max MaxScore (Turtle and Flood, 1995; Ding and Suel, 2011).

Rare terms take turns to lead, strongest first. Each page of the leading list that no earlier one had is
looked up for the other terms, for as long as it could still beat the k-th best score. The search ends when
the terms that have not led could not do that together. Common terms, and lists of like length, do not
lead: they are left to one sweep.
"""

from minisearch.index.blocks import Postings, row_count
from minisearch.kernel import Array, helper, kernel
from minisearch.search.candidates import Search, threshold
from minisearch.search.cursors import COVERS, NEEDED, SUFFICIENT, Query, Scratch, holds, rewind
from minisearch.search.heap import clear, offer, pop, ranks_above
from minisearch.search.impacts import Impacts, clause_score, prepare_cursor
from minisearch.search.leading import lead
from minisearch.search.matching import passes
from minisearch.search.nearness import MOST_NEARNESS, nearness_score
from minisearch.search.sweep import sweep

_READS_PER_LOOK_UP = 4
_FEW_MATCHES = 64
_DECIDES = SUFFICIENT | NEEDED | COVERS
_FIRST, _LISTED, _SKETCHED = range(3)  # the stages in which clauses take their turns


@kernel
def find_top(
    postings: Postings, impacts: Impacts, query: Query, scratch: Scratch, link_weight: float, best: Array
) -> None:
    """Fill `best`, highest score first and ties by document. Rows left over have a negative score."""
    clear(best)
    listed, scoring = _order_clauses(postings, impacts, query, scratch.cursors)
    stamp = _next_stamp(scratch.visits)
    search = Search(postings, impacts, query, scratch, link_weight, best, listed, scoring, stamp)
    for turn in range(min(_add_up_bounds(search), listed + 1)):
        if scratch.cursors[turn].bound_from_here + link_weight < threshold(best):
            break
        if turn == listed or not _is_worth_leading(search, turn):
            sweep(search, turn)
            break
        lead(search, turn)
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
        if cursors[pair.first].document == cursors[pair.second].document == document:
            parts[len(query.clauses) + number] = nearness_score(postings.data, pair, cursors)


@helper
def _order_clauses(postings: Postings, impacts: Impacts, query: Query, cursors: Array) -> tuple[int, int]:
    """Returns how many clauses have no sketch and add to the score, and how many add to it in all."""
    listed = scoring = 0
    is_narrow = _has_few_matches(postings, query)
    for number, clause in enumerate(query.clauses):
        if clause.weight > 0:
            prepare_cursor(postings, impacts, query, clause, cursors[number])
            cursor = cursors[number]
            cursor.stage = _SKETCHED if cursor.sketch else _LISTED
            if is_narrow and clause.role & _DECIDES:
                cursor.stage, cursor.sketch = _FIRST, 0
            turn = scoring
            while turn and _goes_before(cursors, number, cursors[turn - 1].clause):
                cursors[turn].clause = cursors[turn - 1].clause
                turn -= 1
            cursors[turn].clause = number
            listed, scoring = listed + (not cursor.sketch), scoring + 1
    return listed, scoring


@helper
def _has_few_matches(postings: Postings, query: Query) -> bool:
    """Whether the terms that decide what matches have few pages, and fewer than those that only score.

    The top may then never fill, so unless they lead, every page of the others would be tried in vain.
    """
    deciding = others = 0
    for clause in query.clauses:
        first, end = postings.term_blocks[clause.term], postings.term_blocks[clause.term + 1]
        size = (end - first) * row_count(postings.data, postings.block_offsets[first])  # or a little less
        deciding += size * (clause.role & _DECIDES != 0)
        others += size * (clause.role & _DECIDES == 0)
    return query.is_covered and deciding <= min(others, _FEW_MATCHES)


@helper
def _goes_before(cursors: Array, clause: int, other: int) -> bool:
    one, two = cursors[clause], cursors[other]
    if one.stage != two.stage:
        return bool(one.stage < two.stage)
    return bool(one.bound > two.bound or (one.bound == two.bound and clause < other))


@helper
def _add_up_bounds(search: Search) -> int:
    """Returns how many clauses have to lead."""
    query, cursors = search.query, search.scratch.cursors
    for pair in query.neighbours:
        # Once the earlier term has led, no page with both is left, so the bonus goes with that one.
        earlier = pair.first if _goes_before(cursors, pair.first, pair.second) else pair.second
        cursors[earlier].bonus += MOST_NEARNESS * pair.weight
    total, of_lists, leading = 0.0, 0.0, 0 if query.is_covered else search.scoring
    for turn in range(search.scoring - 1, -1, -1):
        cursor = cursors[cursors[turn].clause]
        total += cursor.bound + cursor.bonus
        of_lists += (cursor.bound + cursor.bonus) * (turn < search.listed)
        cursors[turn].bound_from_here, cursors[turn].unread_bound = total, of_lists
        if cursor.role & NEEDED or (cursor.role & (COVERS | SUFFICIENT) and not leading):
            leading = turn + 1
    return leading


@helper
def _is_worth_leading(search: Search, turn: int) -> bool:
    """Leading looks each of its pages up in the later lists, where a sweep reads each list once."""
    cursors, clauses, blocks = search.scratch.cursors, search.query.clauses, search.postings.term_blocks
    balance = 0
    for later in range(turn, search.listed):
        clause = clauses[cursors[later].clause]
        if clause.role & NEEDED or cursors[cursors[later].clause].stage == _FIRST:
            return True
        size = blocks[clause.term + 1] - blocks[clause.term]
        balance += size if later > turn else -size * _READS_PER_LOOK_UP * (search.listed - turn - 1)
    return balance >= 0


@helper
def _next_stamp(visits: Array) -> int:
    if visits[-1] == 255:
        for document in range(len(visits)):
            visits[document] = 0
    visits[-1] += 1
    return int(visits[-1])


@helper
def _offer_wordless(search: Search) -> None:
    """A filter or a negation also matches pages that have none of the query's words."""
    postings, impacts, query, scratch, link_weight, best, _, _, stamp = search
    rewind(postings, query, scratch.cursors)
    for document, standing in enumerate(impacts.standings):
        score = link_weight * standing
        is_candidate = scratch.visits[document] != stamp and ranks_above(score, document, best[0])
        if is_candidate and passes(postings, query, scratch, document):
            offer(best, document, score, 0.0)
