"""Finds what a site's template repeats on its pages."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from minisearch.extract.addresses import host_of, page_key, path_of
from minisearch.page import Page

Piece = TypeVar("Piece", bound=Hashable)

_FEWEST_REPEATS = 3
_FEWEST_IN_FOLDER = 10  # a few neighbouring pages may well share real content
_SAMPLE_SIZE = 300


class Site(NamedTuple):
    """One host's pages, by top-level folder. Large sites often give each folder its own template."""

    pages: list[int]  # without further versions of one page
    folders: list[list[int]]


def group_by_site(pages: Sequence[Page], numbers: Iterable[int]) -> list[Site]:
    hosts: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number in numbers:
        if not pages[number].verbatim:
            folder, slash, _ = path_of(pages[number].address).partition("/")
            hosts[host_of(pages[number].address)][folder if slash else ""].append(number)
    return [
        Site(_one_version_each(pages, itertools.chain(*folders.values())), list(folders.values()))
        for folders in hosts.values()
    ]


def _one_version_each(pages: Sequence[Page], numbers: Iterable[int]) -> list[int]:
    """What v1/install.html and v2/install.html share is their content, not a template."""
    return list(
        {(page_key(pages[at].address).rpartition("/")[2], pages[at].title): at for at in numbers}.values()
    )


def repeated_pieces(
    sites: Iterable[Site], pieces_of: Callable[[int], Iterable[Piece]]
) -> Iterator[tuple[list[int], set[Piece]]]:
    """Each folder's pages, with the pieces found on most pages of that folder or of its host."""
    for site in sites:
        site_wide = _on_most(site.pages, pieces_of)
        for folder in site.folders:
            has_own_template = len(folder) >= _FEWEST_IN_FOLDER and len(site.folders) > 1
            yield folder, site_wide | _on_most(folder, pieces_of) if has_own_template else site_wide


def _on_most(pages: list[int], pieces_of: Callable[[int], Iterable[Piece]]) -> set[Piece]:
    sample = pages[:: len(pages) // _SAMPLE_SIZE + 1]
    counts: Counter[Piece] = Counter()
    for page in sample:
        counts.update(set(pieces_of(page)))
    return {piece for piece, count in counts.items() if count >= _FEWEST_REPEATS and 2 * count > len(sample)}
