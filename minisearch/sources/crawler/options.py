"""What a user chooses for a crawl, and the limits that end whatever a server will not."""

import math
from dataclasses import dataclass, field

from minisearch.errors import UsageError
from minisearch.page import MAX_PAGE_BYTES

DEFAULT_DELAY = 0.25
DEFAULT_MAX_PAGES = 100_000


@dataclass(frozen=True)
class Limits:
    connections: int = 4  # to one host
    response_seconds: float = 60
    response_bytes: int = MAX_PAGE_BYTES  # after decompression
    attempts: int = 3
    back_off_seconds: float = 1  # doubles with each attempt
    longest_wait_seconds: float = 300  # a host that asks for more is left for another day
    failures_in_a_row: int = 10  # before checking whether the host still answers at all
    redirects: int = 10
    sitemaps: int = 1000


@dataclass(frozen=True)
class Options:
    max_pages: int = DEFAULT_MAX_PAGES
    max_depth: int | None = None
    delay: float = DEFAULT_DELAY
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    accept_losses: bool = False
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        if self.max_pages < 1:
            raise UsageError(f"The page limit must be at least 1, not {self.max_pages}.")
        if self.max_depth is not None and self.max_depth < 0:
            raise UsageError(f"The depth limit must be 0 or more, not {self.max_depth}.")
        if not 0 <= self.delay < math.inf:
            raise UsageError(f"The delay must be 0 or more seconds, not {self.delay}.")
