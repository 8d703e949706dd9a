"""A built site, a folder of documents, or a `wget --mirror` tree with one folder for each host."""

import io
import operator
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from minisearch.errors import PageError, SourceError, UsageError
from minisearch.extract.addresses import is_web_address, page_key, resolve
from minisearch.extract.formats import DOCUMENT_SUFFIXES, HTML_SUFFIXES, Format, format_of, read_document
from minisearch.page import MAX_PAGE_BYTES, Page
from minisearch.sources.selection import Selection, is_source_copy
from minisearch.sources.source import Skipped, Source, Unreadable, unknown_site

# wget names a file after its address, so a page may have any ending, or none.
_MAYBE_HTML = re.compile(r"^[^.]*$|\?|\.(php|aspx?|jsp|cgi)$", re.IGNORECASE)
_HTML_OPENING = re.compile(rb"<(!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_GENERIC_DOMAINS = """com org net edu gov mil int info biz name pro dev app page site online tech blog wiki
    news shop store cloud xyz top club example test local localhost internal intranet lan corp home"""
_HOST = re.compile(
    rf"(localhost|[\d.]{{7,15}}|([\w-]+\.)+([a-z]{{2}}|xn--\w+|{'|'.join(_GENERIC_DOMAINS.split())}))([:+]\d+)?",
    re.IGNORECASE,
)


class _Folder(NamedTuple):
    path: str
    source: int
    site: str
    is_mirror: bool


class File(msgspec.Struct, gc=False):
    """Holds only what a listing has to hand: an update lists every file, and reads few."""

    folder: _Folder
    path: str  # within the folder
    size: int
    stamp: str
    is_html: bool
    data: bytes | None = None  # carried along only to a worker on another machine

    @property
    def name(self) -> str:
        return os.fsencode(self.path).decode(errors="backslashreplace")

    def blank_page(self) -> Page:
        _, source, site, is_mirror = self.folder
        raw_path = os.fsencode(self.path)
        if is_mirror:
            host, _, path = raw_path.partition(b"/")
            origin = host.decode(errors="replace").replace("+", ":")  # wget on Windows writes host+port
            url = resolve(f"https://{origin}/", "./" + quote(path, safe="/?=&+,"))
        else:
            url = site + quote(raw_path)
        return Page(self.name, url, url if is_mirror or site else unknown_site(source) + url, source)

    def read(self) -> Page:
        kind = None if self.is_html else format_of("", self.path)
        data = self._fetch() if self.data is None else self.data
        return read_document(self.blank_page(), data, (kind or Format.HTML).value)

    def portable(self) -> "File | Unreadable":
        try:
            return msgspec.structs.replace(self, data=self._fetch())
        except PageError as error:
            return Unreadable(self.name, str(error))

    def _fetch(self) -> bytes:
        if self.size > MAX_PAGE_BYTES:
            raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MB")
        try:
            with io.FileIO(f"{self.folder.path}/{self.path}") as file:  # twice as fast as through a Path
                return file.readall()
        except OSError as error:
            raise PageError(f"unreadable ({error.strerror})") from error


def list_folder(source: Source, number: int, skipped: list[Skipped]) -> tuple[list[File], dict[str, File]]:
    """The files to index, and by page key the documents to index only if a page links to them."""
    mirror = not source.base_url and _is_mirror(Path(source.path)) if source.mirror is None else source.mirror
    every_file = list(_files(_Folder(source.path, number, _site_address(source.base_url), mirror), skipped))
    selection = Selection(source)
    pages = [file for file in every_file if file.is_html]
    documents = [file for file in every_file if not file.is_html]
    if pages and documents:
        is_page = {file.path for file in pages}.__contains__
        documents = [file for file in documents if not is_source_copy(file.path, is_page)]
    if source.include or source.exclude:
        pages = [file for file in pages if selection.allows(file.path)]
    if pages:
        optional = (
            file for file in documents if selection.allows(file.path) and not selection.names(file.path)
        )
        on_demand = {page_key(file.blank_page().address): file for file in optional}
        return pages + [file for file in documents if selection.names(file.path)], on_demand
    if documents := [file for file in documents if selection.allows_without_html(file.path)]:
        return documents, {}
    narrowed = " that --include and --exclude allow" if source.include or source.exclude else ""
    raise SourceError(f"There are no HTML pages, PDF, Markdown or text files in {source.path}{narrowed}.")


def _files(folder: _Folder, skipped: list[Skipped]) -> Iterator[File]:
    setting = f"{folder.source} {folder.site} {folder.is_mirror:d} {folder.path}"
    for path, entry in _walk(folder.path, folder.path, "", skipped):
        if folder.is_mirror and "/" not in path:
            continue
        lower = entry.name.lower()
        is_html = lower.endswith(HTML_SUFFIXES) or (folder.is_mirror and _opens_as_html(entry))
        if not is_html and (not lower.endswith(DOCUMENT_SUFFIXES) or lower == "robots.txt"):
            continue
        try:
            status = entry.stat()
        except OSError as error:
            skipped.append(Skipped(path, f"unreadable ({error.strerror})"))
            continue
        stamp = f"{setting}/{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        # Escaped, as a name in a legacy encoding could not be stored as UTF-8.
        yield File(folder, path, status.st_size, stamp if stamp.isascii() else ascii(stamp), is_html)


def _site_address(base_url: str) -> str:
    if not base_url:
        return ""
    site = resolve(base_url, "") if is_web_address(base_url.lower()) else ""
    if not site:
        raise UsageError(f"The base URL must be an address like https://docs.example/, not {base_url!r}.")
    site = site.partition("?")[0]
    # The address of the home page is the one that people have to hand.
    return resolve(site, ".") if site.lower().endswith(HTML_SUFFIXES) else site.removesuffix("/") + "/"


def _is_mirror(root: Path) -> bool:
    entries = [entry for entry in root.iterdir() if not entry.name.startswith(".")]
    folders = [entry for entry in entries if entry.is_dir() and not (entry / "minisearch.json").exists()]
    has_pages = any(entry.name.lower().endswith(HTML_SUFFIXES) and entry.is_file() for entry in entries)
    return bool(folders) and not has_pages and all(_HOST.fullmatch(folder.name) for folder in folders)


def _walk(
    root: str, folder: str, prefix: str, skipped: list[Skipped]
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Files in a repeatable order, without hidden ones or symlinks that lead out of `root`."""
    try:
        entries = sorted(os.scandir(folder), key=operator.attrgetter("name"))
    except OSError as error:
        skipped.append(Skipped(prefix or folder, f"unreadable ({error.strerror})"))
        return
    for entry in entries:
        if entry.name[0] == ".":
            continue
        path = prefix + entry.name
        if entry.is_symlink() and (fault := _symlink_fault(root, entry)):
            skipped.append(Skipped(path, fault))
        elif entry.is_file():
            yield path, entry
        elif entry.is_dir():
            yield from _walk(root, entry.path, f"{path}/", skipped)


def _symlink_fault(root: str, link: os.DirEntry[str]) -> str:
    target, home = Path(os.path.realpath(link)), Path(root).resolve()
    if not target.exists():
        return "unreadable (broken symlink)"
    if not target.is_relative_to(home):
        return "symlink that leaves the folder"
    if any(part.startswith(".") for part in target.relative_to(home).parts):
        return "symlink to a hidden file"
    return "symlink to a folder that is read under its own name" if target.is_dir() else ""


def _opens_as_html(entry: os.DirEntry[str]) -> bool:
    if not (_MAYBE_HTML.search(entry.name) and os.access(entry, os.R_OK)):
        return False
    with Path(entry).open("rb") as file:
        return bool(_HTML_OPENING.search(file.read(1024)))
