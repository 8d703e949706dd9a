"""What is wrong with a link graph: where rank drains, pools or never arrives."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from minisearch.graph.chain import chain_of
from minisearch.graph.inputs import named_graph
from minisearch.graph.links import LinkGraph
from minisearch.graph.named import NamedGraph
from minisearch.graph.traps import find_traps
from minisearch.kernel import Array


@dataclass(frozen=True)
class Diagnosis:
    dangling: list[Hashable]  # pages with no links out
    traps: list[list[Hashable]]  # pages and groups that have links, but none leading out
    orphans: list[Hashable]  # pages that no other page links to
    broken: list[tuple[Hashable, str]]  # a page, and an address in it that leads to no page
    stochastic: bool
    irreducible: bool
    aperiodic: bool


class Faults(NamedTuple):
    """Whether each page is dangling, trapped or an orphan, and the traps as page numbers."""

    dangling: Array
    trapped: Array
    orphan: Array
    traps: list[list[int]]


def diagnose_links(graph: Any, *, weight: str | None = "weight") -> Diagnosis:
    """Diagnose anything that `pagerank` takes. A link of weight 0 is no link."""
    named = named_graph(graph, weight)
    faults, names = faults_of(named), named.names
    return Diagnosis(
        [names[page] for page in np.flatnonzero(faults.dangling).tolist()],
        [[names[page] for page in trap] for trap in faults.traps],
        [names[page] for page in np.flatnonzero(faults.orphan).tolist()],
        [(names[page], address) for page, address in named.broken],
        *chain_of(_voting(named.graph)),
    )


def faults_of(named: NamedGraph) -> Faults:
    graph = _voting(named.graph)
    pages, without_links = np.arange(graph.page_count), np.diff(graph.starts) == 0
    # An index leaves self-links out of its votes, so its one-page traps look like dangling pages.
    lone_traps = without_links & np.isin(pages, named.self_linking)
    if named.traps is not None and graph is named.graph:
        traps = list(named.traps)
    else:
        traps = sorted(find_traps(graph) + [[page] for page in pages[lone_traps].tolist()])
    trapped = np.isin(pages, [page for trap in traps for page in trap])
    orphan = np.ones(graph.page_count, np.bool_)
    orphan[graph.targets[graph.targets != graph.sources()]] = False
    return Faults(without_links & ~lone_traps, trapped, orphan, traps)


def _voting(graph: LinkGraph) -> LinkGraph:
    votes = graph.weights > 0
    return graph if votes.all() else graph.keeping(votes)
