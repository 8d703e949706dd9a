"""The blend: score = text score + link weight * the scorer's link scale * standing."""

import msgspec
import numpy as np

from minisearch.kernel import Array


def standings(ranks: Array, has_links: bool) -> Array:
    """S / (S + p), for a page's PageRank S and the geometric mean p of all pages'.

    It is a half for a typical page and never reaches 1, so links can reorder good matches but cannot make
    up for a poor one. Without links there is nothing to say, and it is 0.
    """
    standing: Array = ranks / (ranks + np.exp(np.log(ranks).mean())) if has_links else np.zeros(len(ranks))
    return standing


class Explanation(msgspec.Struct, omit_defaults=True):
    """A tree in which each value is the sum of its parts."""

    label: str
    value: float
    detail: str = ""
    kind: str = ""  # of a part of the text score: word, name, nearness, feedback or smoothing
    pages: int = 0  # that have the word or name
    parts: list["Explanation"] = []
