"""What links say about their targets: the votes that PageRank counts, and anchor text."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from minisearch.graph.links import LinkGraph, starts_of
from minisearch.graph.mends import FULL_VOTE, Mends
from minisearch.index.link_table import Target
from minisearch.kernel import Array
from minisearch.page import ANCHOR_LINE, LINK_IN_FURNITURE, LINK_NOFOLLOW, LINK_PROMOTIONAL

LINK_IN_PROSE = 8  # one more of a link's flags, which only the site-wide stage sets

_NAVIGATION_WEIGHT = 0.1
_ALL_NAVIGATION = 0.25  # the most that a page's menus weigh together, as a share of the links in its text
_OTHER_SITE_WEIGHT = 2.0
_FEWEST_SITE_WIDE = 5

_ADVERT = re.compile(
    r"(ads? by|sponsored by) |(ad|advert|advertisement|advertise( here| with us)?|sponsored|promoted"
    r"|广告|廣告|赞助|贊助|推广)(\s*[:：|]|$)"
)
_FUNCTION = re.compile(
    r"(share|tweet|e-?mail|print)( (this|it|on|to|via|page|version|view)\b.{0,16})?|printer.friendly.*"
    r"|(log|sign) ?(in|out|up|on)|register|分享.{0,6}|打印(本页|此页)?|列印|登[录入錄]|注册|註冊"
)
_FUNCTION_ADDRESS = re.compile(
    r"(?<![a-z])(share|intent|tweet|print|(log|sign)[-_]?(in|out|up|on)|regist|auth)"
)
_MOST_PROSE_IN_TOOLBAR = 16  # bytes; amid a sentence, "print" is a word like any other


class Links(NamedTuple):
    """Every link between two documents, repeats included."""

    sources: Array
    targets: Array
    texts: Array
    flags: Array


class NamedLink(NamedTuple):
    """The ids of the page that links and the page linked to, and the link's words."""

    source: str
    target: str
    text: bytes


def mark_prose(flags: Array, prose: Array) -> None:
    """Flag the links that stand amid a sentence. `prose` is how much of each one's block is not link text."""
    flags[(prose > _MOST_PROSE_IN_TOOLBAR) & (flags & LINK_IN_FURNITURE == 0)] |= LINK_IN_PROSE


def mark_promotional(links: Array, flags: Array, texts: Sequence[bytes], targets: Sequence[Target]) -> None:
    """Flag the advertising and functional links that their wording gives away."""
    wordings = [text.decode(errors="ignore").strip().lower() if len(text) < 60 else "" for text in texts]
    adverts = np.array([_ADVERT.match(wording) is not None for wording in wordings], np.bool_)
    functions = np.array([_FUNCTION.fullmatch(wording) is not None for wording in wordings], np.bool_)
    stands_apart = flags & LINK_IN_PROSE == 0
    suspects = np.flatnonzero((adverts | functions)[links["text"]] & stands_apart)
    addresses, places = np.unique(links["target"][suspects], return_inverse=True)
    does = np.array(
        [_FUNCTION_ADDRESS.search(str(targets[at]).lower()) is not None for at in addresses], np.bool_
    )
    is_sure = does[places] | adverts[links["text"][suspects]] | (flags[suspects] & LINK_IN_FURNITURE != 0)
    flags[suspects[is_sure]] |= LINK_PROMOTIONAL


def counted_links(links: Links, mends: Mends) -> Links:
    if not mends.advertising:
        return links
    counted = links.flags & (LINK_NOFOLLOW | LINK_PROMOTIONAL) == 0
    return links if counted.all() else Links(*(column[counted] for column in links))


def without(links: Links, withheld: Collection[NamedLink], ids: Sequence[str], texts: list[bytes]) -> Links:
    if not withheld:
        return links
    named, wordings = set(withheld), {link.text for link in withheld}
    kept = ~np.array([text in wordings for text in texts], np.bool_)[links.texts]
    suspects = np.flatnonzero(~kept)
    ends = zip(*(column[suspects].tolist() for column in links[:3]), strict=True)
    kept[suspects] = [(ids[source], ids[target], texts[text]) not in named for source, target, text in ends]
    return Links(*(column[kept] for column in links))


def link_graph(links: Links, hosts: Array, has_wording: Array, mends: Mends) -> LinkGraph:
    """One vote for each pair of pages, as strong as the strongest link between them. Self-links are kept.

    `hosts` numbers each document's site, and `has_wording` says which link texts are not empty.
    """
    is_minor = links.flags & LINK_IN_FURNITURE != 0
    if mends.navigation:
        unsure = np.flatnonzero(~is_minor & has_wording[links.texts])
        is_minor[unsure] = _is_site_wide(Links(*(column[unsure] for column in links)), hosts)
    votes = np.sort((links.sources.astype(np.int64) << 32 | links.targets) << 1 | is_minor)
    votes = votes[np.diff(votes >> 1, prepend=-1) != 0]
    sources, targets = votes >> 33, (votes >> 1 & 0xFFFFFFFF).astype(np.int32)
    weights = np.full(len(votes), FULL_VOTE)
    if mends.navigation:
        weights[hosts[sources] != hosts[targets]] = _OTHER_SITE_WEIGHT
        is_minor, is_self_link = votes & 1 != 0, sources == targets
        minor_counts = np.bincount(sources, is_minor & ~is_self_link, len(hosts))
        in_text = np.bincount(sources, weights * ~(is_minor | is_self_link), len(hosts))
        each = _ALL_NAVIGATION * np.maximum(in_text, FULL_VOTE) / np.maximum(minor_counts, 1)
        weights[is_minor] = np.minimum(each, _NAVIGATION_WEIGHT)[sources[is_minor]]
    return LinkGraph(starts_of(np.bincount(sources, minlength=len(hosts))), targets, weights)


def _is_site_wide(links: Links, hosts: Array) -> Array:
    """Whether most of its site's pages have the same link, in the same words."""
    needed = np.maximum(np.bincount(hosts) // 2 + 1, _FEWEST_SITE_WIDE)[hosts[links.sources]]
    site_wide = np.zeros(len(needed), np.bool_)
    likely = np.flatnonzero(np.bincount(links.targets, minlength=1)[links.targets] >= needed)
    sources, texts = links.sources[likely], links.texts[likely]
    wordings = np.unique(links.targets[likely].astype(np.int64) << 32 | texts, return_inverse=True)[1]
    kinds = np.unique(wordings << 32 | hosts[sources], return_inverse=True)[1]
    pages = np.bincount(np.unique(kinds << 32 | sources, return_counts=True)[0] >> 32, minlength=1)
    site_wide[likely] = pages[kinds] >= needed[likely]
    return site_wide


def anchor_lines(document_count: int, links: Links, texts: list[bytes]) -> list[bytes]:
    """For each document, the words of the links to it. A wording counts by the log of its uses."""
    speaks = (links.flags & LINK_IN_FURNITURE == 0) & (links.sources != links.targets)
    wordings = links.targets[speaks].astype(np.int64) << 32 | links.texts[speaks]
    wordings, uses = np.unique(wordings, return_counts=True)
    wordings = np.repeat(wordings, 1 + np.log2(uses).astype(np.int64))
    lines = np.array([text and ANCHOR_LINE + text + b"\n" for text in texts], object)[wordings & 0xFFFFFFFF]
    starts = starts_of(np.bincount(wordings >> 32, minlength=document_count)).tolist()
    return [b"".join(lines[starts[number] : starts[number + 1]]) for number in range(document_count)]
