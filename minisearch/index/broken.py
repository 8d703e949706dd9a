"""Links into the indexed sites that lead to no page."""

import re
from collections.abc import Sequence

import numpy as np

from minisearch.extract.addresses import UNKNOWN_HOST_SUFFIX
from minisearch.index.link_table import RecordLink, Target
from minisearch.kernel import Array

# Images, downloads and the like may well exist, since a build does not list them.
_OTHER_FILE = re.compile(r"/[^?]*\.(?!x?html?\b|php\b|aspx?\b|jsp\b)[a-z0-9]{1,5}(\?|$)", re.IGNORECASE)


def broken_links(
    sources: Array, target_numbers: Array, targets: Sequence[Target], hosts: set[str]
) -> list[tuple[int, str]]:
    """Of links whose targets were not found: each document, with each such address that it has."""
    names = {at: _name(targets[at], hosts) for at in np.flatnonzero(np.bincount(target_numbers)).tolist()}
    within = np.isin(target_numbers, [number for number, name in names.items() if name])
    pairs = np.unique(sources[within].astype(np.int64) << 32 | target_numbers[within], return_counts=True)[0]
    return [(pair >> 32, names[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]


def _name(target: Target, hosts: set[str]) -> str:
    """Empty for a target outside the index's reach."""
    if isinstance(target, RecordLink):
        return target.name if "://" not in target.name or _name(target.key, hosts) else ""
    host, _, path = target.partition("/")
    if not target or host not in hosts or _OTHER_FILE.search(target):
        return ""
    return f"/{path}" if host.endswith(UNKNOWN_HOST_SUFFIX) else target
