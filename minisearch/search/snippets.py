"""Cuts highlighted snippets from a page's best passages."""

import operator
import re
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from minisearch.index.reader import Reader
from minisearch.kernel import Array, Function, without_type_checks
from minisearch.search.conditions import InOrder
from minisearch.search.cursors import Query, Scratch
from minisearch.search.highlights import keep_matches
from minisearch.search.passages import score_passages
from minisearch.search.results import Section, Span
from minisearch.text.analyser import as_array, space_for
from minisearch.text.tokens import tokenize

_SNIPPET_BYTES = 240
_LEAD_BYTES = 60  # of context before the first highlight
_STRETCH_BYTES = _SNIPPET_BYTES - _LEAD_BYTES
_MAX_LABEL_BYTES = 800
_MAX_HEADING_CHARACTERS = 100
_MOST_MATCHES_WEIGHED = 24  # in one stretch, which keeps the choice of a stretch linear
_WORTH_LISTING = 0.6  # of the best section's score

_FRAGMENT, _KIND = re.compile(rb"\t[^\n]*"), re.compile(rb"\n.")
_TAB = ord("\t")
_FRAGMENT_ESCAPES = str.maketrans({" ": "%20", '"': "%22", "<": "%3C", ">": "%3E", "`": "%60"})
_ELLIPSIS, _ON_ONE_LINE = "…".encode(), bytes.maketrans(b"\n\r", b"  ")

Match = Sequence[int]  # its start and end in bytes, its clause and its position
_END, _CLAUSE = operator.itemgetter(1), operator.itemgetter(2)


def _checked_once(compiled: Function) -> Function:
    """For a kernel whose arguments never change type. Checking them takes longer than a short passage."""
    entry: Any = None

    def call(*arguments: object) -> object:
        nonlocal entry
        entry = entry or without_type_checks(compiled, *arguments)
        return entry(*arguments)

    return cast(Function, call)


_score_passages = _checked_once(score_passages)
_tokenize, _keep_matches = _checked_once(tokenize), _checked_once(keep_matches)


class Highlighter:
    """Marks one query's words in one page. The words of `phrases` are marked only where they form one."""

    def __init__(
        self, reader: Reader, query: Query, phrases: Sequence[InOrder], scratch: Scratch, document: int
    ) -> None:
        self._reader, self._clauses, self._phrases, self._document = reader, query.clauses, phrases, document
        self.passages = reader.passages_of(document)
        self._marks = np.zeros(reader.extents[document] + 1, np.uint8)
        self._scores = np.zeros(len(self.passages))
        self._is_in_title, self._is_whole_page, self._best, self._best_label = _score_passages(
            reader.postings, query, scratch, document, self.passages, self._marks, self._scores
        )

    def stored_text(self, start: int, end: int) -> bytes:
        origin = self._reader.catalogue.text_starts[self._document]
        return self._reader.store.text(origin + start, origin + end)

    def matches(self, text: bytes, position: int) -> list[Match]:
        """In `text`, which has a line for each block and starts at `position` of the page."""
        space, lexicon = space_for(len(text)), self._reader.lexicon
        count = _tokenize(as_array(text), 0, len(text), position, False, space)
        count = _keep_matches(space, count, self._marks, self._clauses, lexicon.keys, lexicon.stemmers)
        matches = sorted(space.rows[:count].tolist())
        return _only_in_phrases(matches, self._phrases) if self._phrases else matches

    def title_highlights(self, title: str) -> list[Span]:
        if not self._is_in_title:
            return []
        encoded = title.encode()
        return character_spans(encoded, self.matches(encoded, 0))

    def sections(self, url: str, most: int) -> list[Section]:
        """The best section, and up to `most` in all. A page without text has one, which is empty."""
        if not len(self.passages):
            return [Section("", url, "", [])]
        chosen = {self._best_label: self._best}
        if most > 1 and not self._is_whole_page:
            labels = np.append(-1, self.passages["label_size"].nonzero()[0])
            good = np.flatnonzero(self._scores >= _WORTH_LISTING * self._scores.max())
            good = good[np.argsort(-self._scores[good], kind="stable")]
            for label, number in zip(labels[labels.searchsorted(good, "right") - 1], good, strict=True):
                if len(chosen) == most:
                    break
                chosen.setdefault(int(label), int(number))
        return [self._section(url, label, number) for label, number in chosen.items()]

    def _section(self, url: str, label: int, number: int) -> Section:
        (position, start, end, _), *following = self.passages[number : number + 2].tolist()
        # A heading with little under it makes a poor snippet, so read on unless furniture comes next.
        if end - start < _SNIPPET_BYTES and following and following[0][1] <= end + 1:
            end = following[0][2]
        stored = self.stored_text(start, end)
        heading = ""
        if label >= 0 and not self._is_whole_page:
            opening = stored if label == number else self._label_text(label)
            name, _, fragment = opening.partition(b"\n")[0].decode(errors="ignore").partition("\t")
            if label > 0 or name != self._reader.catalogue.titles[self._document]:
                heading = " ".join(name.split())[:_MAX_HEADING_CHARACTERS]
                if fragment and url:
                    url = f"{url.partition('#')[0]}#{fragment.translate(_FRAGMENT_ESCAPES)}"
        text = _KIND.sub(b"\n", _FRAGMENT.sub(b"", stored) if _TAB in stored else stored).rstrip()
        matches = self.matches(text, position)
        body = text.find(b"\n") + 1 if label == number else 0
        if matches and matches[0][0] < body:
            in_body = [match for match in matches if match[0] >= body]
            # The heading is shown already, so it is quoted only for a word that is not under it too.
            if set(map(_CLAUSE, in_body)) == set(map(_CLAUSE, matches)):
                matches = in_body
            else:
                body = 0
        return Section(heading, url, *_cut(text, body, matches, self._clauses))

    def _label_text(self, label: int) -> bytes:
        _, start, end, _ = self.passages[label].item()
        return self.stored_text(start, min(end, start + _MAX_LABEL_BYTES))


