"""What links say about their targets: the votes that PageRank counts, and anchor text."""

import functools
import itertools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from minisearch.graph.links import LinkGraph, starts_of
from minisearch.graph.mends import FULL_VOTE, Mends
from minisearch.index.link_table import Target
from minisearch.index.link_texts import LinkTexts
from minisearch.kernel import Array
from minisearch.page import LINK_IN_FURNITURE, LINK_NOFOLLOW, LINK_PROMOTIONAL

LINK_IN_PROSE = 8  # one more of a link's flags, which is not stored
# These two last only from `mark_wording` to `settle_flags`.
_SOUNDS_PROMOTIONAL, _SURELY_PROMOTIONAL = 16, 32

_NAVIGATION_WEIGHT = 0.1
_ALL_NAVIGATION = 0.25  # the most that a page's menus weigh together, as a share of the links in its text
_OTHER_SITE_WEIGHT = 2.0
_FEWEST_SITE_WIDE = 5
_LINKS_AT_A_TIME = 1 << 20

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
    """Every link between two documents, repeats included, in order of source."""

    sources: Array
    targets: Array
    texts: Array
    flags: Array


class NamedLink(NamedTuple):
    """The ids of the page that links and the page linked to, and the link's words."""

    source: str
    target: str
    text: bytes


class AnchorText(NamedTuple):
    texts: LinkTexts
    wordings: Array  # each document's in turn
    starts: Array

    def lines(self, first: int, end: int) -> list[bytes]:
        """For each of these documents."""
        starts = self.starts[first : end + 1]
        lines = self.texts.lines(self.wordings[starts[0] : starts[-1]])
        return [b"".join(lines[at:stop]) for at, stop in itertools.pairwise((starts - starts[0]).tolist())]


def mark_wording(links: Array, prose: Array, texts: Sequence[bytes], targets: Sequence[Target]) -> None:
    """Flag the links that stand amid a sentence, and those that sound like advertising or buttons.

    `prose` is how much of each one's block is not link text.
    """
    flags = links["flags"]
    flags |= np.fromiter(map(_wording_flags, texts), np.uint8, len(texts))[links["text"]]
    flags[prose > _MOST_PROSE_IN_TOOLBAR] |= LINK_IN_PROSE
    suspects = np.flatnonzero(flags & _SOUNDS_PROMOTIONAL)
    addresses, places = np.unique(links["target"][suspects], return_inverse=True)
    does = [_FUNCTION_ADDRESS.search(str(targets[at]).lower()) is not None for at in addresses]
    flags[suspects[np.array(does, np.bool_)[places]]] |= _SURELY_PROMOTIONAL


@functools.lru_cache(1 << 15)
def _wording_flags(text: bytes) -> int:
    wording = text.decode(errors="ignore").strip().lower() if len(text) < 60 else ""
    if _ADVERT.match(wording):
        return _SOUNDS_PROMOTIONAL | _SURELY_PROMOTIONAL
    return _SOUNDS_PROMOTIONAL if _FUNCTION.fullmatch(wording) else 0


def settle_flags(marked: Array, in_furniture: Array) -> Array:
    """Finish what `mark_wording` began, now that the whole site has shown which blocks are furniture."""
    flags: Array = marked | in_furniture * np.uint8(LINK_IN_FURNITURE)
    flags[flags & LINK_IN_FURNITURE != 0] &= ~np.uint8(LINK_IN_PROSE)
    is_suspect = flags & (_SOUNDS_PROMOTIONAL | LINK_IN_PROSE) == _SOUNDS_PROMOTIONAL
    flags[is_suspect & (flags & (_SURELY_PROMOTIONAL | LINK_IN_FURNITURE) != 0)] |= LINK_PROMOTIONAL
    flags &= ~np.uint8(_SOUNDS_PROMOTIONAL | _SURELY_PROMOTIONAL)
    return flags


def counted_links(links: Links, mends: Mends) -> Links:
    if not mends.advertising:
        return links
    counted = links.flags & (LINK_NOFOLLOW | LINK_PROMOTIONAL) == 0
    return links if counted.all() else Links(*(column[counted] for column in links))


def without(links: Links, withheld: Collection[NamedLink], ids: Sequence[str], texts: LinkTexts) -> Links:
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
        is_minor[_site_wide(links, ~is_minor & has_wording[links.texts], hosts)] = True
    cuts = [0, *np.searchsorted(links.sources, links.sources[::_LINKS_AT_A_TIME]), len(is_minor)]
    counts, filled = np.zeros(len(hosts), np.int64), 0
    targets, weights = np.empty(len(is_minor), np.int32), np.empty(len(is_minor))
    for part in itertools.starmap(slice, itertools.pairwise(cuts)):
        votes = np.sort(
            (links.sources[part].astype(np.int64) << 32 | links.targets[part]) << 1 | is_minor[part]
        )
        votes = votes[np.diff(votes >> 1, prepend=-1) != 0]
        voters, own = votes >> 33, slice(filled, filled + len(votes))
        targets[own] = votes >> 1 & 0xFFFFFFFF
        weights[own] = (
            _weights(voters, targets[own], votes & 1 != 0, hosts) if mends.navigation else FULL_VOTE
        )
        counts += np.bincount(voters, minlength=len(hosts))
        filled = own.stop
    return LinkGraph(starts_of(counts), targets[:filled], weights[:filled])


def _weights(sources: Array, targets: Array, is_minor: Array, hosts: Array) -> Array:
    weights = np.where(hosts[sources] != hosts[targets], _OTHER_SITE_WEIGHT, FULL_VOTE)
    is_self_link = sources == targets
    minor_counts = np.bincount(sources, is_minor & ~is_self_link, len(hosts))
    in_text = np.bincount(sources, weights * ~(is_minor | is_self_link), len(hosts))
    each = _ALL_NAVIGATION * np.maximum(in_text, FULL_VOTE) / np.maximum(minor_counts, 1)
    weights[is_minor] = np.minimum(each, _NAVIGATION_WEIGHT)[sources[is_minor]]
    return weights


def _site_wide(links: Links, unsure: Array, hosts: Array) -> Array:
    """Those of the `unsure` links that most of their site's pages have too, in the same words."""
    needed = np.maximum(np.bincount(hosts) // 2 + 1, _FEWEST_SITE_WIDE).astype(np.int32)[hosts]
    links_in = np.bincount(links.targets[unsure], minlength=len(hosts)).astype(np.int32)
    likely = np.flatnonzero(unsure & (links_in[links.targets] >= needed[links.sources]))
    sources, texts = links.sources[likely], links.texts[likely]
    wordings = np.unique(links.targets[likely].astype(np.int64) << 32 | texts, return_inverse=True)[1]
    kinds = np.unique(wordings << 32 | hosts[sources], return_inverse=True)[1]
    pages = np.bincount(np.unique(kinds << 32 | sources, return_counts=True)[0] >> 32, minlength=1)
    site_wide: Array = likely[pages[kinds] >= needed[sources]]
    return site_wide


def anchor_text(document_count: int, links: Links, texts: LinkTexts) -> AnchorText:
    """For each document, the words of the links to it. A wording counts by the log of its uses."""
    speaks = (links.flags & LINK_IN_FURNITURE == 0) & (links.sources != links.targets)
    wordings = links.targets[speaks].astype(np.int64) << 32 | links.texts[speaks]
    wordings, uses = np.unique(wordings, return_counts=True)
    wordings = np.repeat(wordings, 1 + np.log2(uses).astype(np.int64))
    starts = np.searchsorted(wordings, np.arange(document_count + 1) << 32)
    return AnchorText(texts, wordings.astype(np.int32), starts)
