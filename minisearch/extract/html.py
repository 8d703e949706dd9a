"""Reads an HTML page as a browser would. The only module that knows the parser."""

import functools
import re

import turbohtml

from minisearch.errors import PageError
from minisearch.extract.addresses import path_of, resolve
from minisearch.extract.scanner import scan
from minisearch.page import LINK_NOFOLLOW, Page

MAX_TAGS = 2_000_000  # the parser keeps a few hundred bytes for each
MAX_LINKS = 500_000

# The serialiser writes these elements' content unescaped, so the scanner must not meet them.
_UNSHOWN = frozenset({"script", "style", "template", "iframe", "noembed", "noframes"})
_SHOWN_AS_CODE = frozenset({"xmp", "plaintext"})
_NOTABLE = (*_UNSHOWN, *_SHOWN_AS_CODE, "title", "base", "meta", "link", "time")

_DATE_NAMES = frozenset({"article:published_time", "datepublished", "date", "dc.date", "dcterms.created"})
_REFRESH = re.compile(
    r"""\s*(?P<seconds>[\d.]+)[;,\s]+(?:url\s*=\s*)?(?P<quote>["']?)(?P<target>.*)""", re.IGNORECASE
)
_AFTER_COLON = re.compile(r":\s+")  # the none of `max-image-preview: none` is no directive
# Only with a region or a script, since a folder such as it/ or id/ is as likely to mean something else.
_LANGUAGE_FOLDER = re.compile(r"(?:^|/)([a-z]{2}[-_][A-Z]{2}|zh[-_](?i:cn|tw|hk|hans|hant))/")
_MARKUP_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*[mK]|\0")  # a terminal's colour codes, and stray NULs
_SLOWEST_REDIRECT_SECONDS = 10  # a page that waits longer is there to be read
_MAX_TITLE_CHARACTERS = 500
_WITH_NOFOLLOW = bytes(flags | LINK_NOFOLLOW for flags in range(256))


def read_html(page: Page, data: bytes, charset: str | None = None) -> Page:
    """Fill in `page`, which has its id and addresses, from its bytes and any charset that a server gave."""
    if len(data) > MAX_TAGS and data.count(b"<") > MAX_TAGS:
        raise PageError(f"more than {MAX_TAGS:,} tags")
    document = _parse(data, charset)
    is_binary = b"\0" in data[:512] and not _MARKUP_OPENING.match(data)
    if is_binary and not (document.encoding or "").lower().startswith("utf-16"):
        raise PageError("binary data, not HTML")
    robots: set[str] = set()
    for element in list(document.iter_elements(_NOTABLE)):
        if element.tag in _UNSHOWN:
            element.extract()
        elif element.tag in _SHOWN_AS_CODE:
            element.tag = "pre"
        elif element.tag == "meta":
            _read_meta(page, element, robots)
        else:
            _read_declaration(page, element)
    if (root := document.root) is not None:
        page.language = root.attr("lang") or root.attr("xml:lang") or page.language
    page.language = language_tag(page.language) or _folder_language(page.address)
    base = page.base or page.address
    page.canonical = page.canonical and resolve(base, page.canonical)
    page.redirect = page.redirect and resolve(base, page.redirect)
    page.text, page.joins, page.links, page.link_blocks, page.link_flags = scan(document.encode())
    check_link_count(len(page.link_flags))
    return obey_robots(page, robots)


def check_link_count(count: int) -> None:
    if count > MAX_LINKS:
        raise PageError(f"more than {MAX_LINKS:,} links")


def obey_robots(page: Page, directives: set[str]) -> Page:
    if directives & {"nofollow", "none"}:
        page.link_flags = page.link_flags.translate(_WITH_NOFOLLOW)
    page.noindex |= bool(directives & {"noindex", "none"})
    return page


def decode_text(data: bytes, charset: str | None = None) -> str:
    """Bytes that are not markup, decoded as a browser would, with every line ended by a newline."""
    import turbohtml.detect  # noqa: F401 - registers the whatwg- codecs

    # Without its tags, as a <meta charset> that a text quotes says nothing of the text.
    encoding = _parse(data.replace(b"<", b">"), charset).encoding or "utf-8"
    text = data.decode(f"whatwg-{encoding}", "replace").removeprefix("\ufeff")
    if text.count("\0", 0, 512) > 1:
        raise PageError("binary data, not text")
    return _UNPRINTED.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _parse(data: bytes, charset: str | None) -> turbohtml.Document:
    try:
        return turbohtml.parse(
            data,
            encoding=charset,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,
        )
    except LookupError:  # browsers ignore a charset that they do not know
        return _parse(data, None)


@functools.lru_cache(256)
def language_tag(declared: str) -> str:
    found = re.match(r"[a-z]{2,3}(-[a-z0-9]{2,8})*\b", declared.strip().lower().replace("_", "-"))
    return found[0] if found else ""


def _folder_language(address: str) -> str:
    found = _LANGUAGE_FOLDER.search(path_of(address))
    return language_tag(found[1]) if found else ""


def one_line(title: str) -> str:
    return " ".join(title.split())[:_MAX_TITLE_CHARACTERS]


def _read_declaration(page: Page, element: turbohtml.Element) -> None:
    match element.tag:
        case "title" if not page.title and element.namespace is turbohtml.Namespace.HTML:
            page.title = one_line(element.text)
        case "base" if not page.base and (href := element.attr("href")):
            page.base = resolve(page.address, href)
        case "link" if not page.canonical and "canonical" in (element.attr("rel") or "").lower():
            page.canonical = element.attr("href") or ""
        case "time" if not page.date and element.closest("article") is not None:
            page.date = element.attr("datetime") or ""


def _read_meta(page: Page, element: turbohtml.Element, robots: set[str]) -> None:
    name = element.attr("name") or element.attr("http-equiv") or element.attr("property")
    name = (name or element.attr("itemprop") or "").strip().lower()
    content = element.attr("content") or ""
    if name in ("robots", "minisearch"):
        robots.update(re.split(r"[\s,;]+", _AFTER_COLON.sub(":", content.lower())))
    elif name == "content-language":
        page.language = content
    elif name in _DATE_NAMES:
        page.date = page.date or content
    elif name == "refresh" and element.closest("noscript") is None:
        found = _REFRESH.match(content)
        if found and int(found["seconds"].partition(".")[0][:9] or 0) <= _SLOWEST_REDIRECT_SECONDS:
            target = found["target"]
            page.redirect = (target.partition(found["quote"])[0] if found["quote"] else target).strip()
