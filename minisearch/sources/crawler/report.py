"""What a crawl tells its user."""

from dataclasses import dataclass, field
from typing import NamedTuple

from minisearch.sources.source import Skipped


class BrokenLink(NamedTuple):
    address: str
    reason: str
    referrer: str  # the first page or sitemap seen to name it; empty if none did


class Failure(NamedTuple):
    start: str
    reason: str


@dataclass
class CrawlReport:
    archive: str
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0  # pages that this crawl did not reach or could not trust, and left as they were
    removed: list[str] = field(default_factory=list)
    resumed: int = 0  # responses that an interrupted crawl had already fetched
    reached_page_limit: bool = False
    broken: list[BrokenLink] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)  # the sites that are down or failing

    @property
    def pages(self) -> int:
        return self.new + self.changed + self.unchanged + self.kept
