"""A host's robots.txt, as RFC 9309 reads it."""

import re

from protego import Protego

from minisearch.sources.crawler.fetching import AGENT_NAME

ROBOTS_BYTES = 512 << 10
ROBOTS_REDIRECTS = 5

_AGENT_LINE = re.compile(r"^[ \t]*user-agent[ \t]*:[ \t]*(\*|[\w-]*).*", re.IGNORECASE | re.MULTILINE)


class Robots:
    def __init__(self, data: bytes = b"") -> None:
        lines = data.decode("utf-8-sig", errors="replace").splitlines()
        if len(data) >= ROBOTS_BYTES:
            lines.pop()  # half a rule is another rule
        self._rules = Protego.parse(_AGENT_LINE.sub(_exact_agent, "\n".join(lines)))
        self.delay = self._rules.crawl_delay(AGENT_NAME) or 0.0
        self.sitemaps = list(self._rules.sitemaps)

    def allows(self, address: str) -> bool:
        return self._rules.can_fetch(address, AGENT_NAME)


def _exact_agent(line: re.Match[str]) -> str:
    """The parser would take a group for `mini` as ours, and not one for `minisearch/1.0`."""
    return f"User-agent: {line[1] if line[1].lower() in ('*', AGENT_NAME) else 'another'}"
