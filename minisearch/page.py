"""A page as extracted and stored, before anything site-wide is known.

`Page.text` is UTF-8 with one line for each block: a letter for its kind, its text, and, for a block
that can be linked to, a tab and its fragment. A carriage return is a line break inside a block. An
upper-case kind letter means that the markup calls the block furniture.
"""

import msgspec

# An ENTRY opens a table row or list item, with something other than a link.
PARAGRAPH, ENTRY, CODE, DEFINITION, HEADING, MAIN_HEADING = b"pecdhm"
CONTENT_BIT = 0x20  # the bit that tells a lower-case letter from its capital
BLOCK_END, FRAGMENT_MARK, LINE_BREAK, SPACE = b"\n\t\r "
# The kinds of the lines that a build adds around a page's text.
TITLE_LINE, URL_LINE, ANCHOR_LINE = b"t", b"u", b"a"

# Bits of a link's flags.
LINK_IN_FURNITURE = 1
LINK_NOFOLLOW = 2
LINK_PROMOTIONAL = 4  # an advertisement, or a button such as Share

# The fields in which a term is counted. TEXT is all that a reader sees, so it includes the next four.
FIELDS = ("text", "title", "heading", "definition", "entry", "fragment", "url", "anchor")
TEXT_FIELD, TITLE_FIELD, HEADING_FIELD, DEFINITION_FIELD, ENTRY_FIELD = range(5)
FRAGMENT_FIELD, URL_FIELD, ANCHOR_FIELD = range(5, 8)
FIELD_COUNT = len(FIELDS)

MAX_PAGE_BYTES = 64 << 20


class Page(msgspec.Struct, array_like=True, gc=False):
    """Stored as a MessagePack array: a new attribute goes last and has a default."""

    id: str
    url: str = ""  # for visitors; a relative path when the site's address is unknown
    address: str = ""  # for resolving links; always absolute
    source: int = 0
    title: str = ""
    language: str = ""
    date: str = ""  # of publication, as the page declares it
    text: bytes = b""
    joins: bytes = b""  # for each block, the depth of the element that also holds the block before
    links: bytes = b""  # a line for each link: its href, a tab, its text
    link_blocks: bytes = b""  # for each link, its block as a little-endian int32; -1 for none
    link_flags: bytes = b""
    base: str = ""  # what links resolve against, when that is not `address`
    canonical: str = ""
    redirect: str = ""
    noindex: bool = False
    verbatim: bool = False  # a record taken as given: never merged or stripped of furniture
