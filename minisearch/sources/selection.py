"""Which of a source's paths are wanted: --include, --exclude, and a site generator's source copies."""

import fnmatch
import itertools
import re
from collections.abc import Callable, Iterable

from minisearch.extract.formats import DOCUMENT_SUFFIXES, HTML_SUFFIXES
from minisearch.sources.source import Source

_SOURCE_SUFFIX = re.compile(r"(\.rst|\.md)?\.(md|markdown|txt)$", re.IGNORECASE)


class Selection:
    """Among HTML pages, an --include like *.pdf adds documents. Any other --include narrows."""

    def __init__(self, source: Source) -> None:
        adding = [glob for glob in source.include if glob.lower().endswith(DOCUMENT_SUFFIXES)]
        self._adding = _pattern(adding)
        self._narrowing = _pattern(glob for glob in source.include if glob not in adding)
        self._excluded = _pattern(source.exclude)

    def allows(self, path: str) -> bool:
        return (not self._narrowing or bool(self._narrowing.match(path))) and not self._excludes(path)

    def names(self, path: str) -> bool:
        """Whether an --include asks for this document by its format."""
        return bool(self._adding and self._adding.match(path)) and not self._excludes(path)

    def allows_without_html(self, path: str) -> bool:
        return self.names(path) or (self.allows(path) and bool(self._narrowing or not self._adding))

    def _excludes(self, path: str) -> bool:
        return bool(self._excluded and self._excluded.match(path))


def _pattern(globs: Iterable[str]) -> re.Pattern[str] | None:
    """As in .gitignore, a glob may name a file or a folder, at any depth unless it starts with a slash."""
    spellings: list[str] = []
    for glob in globs:
        inner = glob.removeprefix("./").removeprefix("**/").strip("/")
        starts = ("",) if glob.startswith("/") else ("", "*/")
        middles = {inner, inner.replace("/**/", "/")}  # ** may stand for no folder at all
        spellings += map("".join, itertools.product(starts, middles, ("", "/*")))
    return re.compile("|".join(map(fnmatch.translate, spellings))) if spellings else None


def is_source_copy(path: str, is_html_page: Callable[[str], bool]) -> bool:
    """Whether a document on a site of HTML pages is the text that one of them was made from."""
    if not (suffix := _SOURCE_SUFFIX.search(path)):
        return False
    stem = path[: suffix.start()]
    endings = ("", "/index.html", *HTML_SUFFIXES)
    return "/_sources/" in f"/{path}" or any(is_html_page(stem + ending) for ending in endings)
