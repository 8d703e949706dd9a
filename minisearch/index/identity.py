"""Which pages are the same page: redirects, canonical links and duplicates, and the ids that result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from minisearch.errors import SourceError
from minisearch.extract.addresses import likely_keys, page_key
from minisearch.index.link_table import RecordLink, Target
from minisearch.index.survey import Summary
from minisearch.kernel import Array
from minisearch.page import Page
from minisearch.sources.records import link_name
from minisearch.sources.source import Skipped, Source

NO_PAGE = -1
_MAX_STUB_BYTES = 2000
_MAX_REDIRECTS = 20  # as in browsers
_MAX_TITLES_FOR_ONE_CANONICAL = 3


class Directory:
    """Finds the page that a link leads to."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._by_key: dict[str, int] = {}
        self._by_record: dict[tuple[int, str], int] = {}
        for number, page in enumerate(pages):
            if page.address:
                self._by_key.setdefault(page_key(page.address), number)
            if page.verbatim:
                self._by_record[page.source, link_name(page.id)] = number

    def find(self, target: Target) -> int:
        if isinstance(target, RecordLink):
            found = self._by_record.get((target.source, target.name))
            return self.find(target.key) if found is None else found
        if (found := self._by_key.get(target)) is not None:
            return found
        return next((self._by_key[key] for key in likely_keys(target) if key in self._by_key), NO_PAGE)

    def find_all(self, targets: Iterable[Target]) -> Array:
        return np.fromiter(map(self.find, targets), np.int32)


def choose_representatives(
    summaries: Sequence[Summary], directory: Directory, links_in: Array
) -> tuple[Array, list[Skipped]]:
    """For each page, the page that stands for it in results: usually itself, and NO_PAGE if none does."""
    moves: dict[int, tuple[int, str]] = {}
    for number, target in _trusted_canonicals(summaries, directory).items():
        moves[number] = target, "names another page as canonical"
    for number, summary in enumerate(summaries):
        if summary.page.noindex:
            moves[number] = NO_PAGE, "marked noindex"
        elif _is_blank(summary):
            moves[number] = NO_PAGE, "has no text"
        if (target := _redirected(summaries, directory, number)) != number:
            moves[number] = target, "redirects to another page"
    _break_cycles(moves)
    for copies in _duplicate_groups(summaries, moves):
        kept = min(copies, key=lambda number: (-links_in[number], len(summaries[number].page.address)))
        moves |= {number: (kept, "duplicate of another page") for number in copies if number != kept}
    representatives = np.arange(len(summaries) + 1, dtype=np.int32)
    representatives[NO_PAGE] = NO_PAGE
    for number, (target, _) in moves.items():
        representatives[number] = target
    while not np.array_equal(further := representatives[representatives], representatives):
        representatives = further
    skipped = [Skipped(summaries[number].page.id, reason) for number, (_, reason) in sorted(moves.items())]
    return representatives[:-1], skipped


def _is_blank(summary: Summary) -> bool:
    return not (summary.text_size or summary.page.title or summary.page.verbatim)


def _redirected(summaries: Sequence[Summary], directory: Directory, number: int) -> int:
    """Where a visitor to this page goes next: the page itself, unless it is a stub."""
    summary = summaries[number]
    is_stub = summary.page.redirect and summary.text_size <= _MAX_STUB_BYTES
    return directory.find(page_key(summary.page.redirect)) if is_stub else number


def _canonical_of(summaries: Sequence[Summary], directory: Directory, page: Page) -> int:
    """The page that its canonical link ends at, if that could be a result."""
    number = directory.find(page_key(page.canonical)) if page.canonical else NO_PAGE
    for _ in range(_MAX_REDIRECTS):
        if number == NO_PAGE:
            break
        if (target := _redirected(summaries, directory, number)) == number:
            return NO_PAGE if summaries[number].page.noindex or _is_blank(summaries[number]) else number
        number = target
    return NO_PAGE


def _trusted_canonicals(summaries: Sequence[Summary], directory: Directory) -> dict[int, int]:
    """A template that names one address on every page is a common mistake, and would hide the site."""
    claimants = defaultdict(list)
    for number, summary in enumerate(summaries):
        if (target := _canonical_of(summaries, directory, summary.page)) not in (NO_PAGE, number):
            claimants[target].append(number)
    trusted: dict[int, int] = {}
    for target, numbers in claimants.items():
        names = {number: (summaries[number].page.title, summaries[number].heading) for number in numbers}
        own_name = summaries[target].page.title, summaries[target].heading
        is_home = "/" not in page_key(summaries[target].page.address)
        doubtful = is_home or len(set(names.values())) > _MAX_TITLES_FOR_ONE_CANONICAL
        trusted |= {number: target for number in numbers if not doubtful or names[number] == own_name}
    return trusted


def _break_cycles(moves: dict[int, tuple[int, str]]) -> None:
    """Of pages that defer to each other in a ring, one stays."""
    first_met: dict[int, int] = {}
    for origin in list(moves):
        number = origin
        while number in moves and number not in first_met:
            first_met[number] = origin
            number = moves[number][0]
        if number in moves and first_met[number] == origin:
            del moves[number]


def _duplicate_groups(summaries: Sequence[Summary], moved: dict[int, tuple[int, str]]) -> list[list[int]]:
    groups = defaultdict(list)
    for number, summary in enumerate(summaries):
        if summary.digest and not summary.page.verbatim and number not in moved:
            groups[summary.digest, summary.page.title].append(number)
    return [group for group in groups.values() if len(group) > 1]


def unique_ids(pages: Sequence[Page], sources: Sequence[Source]) -> list[str]:
    """The pages' ids, with the source's name in front of any that two sources share."""
    ids = [page.id for page in pages]
    if len(set(ids)) == len(ids):
        return ids
    (number, repeated), uses = Counter((page.source, page.id) for page in pages).most_common(1)[0]
    if uses > 1:
        raise SourceError(f"{sources[number].path} has {uses} records with the _id {repeated!r}.")
    paths = [
        (source.path.strip("<>"),) if source.in_memory else Path(source.path).parts for source in sources
    ]
    depth = 1
    while len({parts[-depth:] for parts in paths}) < len(paths):
        depth += 1
    while shared := {name for name, count in Counter(ids).items() if count > 1}:
        ids = [
            "/".join((*paths[page.source][-depth:], name)) if name in shared else name
            for page, name in zip(pages, ids, strict=True)
        ]
    return ids
