"""What the index knows of each document, apart from its words."""

import bisect
import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from minisearch.errors import UsageError
from minisearch.extract.addresses import UNKNOWN_HOST_SUFFIX, host_of, path_of
from minisearch.graph.links import LinkGraph, starts_of
from minisearch.index.arrays import (
    Packed,
    Strings,
    frozen,
    map_array,
    map_column,
    save_columns,
    save_encoded,
    save_strings,
)
from minisearch.index.numbering import number_all, numbering
from minisearch.index.page_links import PageLinks
from minisearch.kernel import Array
from minisearch.page import Page

if TYPE_CHECKING:  # a search need not load the build
    from minisearch.index.site import Documents

FACETS = ("site", "folder", "lang")
_NEARLY_ALL = 0.9
_FACET_VALUES = "facets.json"
_MOST_IDS_COMPARED = 50_000


class Facet(NamedTuple):
    values: list[str]
    numbers: Array  # for each document, which value it has


def write_catalogue(folder: Path, documents: "Documents") -> None:
    ids = [name.encode(errors="replace") for name in documents.ids]
    save_encoded(folder, "ids", ids)
    save_columns(folder, id_order=np.array(sorted(range(len(ids)), key=ids.__getitem__)))
    urls = [page.url for page in documents.pages]
    url_is_id = list(map(str.__eq__, urls, documents.ids))
    save_columns(folder, url_is_id=np.array(url_is_id))
    save_strings(folder, "urls", ("" if is_id else url for url, is_id in zip(urls, url_is_id, strict=True)))
    save_strings(folder, "titles", documents.titles)
    values = {}
    for name, column in zip(FACETS, _facet_columns(documents.pages), strict=True):
        numbers = numbering()
        save_columns(folder, **{f"facet_{name}": number_all(numbers, column)})
        values[name] = list(numbers)
    (folder / _FACET_VALUES).write_bytes(msgspec.json.encode(values))
    save_columns(folder, text_starts=documents.text_spans[:, 0])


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


class Urls:
    """A URL that is the same as its page's id is not stored again."""

    def __init__(self, folder: Path, ids: Strings) -> None:
        self._ids, self.others = ids, Strings(folder, "urls", len(ids))
        self.is_id = map_column(folder, "url_is_id", len(ids)).data

    def __getitem__(self, number: int) -> str:
        return self._ids[number] if self.is_id[number] else self.others[number]

    def all(self, ids: list[str] | None = None) -> list[str]:
        """`ids` spares decoding them again."""
        urls = self.others.all()
        if np.any(self.is_id):
            rows = zip(self.is_id, ids or self._ids.all(), urls, strict=True)
            urls = [name if is_id else url for is_id, name, url in rows]
        return urls

    def find(self, url: str, numbers: Mapping[str, int]) -> int | None:
        number = numbers.get(url)
        return number if number is not None and self.is_id[number] else self.others.find(url)


class Numbers(Mapping[str, int]):
    """From ids to documents, by bisection, so that finding one does not decode them all."""

    def __init__(self, ids: Strings, order: Array) -> None:
        self._ids, self._order = ids, order.data

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids.all())

    def __getitem__(self, name: str) -> int:
        place = self._place(name) if isinstance(name, str) else len(self)
        if place == len(self) or self._ids[self._order[place]] != name:
            raise KeyError(name)
        return self._order[place]

    def around(self, name: str, count: int) -> list[str]:
        """The ids that sort nearest to this one."""
        first = max(0, min(self._place(name) - count // 2, len(self) - count))
        return [self._ids[number] for number in self._order[first : first + count]]

    def _place(self, name: str) -> int:
        return bisect.bisect_left(self._order, name, key=self._ids.__getitem__)


class Catalogue:
    def __init__(self, folder: Path) -> None:
        order = map_array(folder, "id_order")
        count = len(order)
        self.ids, self.titles = Strings(folder, "ids", count), Strings(folder, "titles", count)
        self.urls, self.numbers = Urls(folder, self.ids), Numbers(self.ids, order)
        self.text_starts = map_column(folder, "text_starts", count).data
        self.pagerank = map_column(folder, "pagerank", count)
        self._link_counts = map_column(folder, "link_counts", count)
        self._link_targets = map_array(folder, "link_targets")
        self._link_weights = Packed(folder, "link_weights")
        self.link_count = len(self._link_targets)
        values = msgspec.json.decode((folder / _FACET_VALUES).read_bytes())
        self.facets = {
            name: Facet(values[name], map_column(folder, f"facet_{name}", count)) for name in FACETS
        }

    @functools.cached_property
    def graph(self) -> LinkGraph:
        return LinkGraph(self.links.starts, self._link_targets, self._link_weights.unpack(np.float64))

    @functools.cached_property
    def links(self) -> PageLinks:
        """The graph without its weights, which are slow to unpack."""
        return PageLinks(frozen(starts_of(self._link_counts)), self._link_targets)

    def find(self, name: str) -> int:
        """The document with this id, or else this URL."""
        number = self.numbers.get(name)
        if number is None and (address := name.partition("#")[0]):
            number = self.urls.find(address, self.numbers)
        if number is not None:
            return number
        from rapidfuzz import fuzz, process

        others = self.numbers.around(name, _MOST_IDS_COMPARED)
        close = process.extractOne(name, others, scorer=fuzz.ratio, score_cutoff=60)
        advice = f"Did you mean {close[0]!r}?" if close else "`minisearch search --json` shows pages' ids."
        raise UsageError(f"The index has no page {name!r}. {advice}")

    def path(self, document: int) -> str:
        """Within its site, in lower case."""
        url = self.urls[document]
        if not url:
            return self.ids[document].lower()
        return path_of(url if "://" in url else f"x:///{url.lstrip('/')}").lower()

    @functools.cached_property
    def paths(self) -> Array:
        return np.array(list(map(self.path, range(len(self.ids)))), np.dtypes.StringDType())
