"""Where a crawl may go: the hosts and folders of its start addresses."""

import fnmatch
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from minisearch.errors import UsageError
from minisearch.extract.addresses import is_web_address, path_of, resolve
from minisearch.sources.crawler.spelling import origin_of, tidy

OUTSIDE = "outside the start addresses"

_PAGE_NAME = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cfm|cgi|md|txt|pdf|xml)$", re.IGNORECASE)
_ASSET_NAME = re.compile(
    r"""\.(?:png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|css|woff2?|[ot]tf|mp[34]|m4[av]|webm|og[gv]|wav|mov
    |avi|zip|t?gz|bz2|xz|zst|7z|rar|tar|exe|msi|dmg|iso|deb|rpm|apk|jar|whl|epub|docx?|xlsx?|pptx?)$""",
    re.IGNORECASE | re.VERBOSE,
)
_ESCAPED_PARENT = re.compile(r"(?:^|[/\\])\.\.(?:[/\\;]|$)")  # some servers unescape ..%2F, then obey it


def web_address(given: str) -> str:
    """What a user typed, in its standard spelling."""
    address = resolve(given, "") if is_web_address(given.strip().lower()) else ""
    if not address:
        shown = given.rpartition("@")[2]
        raise UsageError(f"A crawl starts from an address like https://docs.example/, not {shown!r}.")
    return address


def is_same_site(address: str, moved: str) -> bool:
    """Whether `moved` differs in origin by no more than www, or an upgrade to https."""
    old, new = urlsplit(address), urlsplit(moved)
    if (old.hostname or "").removeprefix("www.") != (new.hostname or "").removeprefix("www."):
        return False
    return old.port == new.port if old.scheme == new.scheme else new.scheme == "https"


class Start:
    """A start address and the folder that it opens to the crawl."""

    def __init__(self, given: str) -> None:
        self.address = tidy(web_address(given))
        is_page = _PAGE_NAME.search(path_of(self.address))
        folder = resolve(self.address, ".") if is_page else self.address.partition("?")[0]
        self.folder = folder.removeprefix(origin_of(folder)).removesuffix("/") + "/"
        self.origin = origin_of(self.address)  # where its redirects have led so far
        self._prefix = path_of(self.origin + self.folder)

    def covers(self, address: str) -> bool:
        """Whether this start could lead to `address`, however it redirects today."""
        return self.has_path_of(address) and is_same_site(self.address, address)

    def has_path_of(self, address: str) -> bool:
        path = path_of(address)
        return f"{path}/".startswith(self._prefix) and not _ESCAPED_PARENT.search(path)


class Scope:
    def __init__(self, starts: Sequence[Start], include: Sequence[str], exclude: Sequence[str]) -> None:
        self._starts_at: dict[str, set[Start]] = {}
        self._include, self._exclude = include, exclude
        for start in starts:
            self._starts_at.setdefault(start.origin, set()).add(start)

    def follow_move(self, start: Start, target: str) -> bool:
        """Let a start address that redirects to https or www bring its folder along."""
        if not start.covers(target) or not is_same_site(start.origin, target):
            return False
        start.origin = origin_of(target)
        self._starts_at.setdefault(start.origin, set()).add(start)
        return True

    def secured(self, address: str) -> str:
        """A site on https often still has http links to itself."""
        upgraded = address.replace("http://", "https://", 1) if address.startswith("http://") else address
        return upgraded if self.has_origin_of(upgraded) else address

    def has_origin_of(self, address: str) -> bool:
        return origin_of(address) in self._starts_at

    def refusal(self, address: str) -> str:
        """Why `address` is not to be fetched; empty if it is."""
        if not any(start.has_path_of(address) for start in self._starts_at.get(origin_of(address), ())):
            return OUTSIDE
        path = path_of(address)
        if _ASSET_NAME.search(path):
            return "not a page or document"
        if "/_sources/" in f"/{path}" and path.endswith(".txt"):
            return "a site generator's source copy"
        return "left out by --include or --exclude" if self.is_filtered_out(address) else ""

    def is_filtered_out(self, address: str) -> bool:
        return bool(self._include and not _matches(address, self._include)) or _matches(
            address, self._exclude
        )


def _matches(address: str, globs: Sequence[str]) -> bool:
    """A glob names a page or folder at any depth, or from the top if it starts with a slash or a scheme."""
    _, mark, query = address.partition("?")
    for glob in globs:
        subject = address if is_web_address(glob) else f"/{path_of(address)}{mark}{query}"
        opening = "" if glob.startswith(("/", "*")) or is_web_address(glob) else "*/"
        stem = opening + glob.removesuffix("/")
        if any(fnmatch.fnmatchcase(subject, stem + ending) for ending in ("", "/*", "[?]*")):
            return True
    return False
