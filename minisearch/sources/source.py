"""What every kind of source shares."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import msgspec

from minisearch.errors import PageError
from minisearch.extract.addresses import UNKNOWN_HOST_SUFFIX
from minisearch.page import Page

Progress = Callable[[str, int, int | None], None]  # the stage, pages done, and their total if known


class Source(msgspec.Struct, frozen=True):
    """A folder or file to index, with the options that an index remembers for it."""

    path: str
    base_url: str = ""  # where the folder is published
    include: tuple[str, ...] = ()  # globs on the path within the folder
    exclude: tuple[str, ...] = ()
    mirror: bool | None = None  # whether it has one subfolder for each host; None to tell by looking
    in_memory: bool = False  # records given in Python; `path` is then only a name

    @property
    def is_archive(self) -> bool:
        return self.path.lower().endswith((".warc", ".warc.gz"))


class Skipped(NamedTuple):
    name: str
    reason: str


class Item(Protocol):
    """One page, not yet read."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    @property
    def stamp(self) -> str:
        """Changes whenever what `read` returns could. Empty if that cannot be known."""

    def read(self) -> Page: ...

    def portable(self) -> "Item":
        """The same page, for a machine that cannot see this one's files."""


class Unreadable(msgspec.Struct, gc=False):
    """Stands in for a page that is already known to be lost."""

    name: str
    reason: str
    size: int = 0
    stamp: str = ""

    def read(self) -> Page:
        raise PageError(self.reason)

    def portable(self) -> "Unreadable":
        return self


def unknown_site(source_number: int) -> str:
    return f"http://source-{source_number}{UNKNOWN_HOST_SUFFIX}/"
