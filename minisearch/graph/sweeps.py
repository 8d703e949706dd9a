"""PageRank by Gauss-Seidel sweeps, in the residual form of McSherry (2005).

The ranks solve x = jumps + damping * T x. A page's residual is what it is still owed under that equation.
Settling a page passes its residual along its own links, so the graph is never transposed or copied, pages
that are nearly right can be passed over, and the residual that is left bounds the error.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from minisearch.graph.surfer import Surfer, cast_votes
from minisearch.kernel import Array, helper, kernel

# A page is settled when its residual for each link is over this part of the whole graph's.
_WORTH_SETTLING = 0.95
_LINKS_IN_A_VISIT = 4  # what a page costs to settle apart from its links
# Passing pages over can go in circles, and each balancing on the way magnifies the residuals' rounding
# errors. Past either limit, sweeps settle every page.
_SELECTIVE_SWEEPS = 100
_SAFE_MAGNIFICATION = 100
# Neighbouring pages mostly link to one another, and going over them again while they are cached is cheap.
_BLOCK_PAGES = 32_768
_PASSES_OVER_A_BLOCK = 4
_CHOSEN_AT_A_TIME = 256


def sweep_errors(surfer: Surfer, ranks: Array) -> Iterator[float]:
    """Improve `ranks`, which start as zeros. After each sweep, yield a bound on their L1 error."""
    residuals, owed, magnified = surfer.jumps.copy(), 0.0, 1.0
    full_cost = len(surfer.graph.targets) + _LINKS_IN_A_VISIT * len(ranks)
    chosen = np.empty(_CHOSEN_AT_A_TIME, np.uint32)
    for sweep in itertools.count():
        selective = sweep < _SELECTIVE_SWEEPS and magnified < _SAFE_MAGNIFICATION
        _sweep(surfer, ranks, residuals, _WORTH_SETTLING * owed / full_cost if selective else 0.0, chosen)
        net_residual = residuals.sum()
        growth = net_residual / (1 - net_residual)
        magnified *= 1 + max(growth, 0)
        owed, total = _balance(surfer.jumps, ranks, residuals, growth)
        # As the residuals cancel, owed / total is how far one power iteration would move the scaled ranks.
        yield owed / (1 - surfer.damping) / total


@kernel
def _sweep(surfer: Surfer, ranks: Array, residuals: Array, threshold: float, chosen: Array) -> None:
    for block in range(0, len(ranks), _BLOCK_PAGES):
        end = min(block + _BLOCK_PAGES, len(ranks))
        for _ in range(_PASSES_OVER_A_BLOCK if threshold else 1):
            settled = 0
            for first in range(block, end, len(chosen)):
                count = _choose(surfer, residuals, threshold, first, min(first + len(chosen), end), chosen)
                _settle(surfer, ranks, residuals, chosen[:count])
                settled += count
            if not settled:
                break


@helper
def _choose(surfer: Surfer, residuals: Array, threshold: float, first: int, end: int, chosen: Array) -> int:
    """Apart from settling, so that the test needs no branch, which would be mispredicted half the time."""
    starts, count = surfer.graph.starts[first : end + 1], 0
    for number, residual in enumerate(residuals[first:end]):
        chosen[count] = first + number
        count += abs(residual) >= threshold * (starts[number + 1] - starts[number] + _LINKS_IN_A_VISIT)
    return count


@helper
def _settle(surfer: Surfer, ranks: Array, residuals: Array, pages: Array) -> None:
    for page in pages:
        gain = residuals[page] / (1 - surfer.returned[page])
        ranks[page] += gain
        cast_votes(surfer, page, gain, residuals)
        residuals[page] = 0.0


@kernel
def _balance(jumps: Array, ranks: Array, residuals: Array, growth: float) -> tuple[float, float]:
    """Scale the ranks so that the residuals cancel, which removes the slowest part of the error."""
    owed = total = 0.0
    for page in range(len(ranks)):
        ranks[page] += growth * ranks[page]
        residuals[page] += growth * (residuals[page] - jumps[page])
        owed += abs(residuals[page])
        total += ranks[page]
    return owed, total
