"""What links say about their targets: the graph that PageRank ranks, and anchor text."""

from typing import NamedTuple

import numpy as np

from minisearch.graph.links import LinkGraph, graph_of, starts_of
from minisearch.kernel import Array
from minisearch.page import LINK_IN_FURNITURE, LINK_NOFOLLOW

ANCHOR_LINE = b"a"
_FURNITURE_WEIGHT = 0.1


class Links(NamedTuple):
    """Every link between two documents, repeats included."""

    sources: Array
    targets: Array
    texts: Array
    flags: Array


def link_graph(document_count: int, links: Links) -> LinkGraph:
    """One vote for each pair of pages, weaker if only furniture casts it. Self-links are still there."""
    followed = links.flags & LINK_NOFOLLOW == 0
    pairs = links.sources[followed].astype(np.int64) << 32 | links.targets[followed]
    votes = np.sort(pairs << 1 | links.flags[followed] & LINK_IN_FURNITURE)
    votes = votes[np.diff(votes >> 1, prepend=-1) != 0]
    return graph_of(
        document_count, votes >> 33, votes >> 1 & 0xFFFFFFFF, np.where(votes & 1, _FURNITURE_WEIGHT, 1.0)
    )


def without_self_links(graph: LinkGraph) -> LinkGraph:
    sources = graph.sources()
    other = sources != graph.targets
    return graph_of(graph.page_count, sources[other], graph.targets[other], graph.weights[other])


def anchor_lines(document_count: int, links: Links, texts: list[bytes]) -> list[bytes]:
    """For each document, the words of the links to it. A wording counts by the log of its uses."""
    speaks = (links.flags & (LINK_NOFOLLOW | LINK_IN_FURNITURE) == 0) & (links.sources != links.targets)
    wordings = links.targets[speaks].astype(np.int64) << 32 | links.texts[speaks]
    wordings, uses = np.unique(wordings, return_counts=True)
    wordings = np.repeat(wordings, 1 + np.log2(uses).astype(np.int64))
    lines = np.array([text and ANCHOR_LINE + text + b"\n" for text in texts], object)[wordings & 0xFFFFFFFF]
    starts = starts_of(np.bincount(wordings >> 32, minlength=document_count)).tolist()
    return [b"".join(lines[starts[number] : starts[number + 1]]) for number in range(document_count)]
