"""A built site, or a `wget --mirror` tree with one folder for each host."""

import fnmatch
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import msgspec

from minisearch.errors import PageError, SourceError, UsageError
from minisearch.extract.addresses import is_web_address, resolve
from minisearch.extract.html import read_html
from minisearch.page import MAX_PAGE_BYTES, Page
from minisearch.sources.source import Skipped, Source, unknown_site

_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
# wget names a file after its address, so a page may have any ending, or none.
_MAYBE_HTML = re.compile(r"^[^.]*$|\?|\.(php|aspx?|jsp|cgi)$", re.IGNORECASE)
_HTML_OPENING = re.compile(rb"<(!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_GENERIC_DOMAINS = """com org net edu gov mil int info biz name pro dev app page site online tech blog wiki
    news shop store cloud xyz top club example test local localhost internal intranet lan corp home"""
_HOST = re.compile(
    rf"(localhost|[\d.]{{7,15}}|([\w-]+\.)+([a-z]{{2}}|xn--\w+|{'|'.join(_GENERIC_DOMAINS.split())}))([:+]\d+)?",
    re.IGNORECASE,
)


class HtmlFile(msgspec.Struct, gc=False):
    path: str
    size: int
    page: Page

    @property
    def name(self) -> str:
        return self.page.id

    def read(self) -> Page:
        if self.size > MAX_PAGE_BYTES:
            raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MB")
        try:
            return read_html(self.page, Path(self.path).read_bytes())
        except OSError as error:
            raise PageError(f"unreadable ({error.strerror})") from error


def list_folder(source: Source, number: int, skipped: list[Skipped]) -> list[HtmlFile]:
    root = Path(source.path)
    mirror = not source.base_url and _is_mirror(root) if source.mirror is None else source.mirror
    site = _site_address(source.base_url)
    files = []
    for name, entry in _walk(root, root, "", skipped):
        if not _is_wanted(name, source) or not _is_html(entry, mirror) or (mirror and "/" not in name):
            continue
        raw_name = os.fsencode(name)
        if mirror:
            host, _, path = raw_name.partition(b"/")
            origin = host.decode(errors="replace").replace("+", ":")  # wget on Windows writes host+port
            url = resolve(f"https://{origin}/", "./" + quote(path, safe="/?=&+,"))
        else:
            url = site + quote(raw_name)
        address = url if mirror or site else unknown_site(number) + url
        page = Page(raw_name.decode(errors="backslashreplace"), url, address, number)
        files.append(HtmlFile(entry.path, entry.stat().st_size, page))
    if not files:
        narrowed = " that --include and --exclude allow" if source.include or source.exclude else ""
        raise SourceError(f"There are no HTML pages in {source.path}{narrowed}.")
    return files


def _site_address(base_url: str) -> str:
    if not base_url:
        return ""
    site = resolve(base_url, "") if is_web_address(base_url.lower()) else ""
    if not site:
        raise UsageError(f"The base URL must be an address like https://docs.example/, not {base_url!r}.")
    site = site.partition("?")[0]
    # The address of the home page is the one that people have to hand.
    return resolve(site, ".") if site.lower().endswith(_HTML_SUFFIXES) else site.removesuffix("/") + "/"


def _is_mirror(root: Path) -> bool:
    entries = [entry for entry in root.iterdir() if not entry.name.startswith(".")]
    folders = [entry for entry in entries if entry.is_dir() and not (entry / "minisearch.json").exists()]
    has_pages = any(entry.name.lower().endswith(_HTML_SUFFIXES) and entry.is_file() for entry in entries)
    return bool(folders) and not has_pages and all(_HOST.fullmatch(folder.name) for folder in folders)


def _walk(
    root: Path, folder: Path, prefix: str, skipped: list[Skipped]
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Files in a repeatable order, without hidden ones or symlinks that lead out of `root`."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        skipped.append(Skipped(prefix or str(folder), f"unreadable ({error.strerror})"))
        return
    for entry in entries:
        name = prefix + entry.name
        if entry.name.startswith("."):
            continue
        if entry.is_symlink() and (fault := _symlink_fault(root, entry)):
            skipped.append(Skipped(name, fault))
        elif entry.is_dir():
            yield from _walk(root, Path(entry.path), f"{name}/", skipped)
        elif entry.is_file():
            yield name, entry


def _symlink_fault(root: Path, link: os.DirEntry[str]) -> str:
    target, home = Path(os.path.realpath(link)), root.resolve()
    if not target.exists():
        return "unreadable (broken symlink)"
    if not target.is_relative_to(home):
        return "symlink that leaves the folder"
    if any(part.startswith(".") for part in target.relative_to(home).parts):
        return "symlink to a hidden file"
    return "symlink to a folder that is read under its own name" if target.is_dir() else ""


def _is_wanted(name: str, source: Source) -> bool:
    return (not source.include or _matches(name, source.include)) and not _matches(name, source.exclude)


def _matches(name: str, globs: tuple[str, ...]) -> bool:
    """As in .gitignore, a glob may name a file or a folder, at any depth unless it starts with a slash."""
    for glob in globs:
        inner = glob.removeprefix("./").removeprefix("**/").strip("/")
        starts = ("",) if glob.startswith("/") else ("", "*/")
        middles = {inner, inner.replace("/**/", "/")}  # ** may stand for no folder at all
        patterns = map("".join, itertools.product(starts, middles, ("", "/*")))
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns):
            return True
    return False


def _is_html(entry: os.DirEntry[str], mirror: bool) -> bool:
    if entry.name.lower().endswith(_HTML_SUFFIXES):
        return True
    if not (mirror and _MAYBE_HTML.search(entry.name) and os.access(entry, os.R_OK)):
        return False
    with Path(entry).open("rb") as file:
        return bool(_HTML_OPENING.search(file.read(1024)))
