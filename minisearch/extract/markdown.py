"""Renders Markdown, and reads the result as HTML."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from minisearch.errors import PageError
from minisearch.extract.html import one_line, read_html
from minisearch.extract.plain import unwrap
from minisearch.page import MAX_PAGE_BYTES, Page

MAX_MARKDOWN_CHARACTERS = 4_000_000  # its parser takes hundreds of bytes for each token

_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# YAML between lines of ---, or TOML between lines of +++. Without a key, --- is a horizontal rule.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*[\w-]+[ \t]*[:=])"
    r"((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_SETTING = re.compile(r"^([\w-]+)[ \t]*[:=][ \t]*(?:[>|][+-]?$)?(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*)"|'((?:''|[^'])*)'""")
_OWN_ID = re.compile(r"\{ ?#([\w.:-]+) ?\}$")


def read_markdown(page: Page, text: str) -> Page:
    if len(text) > MAX_MARKDOWN_CHARACTERS:
        raise PageError(f"Markdown of more than {MAX_MARKDOWN_CHARACTERS:,} characters")
    settings: dict[str, str] = {}
    if found := _FRONT_MATTER.match(text):
        top_level = found[2].partition("\n[")[0]  # TOML's tables have keys of their own
        settings = {key.lower(): _scalar(value) for key, value in _SETTING.findall(top_level)}
        text = text[found.end() :]
    tokens = _RENDERER.parse(text)
    # A link's definition is written out again at each use.
    attributes = (value for token in tokens for part in token.children or () for value in part.attrs.values())
    if sum(len(str(value)) for value in attributes) > MAX_PAGE_BYTES:
        raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MB")
    heading = _name_headings(tokens)
    page.title = one_line(settings.get("title") or heading)
    page.date = settings.get("date", "")
    page.language = settings.get("lang") or settings.get("language") or page.language
    page.noindex = any(settings.get(key, "").lower() == "true" for key in ("draft", "noindex"))
    markup = unwrap(_RENDERER.renderer.render(tokens, _RENDERER.options, {}))
    return read_html(page, markup.encode(errors="replace"), "utf-8")


def _scalar(written: str) -> str:
    value = " ".join(written.split())
    if quoted := _QUOTED.match(value):
        return re.sub(r'\\(["\\])', r"\1", quoted[1]) if quoted[1] else (quoted[2] or "").replace("''", "'")
    return value.partition(" #")[0]


def _name_headings(tokens: Sequence[Token]) -> str:
    """Give headings the ids that GitHub and most generators do. Returns the first of the highest level."""
    uses: Counter[str] = Counter()
    first_by_tag: dict[str, str] = {}
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open" or not inline.children:
            continue
        if own_id := _OWN_ID.search(inline.children[-1].content):
            inline.children[-1].content = inline.children[-1].content[: own_id.start()]
        words = "".join(part.content for part in inline.children if part.type in ("text", "code_inline"))
        slug = own_id[1] if own_id else re.sub(r"[^\w -]", "", words.strip().lower()).replace(" ", "-")
        opening.attrSet("id", f"{slug}-{uses[slug]}" if uses[slug] else slug)
        uses[slug] += 1
        first_by_tag.setdefault(opening.tag, words)
    return first_by_tag[min(first_by_tag)] if first_by_tag else ""
