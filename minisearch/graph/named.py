"""A link graph with its pages' names: the one form that every kind of input is brought to."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from minisearch.graph.links import LinkGraph
from minisearch.graph.rank import DAMPING
from minisearch.kernel import Array


@dataclass(frozen=True)
class NamedGraph:
    graph: LinkGraph
    names: Sequence[Hashable]  # a range, for a matrix
    # Only an index knows the rest.
    details: Mapping[str, Sequence[str]] = field(default_factory=dict)  # columns, such as the titles
    damping: float = DAMPING
    jumps: Array | None = None
    self_linking: Sequence[int] = ()
    broken: Sequence[tuple[int, str]] = ()
    full_vote: float = 0.0
    traps: Sequence[list[int]] | None = None
