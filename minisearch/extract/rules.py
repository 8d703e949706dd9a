"""What tags and attributes mean for search, as a hash table that the scanner can read."""

import functools

import numpy as np

from minisearch.kernel import Array, helper

# Traits of an element.
BLOCK = 1 << 0  # starts and ends a block of text
SPACED = 1 << 1  # separates words, within a block
BREAK = 1 << 2
VOID = 1 << 3  # has no end tag
SILENT = 1 << 4  # its text is dropped
HIDDEN = 1 << 5  # silent if inline. A hidden block is furniture, since a script may reveal a page in one
NAVIGATION = 1 << 6  # furniture, unless the page's main content is inside
FRAME = 1 << 7  # the same, but content when it holds an h1 or stands within content
MAIN = 1 << 8
SECTION = 1 << 9
IS_MAIN_HEADING = 1 << 10
IS_HEADING = 1 << 11
IS_DEFINITION = 1 << 12
IS_CODE = 1 << 13
LINK = 1 << 14
NOFOLLOW = 1 << 15
IMAGE = 1 << 16
ITEM = 1 << 17
PROMOTION = 1 << 18  # its links are advertisements or buttons
UNFOLDS = 1 << 19  # content that a reader opens, such as a tab, even while it is hidden

# What an attribute's value holds.
HAS_WORDS = 1 << 20
HAS_DECLARATIONS = 1 << 21
HAS_ID = 1 << 22
HAS_NAME = 1 << 23
HAS_TARGET = 1 << 24
HAS_ALT = 1 << 25
ELEMENT_TRAITS = HAS_WORDS - 1

_TAGS = {
    BLOCK: """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main
        menu nav noscript ol p pre search section summary table tbody td tfoot th thead tr ul""",
    SPACED: "button img input label math mtd object select svg text textarea tspan video",
    BREAK: "br",
    VOID: """area base basefont bgsound br col embed frame hr img input keygen link meta param source
        track wbr""",
    SILENT: "annotation annotation-xml audio canvas datalist desc head metadata rp rt select title video",
    NAVIGATION: "dialog nav noscript search",
    FRAME: "aside footer header",
    MAIN: "article main",
    SECTION: "section",
    IS_MAIN_HEADING: "h1",
    IS_HEADING: "h2 h3 h4 h5 h6",
    IS_DEFINITION: "dt",
    IS_CODE: "listing pre",
    LINK: "a area frame",
    IMAGE: "img",
    ITEM: "li tr",
}
# `name` is an attribute's presence; `name=word` is one word or declaration of its value.
_ATTRIBUTES = {
    HAS_WORDS: "class hidden rel role",
    HAS_DECLARATIONS: "style",
    HAS_ID: "id",
    HAS_NAME: "name",
    HAS_TARGET: "href src",
    HAS_ALT: "alt",
    SILENT: "data-minisearch-ignore data-pagefind-ignore",
    HIDDEN: "hidden style=display:none style=display:none!important style=visibility:hidden",
    UNFOLDS: "hidden=until-found role=tabpanel",
    NAVIGATION: """role=navigation role=search role=menubar role=dialog role=doc-toc class=breadcrumb
        class=breadcrumbs class=skip-link""",
    FRAME: """role=banner role=contentinfo role=complementary class=footer class=nav class=navbar
        class=navigation class=site-footer class=site-header""",
    MAIN: "role=main role=article",
    PROMOTION: """class=ad class=ads class=advert class=advertisement class=ad-banner class=ad-container
        class=adsbygoogle class=sponsored class=share class=sharing class=share-buttons class=social-share""",
    NOFOLLOW: "rel=nofollow rel=sponsored rel=ugc",
}

TAG_SEED, ATTRIBUTE_SEED = 1, 2
_SLOTS = 2048


@helper
def extend_hash(value: int, byte: int) -> int:
    return (value * 1_000_003 + byte) & 0xFFFFFFFFFF


@helper
def traits_of(rules: Array, key: int) -> int:
    slot = key % _SLOTS
    while rules[slot, 0] != key and rules[slot, 0] != 0:
        slot = (slot + 1) % _SLOTS
    traits: int = rules[slot, 1]
    return traits


@functools.cache
def rule_table() -> Array:
    rules = np.zeros((_SLOTS, 2), np.int64)
    for seed, names_by_trait in ((TAG_SEED, _TAGS), (ATTRIBUTE_SEED, _ATTRIBUTES)):
        for trait, names in names_by_trait.items():
            for name in names.split():
                key = functools.reduce(extend_hash.py_func, name.encode(), seed)  # type: ignore[attr-defined]
                slot = key % _SLOTS
                while rules[slot, 0] not in (0, key):
                    slot = (slot + 1) % _SLOTS
                rules[slot] = key, rules[slot, 1] | trait
    return rules
