"""A batch's links, resolved. Pages repeat each other's, so each target and each wording is held once."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from minisearch.extract.addresses import page_key, resolve
from minisearch.index.numbering import number_all, numbering
from minisearch.kernel import Array
from minisearch.page import Page

Value = TypeVar("Value")


class RecordLink(NamedTuple):
    """A JSON Lines link: an `_id` in the same source or, failing that, an address."""

    source: int
    name: str
    key: str


Target = str | RecordLink  # a str is a page key


class LinkTable(NamedTuple):
    targets: list[Target]
    texts: list[bytes]
    numbers: Array  # for each link of each page in turn, its target's number and its text's


def resolve_links(pages: Sequence[Page], known: Sequence[LinkTable | None]) -> LinkTable:
    """`known` has, for each page that was stored before, a table whose `numbers` are just that page's."""
    targets, texts = numbering(), numbering()
    folders: dict[str, _Resolved] = {}
    renumbered: dict[int, tuple[Array, Array]] = {}
    target_parts, text_parts = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    for page, table in zip(pages, known, strict=True):
        if table is not None:
            if id(table.targets) not in renumbered:
                renumbered[id(table.targets)] = (
                    number_all(targets, table.targets),
                    number_all(texts, table.texts),
                )
            new_targets, new_texts = renumbered[id(table.targets)]
            target_parts.append(new_targets[table.numbers[:, 0]])
            text_parts.append(new_texts[table.numbers[:, 1]])
        elif page.links:
            cells = page.links.replace(b"\n", b"\t").split(b"\t")
            target_parts.append(_number_targets(page, cells[:-1:2], targets, folders))
            text_parts.append(number_all(texts, cells[1::2]))
    used_targets, target_numbers = _in_order_of_use(list(targets), np.concatenate(target_parts))
    used_texts, text_numbers = _in_order_of_use(list(texts), np.concatenate(text_parts))
    return LinkTable(used_targets, used_texts, np.column_stack((target_numbers, text_numbers)))


def _in_order_of_use(values: list[Value], numbers: Array) -> tuple[list[Value], Array]:
    """So that a table is the same whether or not its pages were stored before."""
    first_uses = np.full(len(values), len(numbers))
    np.minimum.at(first_uses, numbers, np.arange(len(numbers)))
    order = np.argsort(first_uses)
    used = order[: np.count_nonzero(first_uses < len(numbers))].tolist()
    return [values[number] for number in used], np.argsort(order).astype("<i4")[numbers]


class _Resolved(dict[bytes, int]):
    """The target numbers of hrefs from one folder."""

    def __init__(self, base: str, targets: defaultdict[Target, int]) -> None:
        self._base, self._targets = base, targets
        self._above = [resolve(base, "../" * steps + "./") for steps in range(min(base.count("/"), 16))]

    def __missing__(self, href: bytes) -> int:
        base, rest = self._base, href
        # From the folder that it climbs to, a link is the same as many from other folders.
        if steps := (len(href) - len(href.lstrip(b"./"))) // 3:
            if steps < len(self._above) and href.startswith(b"../" * steps):
                base, rest = self._above[steps], href[3 * steps - 2 :]
        elif href.startswith((b"/", b"https://", b"http://")) and self._above:
            base = self._above[-1]
        self[href] = number = self._targets[_target_key(base, rest)]
        return number


@functools.lru_cache(1 << 17)
def _target_key(base: str, href: bytes) -> str:
    return page_key(resolve(base, href.decode(errors="replace")))


def _number_targets(
    page: Page, hrefs: list[bytes], targets: defaultdict[Target, int], folders: dict[str, _Resolved]
) -> Array:
    if page.verbatim:
        return number_all(targets, [_record_link(page, href.decode()) for href in hrefs])
    base = page.base or page.address
    # Only an href like ?page=2 depends on more than the folder.
    if not (page.links.startswith(b"?") or b"\n?" in page.links):
        base = base.partition("?")[0].rpartition("/")[0] + "/"
    if base not in folders:
        folders[base] = _Resolved(base, targets)
    return number_all(folders[base], hrefs)


def _record_link(page: Page, name: str) -> RecordLink:
    base = page.address or (name if "://" in name else "")
    return RecordLink(page.source, name, base and page_key(resolve(base, name)))
