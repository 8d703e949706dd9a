"""PageRank by plain power iteration: V <- damping * T V + (1 - damping) * jumps, from equal ranks."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from minisearch.graph.surfer import Surfer, cast_votes
from minisearch.kernel import Array, kernel

_STEPS_TO_JUDGE_RATE = 20
_ROUNDING = 1e-15


def power_steps(surfer: Surfer) -> Iterator[tuple[Array, float]]:
    """The ranks and their L1 error, at the start and after each iteration."""
    ranks, error = np.full(len(surfer.jumps), 1 / max(len(surfer.jumps), 1)), math.inf
    changes: deque[float] = deque(maxlen=_STEPS_TO_JUDGE_RATE + 1)
    while True:
        yield ranks, error
        stranded = 0 if surfer.leaks else (ranks * surfer.unspent).sum()
        following = (1 - surfer.damping + surfer.damping * stranded) * surfer.jumps
        _follow_links(surfer, ranks, following)
        changes.append(float(np.abs(following - ranks).sum()))
        ranks, error = following, _error(changes, surfer.damping)


def _error(changes: deque[float], damping: float) -> float:
    """The sum of the changes to come. Damping bounds their rate of decay; without it, that is estimated."""
    if damping < 1:
        return changes[-1] * damping / (1 - damping)
    if changes[-1] <= _ROUNDING:
        return 0.0
    if len(changes) <= _STEPS_TO_JUDGE_RATE:
        return math.inf
    rate = math.pow(changes[-1] / changes[0], 1 / _STEPS_TO_JUDGE_RATE)
    return 2 * changes[-1] / (1 - rate) if rate < 1 else math.inf


@kernel
def _follow_links(surfer: Surfer, ranks: Array, received: Array) -> None:
    for page in range(len(ranks)):
        cast_votes(surfer, page, ranks[page], received)
