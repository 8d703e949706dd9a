"""A binary heap of results, with the one that ranks lowest first. Of equal scores, the earlier page wins."""

from minisearch.kernel import Array, Record, helper

NO_SCORE = -1.0


@helper
def ranks_above(score: float, document: int, other: Record) -> bool:
    return bool(score > other.score or (score == other.score and document < other.document))


@helper
def put(heap: Array, place: int, document: int, score: float, text_score: float) -> None:
    heap[place].document, heap[place].score, heap[place].text_score = document, score, text_score


@helper
def clear(heap: Array) -> None:
    for place in range(len(heap)):
        put(heap, place, 0, NO_SCORE, 0.0)


@helper
def sink(heap: Array, place: int, document: int, score: float, text_score: float) -> None:
    """Put a result at `place`, or as far below it as it belongs."""
    child = 2 * place + 1
    while child < len(heap):
        if child + 1 < len(heap) and ranks_above(heap[child].score, heap[child].document, heap[child + 1]):
            child += 1
        if not ranks_above(score, document, heap[child]):
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    put(heap, place, document, score, text_score)


@helper
def offer(heap: Array, document: int, score: float, text_score: float) -> None:
    if ranks_above(score, document, heap[0]):
        sink(heap, 0, document, score, text_score)


@helper
def pop(heap: Array) -> None:
    """Move the first result to the end, leaving a heap before it."""
    document, score, text_score = heap[-1].document, heap[-1].score, heap[-1].text_score
    heap[-1] = heap[0]
    if len(heap) > 1:
        sink(heap[:-1], 0, document, score, text_score)
