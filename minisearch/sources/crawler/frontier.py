"""The addresses still to fetch: each once, and those nearest the start first."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from minisearch.sources.crawler.scope import Start
from minisearch.sources.crawler.spelling import identity, origin_of


class Lead(NamedTuple):
    address: str
    depth: int = 0
    referrer: str = ""
    via: tuple[str, ...] = ()  # the addresses that redirected here
    start: Start | None = None  # set on a start address, and wherever it redirects


class Frontier:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._levels: dict[int, dict[str, deque[Lead]]] = defaultdict(lambda: defaultdict(deque))

    def __contains__(self, address: str) -> bool:
        return identity(address) in self._seen

    def __len__(self) -> int:
        return len(self._seen)

    def add(self, lead: Lead) -> None:
        if lead.address not in self:
            self._seen.add(identity(lead.address))
            self.put_back([lead])

    def put_back(self, leads: Iterable[Lead]) -> None:
        for lead in leads:
            self._levels[lead.depth][origin_of(lead.address)].append(lead)

    def has_leads(self) -> bool:
        return bool(self._levels)

    def take_level(self, deepest: float = float("inf")) -> dict[str, deque[Lead]]:
        """The shallowest leads, by origin. Going level by level makes a lead's depth its shortest."""
        depth = min(self._levels, default=None)
        return {} if depth is None or depth > deepest else self._levels.pop(depth)
