"""Takes the site's name off its pages' titles."""

import re
from collections.abc import Sequence

from minisearch.index.survey import Summary
from minisearch.index.templates import Site, repeated_pieces

_SEPARATOR = re.compile(r" (?:[-–—·•»«/]|::|--) | (?=\()| ?[|｜] ?|(?<=[^\x00-\x7f])(?:[-_]|——?)")


def clean_titles(summaries: Sequence[Summary], sites: Sequence[Site]) -> list[str]:
    titles = [summary.page.title or summary.heading for summary in summaries]
    for pages, repeated in repeated_pieces(sites, lambda page: _affixes(summaries[page].page.title)):
        prefixes = sorted((text for side, text in repeated if side == "prefix"), key=len, reverse=True)
        suffixes = sorted((text for side, text in repeated if side == "suffix"), key=len, reverse=True)
        for page in pages:
            title = titles[page]
            if ("whole", title) in repeated:
                titles[page] = summaries[page].heading or title
                continue
            title = title.removesuffix(next(filter(title.endswith, suffixes), ""))
            titles[page] = title.removeprefix(next(filter(title.startswith, prefixes), "")) or titles[page]
    return titles


def _affixes(title: str) -> list[tuple[str, str]]:
    affixes = [("whole", title)]
    for separator in _SEPARATOR.finditer(title):
        affixes += ("prefix", title[: separator.end()]), ("suffix", title[separator.start() :])
    return affixes
