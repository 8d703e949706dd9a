"""The X-Robots-Tag header."""

import re
from collections.abc import Iterable

_AGENT = "minisearch"
_TAKE_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_LABEL = re.compile(r"\s*([a-z][\w-]*)\s*:(.*)")


def robots_directives(values: Iterable[str]) -> set[str]:
    """Those meant for every robot or for this one. A robot's name holds to the end of its header line."""
    directives: set[str] = set()
    for value in values:
        applies = True
        for part in value.lower().split(","):
            if labelled := _LABEL.match(part):
                if labelled[1] in _TAKE_A_VALUE:
                    continue
                applies, part = labelled[1] == _AGENT, labelled[2]
            if applies and ":" not in part:
                directives.update(part.replace(";", " ").split())
    return directives
