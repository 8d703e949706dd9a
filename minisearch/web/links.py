"""The addresses of searches and of hits. They hold all of the page's state."""

from dataclasses import dataclass
from urllib.parse import urlencode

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
        return self._address("page", {"id": id} | self._state(changes)) + (fragment and f"#at-{fragment}")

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
        usual = msgspec.structs.asdict(Search("", 10, 0, self.settings.scorer, self.settings.link_weight))
        state = msgspec.structs.asdict(self.asked) | {"hl": self.language} | changes
        return {name: value for name, value in state.items() if value not in (usual.get(name), None, "")}

    def _address(self, route: str, state: dict[str, object]) -> str:
        values = {name: _spelt(value) for name, value in state.items()}
        return f"{self.root}/{route}?{urlencode(values, safe='/')}".removesuffix("?")


def _spelt(value: object) -> str:
    return str(value).lower().removesuffix(".0") if isinstance(value, bool | float) else str(value)
