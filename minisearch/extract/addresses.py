"""Resolves links, and decides which addresses are the same page."""

import re
from urllib.parse import unquote

import ada_url

# A source with no known address gets a made-up host under this reserved name, which is never shown.
UNKNOWN_HOST_SUFFIX = ".invalid"

_INDEX_FILES = frozenset(f"index.{ending}" for ending in ("html", "htm", "xhtml", "xhtm", "php"))
_PAGE_SUFFIX = re.compile(r"\.(?:x?html?|shtml|php|aspx?|jsp|md|txt|pdf)$", re.IGNORECASE)


def resolve(base: str, href: str) -> str:
    """The absolute http(s) address that `href` leads to, without its fragment; empty if there is none."""
    try:
        address: str = ada_url.join_url(base, href)
    except ValueError:
        return ""
    return address.partition("#")[0] if is_web_address(address) else ""


def is_web_address(text: str) -> bool:
    return text.startswith(("http://", "https://"))


def page_key(address: str) -> str:
    """What http and https, `dir`, `dir/` and `dir/index.html`, and escaped and plain spellings share."""
    path, mark, query = address.partition("://")[2].partition("?")
    key = _without_index_file(path) + mark + query
    return unquote(key, errors="backslashreplace") if "%" in key else key


def _without_index_file(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return folder if slash and (not name or name.lower() in _INDEX_FILES) else path


def likely_keys(key: str) -> tuple[str, ...]:
    """The pages that a static server, or wget, would give for a key that no page has exactly."""
    path = key.partition("?")[0]
    other_host = key.removeprefix("www.") if key.startswith("www.") else f"www.{key}"
    # `wget --convert-links` points at another host's folder, as in ../other.example/page.html.
    neighbour = key.partition("/")[2]
    return f"{key}.html", path, f"{path}.html", other_host, neighbour


def host_of(address: str) -> str:
    return address.partition("://")[2].partition("/")[0]


def path_of(address: str) -> str:
    """The unescaped path, without its leading slash or query."""
    return unquote(address.partition("://")[2].partition("/")[2].partition("?")[0])


def path_words(address: str) -> str:
    """The part of an address that says what the page is about."""
    return " ".join(_PAGE_SUFFIX.sub("", _without_index_file(f"/{path_of(address)}")).split())
