"""The addresses of searches and of hits. They hold all of the page's state."""

import functools
from dataclasses import dataclass
from urllib.parse import quote_plus, urlencode

import msgspec

from minisearch.search.syntax import is_plain
from minisearch.settings import Settings
from minisearch.web.parameters import Search
from minisearch.web.presentation import web_address


@dataclass(frozen=True)
class Links:
    root: str
    asked: Search
    settings: Settings
    language: str  # of the labels, if the visitor chose one

    def search(self, **changes: object) -> str:
        """This search with some changes, from its first hit unless an offset is among them."""
        return self._address("search", self._state({"offset": 0} | changes))

    def keyword(self, phrase: str) -> str:
        """A search for it. Quotes keep one such as NOT NULL from being read as syntax."""
        return self.search(q=phrase if is_plain(phrase) else '"{}"'.format(phrase.replace('"', " ")))

    def reader(self, id: str, url: str = "", **changes: object) -> str:
        """The reader view of a page, at the section that `url` names. "at-" keeps ids apart from ours."""
        fragment = url.partition("#")[2]
        state = _encoded(self._state(changes)) if changes else self._unchanged
        address = f"{self.root}/page?id={quote_plus(id, safe='/')}{state and '&'}{state}"
        return address + (fragment and f"#at-{fragment}")

    def neighbourhood(self, id: str) -> str:
        """The reader view of a page, at its picture."""
        return self.reader(id) + "#rank"

    def map(self, **changes: object) -> str:
        """The link map, narrowed as this search is."""
        state = self.asked.within | {"hl": self.language} | changes
        return self._address("map", {name: value for name, value in state.items() if value})

    def hit(self, id: str, url: str, **changes: object) -> str:
        """The live page when its address is known, and otherwise the reader view."""
        address = web_address(url)
        return address.href if address else self.reader(id, url, **changes)

    def _state(self, changes: dict[str, object]) -> dict[str, object]:
        usual, state = self._usual, msgspec.structs.asdict(self.asked) | {"hl": self.language} | changes
        return {name: value for name, value in state.items() if value not in (usual.get(name), None, "")}

    def _address(self, route: str, state: dict[str, object]) -> str:
        return f"{self.root}/{route}?{_encoded(state)}".removesuffix("?")

    @functools.cached_property
    def _usual(self) -> dict[str, object]:
        return msgspec.structs.asdict(Search("", 10, 0, self.settings.scorer, self.settings.link_weight))

    @functools.cached_property
    def _unchanged(self) -> str:
        """The state that a page's many links to the reader view share."""
        return _encoded(self._state({}))


def _encoded(state: dict[str, object]) -> str:
    return urlencode({name: _spelt(value) for name, value in state.items()}, safe="/")


def _spelt(value: object) -> str:
    return str(value).lower().removesuffix(".0") if isinstance(value, bool | float) else str(value)
