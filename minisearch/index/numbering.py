"""Numbers distinct values in the order that they are met, at the speed of a dict."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from minisearch.kernel import Array


def numbering() -> defaultdict[Any, int]:
    """A dict that gives each new key the next number."""
    return defaultdict(itertools.count().__next__)


def number_all(numbers: Mapping[Any, int], keys: Sequence[Hashable]) -> Array:
    return np.fromiter(map(numbers.__getitem__, keys), np.int32, len(keys))
