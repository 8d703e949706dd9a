"""Counts matches by site, folder and language, and narrows them to a choice of those."""

from collections.abc import Mapping

import numpy as np

from minisearch.errors import UsageError
from minisearch.index.catalogue import FACETS, Catalogue
from minisearch.kernel import Array

MAX_FACET_VALUES = 30


def chosen_pages(catalogue: Catalogue, within: Mapping[str, str]) -> dict[str, Array]:
    """For each facet that has a value chosen, a flag for each document."""
    chosen = {}
    for name, value in within.items():
        if name not in FACETS:
            raise UsageError(f"Unknown facet {name!r}. The facets are {', '.join(FACETS)}.")
        if value:
            values, numbers = catalogue.facets[name]
            chosen[name] = numbers == (values.index(value) if value in values else -1)
    return chosen


def narrowed(matches: Array, chosen: Mapping[str, Array], but: str = "") -> Array:
    for name, allowed in chosen.items():
        if name != but:
            matches = matches & allowed
    return matches


def count_facets(
    catalogue: Catalogue, matches: Array, chosen: Mapping[str, Array]
) -> dict[str, dict[str, int]]:
    """Commonest first. A facet's counts ignore its own choice, so they say what switching would give."""
    facets = {}
    for name, (values, numbers) in catalogue.facets.items():
        counted = narrowed(matches, chosen, but=name)
        is_uniform = len(values) == 1
        counts = (
            np.array([np.count_nonzero(counted)]) if is_uniform else np.bincount(numbers.compress(counted))
        )
        commonest = np.argsort(-counts, kind="stable")[:MAX_FACET_VALUES].tolist()
        facets[name] = {values[at]: int(counts[at]) for at in commonest if counts[at] and values[at]}
    return facets
