"""Finds the pages that a person names by id, or by the address in their browser."""

from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote

from minisearch.extract.addresses import is_web_address, likely_keys, page_key, resolve
from minisearch.index.catalogue import Catalogue


class PageNames:
    def __init__(self, catalogue: Catalogue) -> None:
        self._ids = catalogue.numbers
        self._by_address: dict[str, str] = {}
        self._by_path: dict[str, set[str]] = {}
        self._unplaced: dict[str, str] = {}  # by path, the pages whose site has no known address
        for name, url in zip(catalogue.ids.all(), catalogue.urls.all(), strict=True):
            if is_web_address(url):
                self._by_address.setdefault(page_key(url), name)
                self._by_path.setdefault(page_key(url).partition("/")[2], set()).add(name)
            elif url:
                self._unplaced.setdefault(_path_key(url), name)

    def find_all(self, names: Collection[str]) -> tuple[dict[str, str], str]:
        """The ids of those that are found, and where the site is published if that had to be inferred."""
        found = {name: page for name in names if (page := self._find(name))}
        keys = {name: _address_key(name) for name in names if name not in found and is_web_address(name)}
        # One base serves all, or any missing /folder/index.html would pass for the home page.
        placings = {name: self._placings(key) for name, key in keys.items()}
        bases = Counter(base for placing in placings.values() for base in placing)
        base = min(bases, key=lambda each: (-bases[each], len(each)), default="")
        return found | {name: placing[base] for name, placing in placings.items() if base in placing}, base

    def _find(self, name: str) -> str | None:
        for spelling in (name, name.partition("#")[0], unquote(name), name.replace("\\", "/")):
            if spelling in self._ids:
                return spelling
        key = _address_key(name if is_web_address(name) else f"http://{name}")
        if not name.startswith("/") and (page := _look_up(self._by_address, key)):
            return page
        if is_web_address(name):
            return None
        holders = self._by_path.get(_path_key(name), set())
        return next(iter(holders)) if len(holders) == 1 else _look_up(self._unplaced, _path_key(name))

    def _placings(self, key: str) -> dict[str, str]:
        """For each address that the site could be published at, the page that this one would then be."""
        cuts = [at for at, character in enumerate(f"{key}/") if character == "/"]
        return {key[:at]: page for at in cuts if (page := _look_up(self._unplaced, key[at + 1 :]))}


def _look_up(pages: dict[str, str], key: str) -> str | None:
    *spellings, _neighbour = likely_keys(key)
    return next((pages[each] for each in (key, *spellings) if each in pages), None)


def _address_key(address: str) -> str:
    return page_key(resolve(address, address))


def _path_key(path: str) -> str:
    return page_key(resolve("http://site/", "./" + path.lstrip("/"))).partition("/")[2]
