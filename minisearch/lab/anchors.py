"""Test queries made of the words in which a site's pages link to each other."""

import random
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from minisearch.index.site import Documents
from minisearch.index.votes import LINK_IN_PROSE, NamedLink
from minisearch.page import LINK_IN_FURNITURE, LINK_NOFOLLOW, LINK_PROMOTIONAL
from minisearch.text.function_words import FUNCTION_WORDS

_MOST_TARGETS = 3  # words that lead to more pages than this name none of them
_MOST_WORDS = 10
_MOST_CHARACTERS = 80
_WORD = re.compile(r"[^\W\d_]{2,}")
_ADDRESS = re.compile(r"://|^www\.|\S@\S+\.|\.(html?|php|aspx?|pdf|md|com|org|net|edu|gov)($|[/#?])")
# These point at a page without saying what it is about.
_POINTERS = """
    appendix article back chapter click continue details docs document documentation earlier example fig
    figure find full go home ii iii info information iv ix last later learn link next note one page part post
    prev previous read reading section see site source step table top vi vii viii view visit website
"""
_EMPTY_WORDS = FUNCTION_WORDS | set(_POINTERS.split())
_CHINESE_POINTERS = re.compile(
    "[点點][击擊]|[这這][里裡裏]|此[处處]|[上下本此]一?[页頁篇章节節]|更多|[详詳][情见見]|返回|首[页頁]"
    "|查看|[阅閱][读讀]|[全原]文|[链連][接結]|了解|[参參][见見]"
)


class AnchorQuery(NamedTuple):
    text: str
    targets: list[str]  # the ids of the pages that it should find
    links: list[NamedLink]  # every link that would give the answer away


def sample_anchors(documents: Documents, count: int, seed: int) -> tuple[list[AnchorQuery], int]:
    """Up to `count` distinct wordings, and how many there were to draw from."""
    links, ids, texts = documents.links, documents.ids, documents.link_texts
    wordings = [" ".join(text.decode(errors="replace").split()) for text in texts]
    keys = [_key(wording) for wording in wordings]
    speaks = (links.flags & LINK_IN_FURNITURE == 0) & (links.sources != links.targets)
    vouches = speaks & (links.flags & (LINK_IN_PROSE | LINK_NOFOLLOW | LINK_PROMOTIONAL) == LINK_IN_PROSE)
    targets, spelling = defaultdict(set), {}
    for pair in np.unique(links.texts[vouches].astype(np.int64) << 32 | links.targets[vouches]).tolist():
        targets[keys[pair >> 32]].add(ids[pair & 0xFFFFFFFF])
        spelling[keys[pair >> 32]] = wordings[pair >> 32]
    usable = sorted(key for key in targets if len(targets[key]) <= _MOST_TARGETS and _is_query(spelling[key]))
    drawn = random.Random(seed).sample(usable, min(count, len(usable)))
    queries = {key: AnchorQuery(spelling[key], sorted(targets[key]), []) for key in drawn}
    telling = speaks & np.array([key in queries for key in keys], np.bool_)[links.texts]
    for source, target, text in np.unique(np.column_stack(links[:3])[telling], axis=0).tolist():
        queries[keys[text]].links.append(NamedLink(ids[source], ids[target], texts[text]))
    return list(queries.values()), len(usable)


def _key(wording: str) -> str:
    """What `open()` and `Open` share. C, C++ and C# stay apart."""
    return " ".join(re.findall(r"\w+[+#]*", wording.casefold()))


def _is_query(wording: str) -> bool:
    wording = wording.casefold()
    if len(wording) > _MOST_CHARACTERS or len(wording.split()) > _MOST_WORDS or _ADDRESS.search(wording):
        return False
    return not _EMPTY_WORDS.issuperset(_WORD.findall(_CHINESE_POINTERS.sub(" ", wording)))