def _only_in_phrases(matches: list[Match], phrases: Sequence[InOrder]) -> list[Match]:
    present = {(clause, position) for _, _, clause, position in matches}
    wanted = set()
    for clauses, positions, _ in phrases:
        for start in (position - positions[0] for clause, position in present if clause == clauses[0]):
            words = {(clause, start + at) for clause, at in zip(clauses, positions, strict=True)}
            wanted |= words if words <= present else set()
    quoted = {clause for phrase in phrases for clause in phrase.clauses}
    return [match for match in matches if match[2] not in quoted or (match[2], match[3]) in wanted]


def _cut(text: bytes, earliest: int, matches: list[Match], clauses: Array) -> tuple[str, list[Span]]:
    if len(text) - earliest <= _SNIPPET_BYTES and text.find(b"\n", earliest) < 0:  # nothing to choose
        whole = text[earliest:].translate(_ON_ONE_LINE)
        return whole.decode(), character_spans(whole, matches, origin=earliest)
    focus = _densest(matches, clauses) if matches else earliest
    start = max(earliest, min(focus - _LEAD_BYTES, len(text) - _SNIPPET_BYTES))
    line_start = text.rfind(b"\n", start, focus) + 1
    if line_start and len(text) - line_start >= _SNIPPET_BYTES // 2:
        start = line_start
    elif start > earliest:
        start = text.find(b" ", start, focus) + 1 or _character_start(text, start)
    end = start + _SNIPPET_BYTES
    if end < len(text):
        space = text.rfind(b" ", end - _LEAD_BYTES // 2, end)
        end = space if space > 0 else _character_start(text, end)
    # A match is shown whole, unless it is a blob such as a key or encoded data.
    latest = _character_start(text, end + _SNIPPET_BYTES) if end + _SNIPPET_BYTES < len(text) else len(text)
    shown = [match for match in matches if start <= match[0] < end]
    end = max([end, *map(_END, shown)])
    if end > latest:
        end, shown = latest, [(first, min(last, latest), *rest) for first, last, *rest in shown]
    opening = b"" if start == earliest or text[start - 1 : start] == b"\n" else _ELLIPSIS
    piece = opening + text[start:end].translate(_ON_ONE_LINE)
    spans = character_spans(piece, shown, origin=start - len(opening))
    return piece.decode() + ("…" if end < len(text) else ""), spans


def _densest(matches: list[Match], clauses: Array) -> int:
    """Where the stretch that shows the most of the query starts."""
    best, best_start, best_shown = 0.0, matches[0][0], None
    if len(matches) <= _MOST_MATCHES_WEIGHED and max(map(_END, matches)) <= best_start + _STRETCH_BYTES:
        return best_start
    everything, weights = set(map(_CLAUSE, matches)), clauses["weight"].tolist()
    for number, (start, _, _, _) in enumerate(matches):
        limit, shown = start + _STRETCH_BYTES, set()
        for first, end, clause, _ in matches[number : number + _MOST_MATCHES_WEIGHED]:
            if first > limit:
                break
            if end <= limit:
                shown.add(clause)
        if shown == everything:
            return start
        if shown != best_shown and (worth := sum(map(weights.__getitem__, sorted(shown)))) > best:
            best, best_start, best_shown = worth, start, shown
    return best_start


def _character_start(text: bytes, at: int) -> int:
    while text[at] & 0xC0 == 0x80:
        at -= 1
    return at


def character_spans(text: bytes, matches: Sequence[Match], origin: int = 0) -> list[Span]:
    """Sorted matches as character offsets, joined where they touch. `text` starts at the byte `origin`."""
    spans: list[Span] = []
    for start, end, _, _ in matches:
        if spans and start - origin <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end - origin)
        elif start < end:
            spans.append((start - origin, end - origin))
    if not text.isascii():
        done = last = 0
        for number, (start, end) in enumerate(spans):
            first = last + len(text[done:start].decode())
            done, last = end, first + len(text[start:end].decode())
            spans[number] = first, last
    return spans
