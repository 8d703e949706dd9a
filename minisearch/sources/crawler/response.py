"""What a server said, without its cookies or any other header that a page does not need."""

from typing import NamedTuple

KEPT_HEADERS = ("Content-Type", "Content-Language", "ETag", "Last-Modified", "Location", "X-Robots-Tag")
REDIRECTS = frozenset({301, 302, 303, 307, 308})

Headers = tuple[tuple[str, str], ...]


class Response(NamedTuple):
    status: int
    headers: Headers = ()
    body: bytes = b""  # decompressed

    def header(self, name: str) -> str:
        return next(iter(self.all_headers(name)), "")

    def all_headers(self, name: str) -> list[str]:
        return [value for each, value in self.headers if each == name]

    def conditions(self) -> dict[str, str]:
        """The request headers that ask whether this response still holds."""
        asked = {"If-None-Match": self.header("ETag"), "If-Modified-Since": self.header("Last-Modified")}
        return {name: value for name, value in asked.items() if value and self.status == 200}

    def confirmed_by(self, not_modified: "Response") -> "Response":
        """A 304 may update headers (RFC 9111, 3.2), though not the one that says how to read the body."""
        updated = {name for name, _ in not_modified.headers} - {"Content-Type"}
        headers = [
            (name, value)
            for name in KEPT_HEADERS
            for value in (not_modified if name in updated else self).all_headers(name)
        ]
        return self._replace(headers=tuple(headers))


class FetchError(Exception):
    """No usable answer, which says nothing about whether the page exists."""


class CutOffError(FetchError):
    """A response went over a limit. Asking again would cost as much."""
