"""What the index knows of each document, apart from its words."""

import functools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from rapidfuzz import fuzz, process

from minisearch.errors import UsageError
from minisearch.extract.addresses import UNKNOWN_HOST_SUFFIX, host_of, path_of
from minisearch.graph.links import LinkGraph
from minisearch.index.arrays import Strings, map_array, save_arrays, save_strings
from minisearch.index.numbering import number_all, numbering
from minisearch.index.site import Documents
from minisearch.kernel import Array
from minisearch.page import Page

FACETS = ("site", "folder", "lang")
_NEARLY_ALL = 0.9
_FACET_VALUES = "facets.json"


class Facet(NamedTuple):
    values: list[str]
    numbers: Array  # for each document, which value it has


def write_catalogue(folder: Path, documents: Documents) -> None:
    save_strings(folder, "ids", documents.ids)
    save_strings(folder, "urls", (page.url for page in documents.pages))
    save_strings(folder, "titles", documents.titles)
    values = {}
    for name, column in zip(FACETS, _facet_columns(documents.pages), strict=True):
        numbers = numbering()
        save_arrays(folder, **{f"facet_{name}": number_all(numbers, column)})
        values[name] = list(numbers)
    (folder / _FACET_VALUES).write_bytes(msgspec.json.encode(values))
    save_arrays(folder, text_starts=np.ascontiguousarray(documents.text_spans[:, 0]))


def _facet_columns(pages: Sequence[Page]) -> tuple[list[str], ...]:
    places = [page.address.partition("?")[0].rpartition("/")[0] + "/" for page in pages]
    counts = Counter(places)
    hosts = {
        place: "" if (host := host_of(place)).endswith(UNKNOWN_HOST_SUFFIX) else host for place in counts
    }
    paths = {place: tuple(path_of(place).split("/")[:-1]) for place in counts}
    depth = 1
    # Where one folder holds nearly everything, such as docs/en/, the ones inside it tell pages apart.
    while True:
        sizes: Counter[tuple[str, ...]] = Counter()
        for place, count in counts.items():
            sizes[paths[place][:depth]] += count * (len(paths[place]) > depth)
        if max(sizes.values()) < _NEARLY_ALL * len(pages):
            break
        depth += 1
    folders = {place: "/".join(path[:depth]) for place, path in paths.items()}
    languages = [page.language for page in pages]
    return [hosts[place] for place in places], [folders[place] for place in places], languages


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self.ids, self.urls, self.titles = (Strings(folder, name) for name in ("ids", "urls", "titles"))
        self.text_starts = map_array(folder, "text_starts").data
        self.pagerank = map_array(folder, "pagerank")
        self.graph = LinkGraph(*(map_array(folder, f"link_{name}") for name in LinkGraph._fields))
        values = msgspec.json.decode((folder / _FACET_VALUES).read_bytes())
        self.facets = {name: Facet(values[name], map_array(folder, f"facet_{name}")) for name in FACETS}

    def find(self, name: str) -> int:
        """The document with this id, or else this URL."""
        if name in self.numbers:
            return self.numbers[name]
        address, urls = name.partition("#")[0], self.urls.all()
        if address and address in urls:
            return urls.index(address)
        close = process.extractOne(name, self.ids.all(), scorer=fuzz.ratio, score_cutoff=60)
        advice = f"Did you mean {close[0]!r}?" if close else "`minisearch search --json` shows pages' ids."
        raise UsageError(f"The index has no page {name!r}. {advice}")

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.ids.all())}

    @functools.cached_property
    def paths(self) -> Array:
        """Each document's path within its site, in lower case."""
        urls, ids = self.urls.all(), self.ids.all()
        paths = (path_of(url if "://" in url else f"x:///{url.lstrip('/')}") for url in urls)
        lowered = [(path if url else name).lower() for path, url, name in zip(paths, urls, ids, strict=True)]
        return np.array(lowered, np.dtypes.StringDType())
