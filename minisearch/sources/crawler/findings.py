"""What a walk over a site learnt, before any of it is believed."""

from dataclasses import dataclass, field

from minisearch.sources.crawler.archive import Capture
from minisearch.sources.crawler.report import BrokenLink


@dataclass
class Findings:
    captures: dict[str, Capture] = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)
    broken: dict[str, BrokenLink] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    unanswered: set[str] = field(default_factory=set)  # an error or a limit leaves their fate unknown
    refused: set[str] = field(default_factory=set)  # 401, 403 and the like: not served, yet not gone
    settled: set[str] = field(default_factory=set)  # served, gone, refused or forbidden
    down: dict[str, str] = field(default_factory=dict)  # why each origin was given up
    reached_page_limit: bool = False
