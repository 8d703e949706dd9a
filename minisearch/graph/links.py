"""A directed graph as flat arrays."""

from typing import NamedTuple

import numpy as np

from minisearch.kernel import Array


class LinkGraph(NamedTuple):
    """Page p links to `targets[starts[p]:starts[p + 1]]`, with the matching `weights`."""

    starts: Array
    targets: Array
    weights: Array

    @property
    def page_count(self) -> int:
        return len(self.starts) - 1

    def sources(self) -> Array:
        return np.repeat(np.arange(self.page_count, dtype=np.int32), np.diff(self.starts))

    def keeping(self, links: Array) -> "LinkGraph":
        """With only the links that are flagged."""
        starts = starts_of(np.bincount(self.sources()[links], minlength=self.page_count))
        return LinkGraph(starts, self.targets[links], self.weights[links])

    def reversed(self) -> "LinkGraph":
        return graph_of(self.page_count, self.targets, self.sources(), self.weights)


def graph_of(page_count: int, sources: Array, targets: Array, weights: Array) -> LinkGraph:
    order = np.argsort(sources, kind="stable")
    starts = starts_of(np.bincount(sources, minlength=page_count))
    return LinkGraph(starts, targets[order].astype(np.int32), weights[order].astype(np.float64))


def starts_of(sizes: Array | list[int]) -> Array:
    """Where consecutive pieces of these sizes start, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))
