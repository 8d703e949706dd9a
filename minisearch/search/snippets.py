"""Cuts highlighted snippets from a page's best passages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from minisearch.index.reader import Reader
from minisearch.search.cursors import Query, Scratch
from minisearch.search.highlights import keep_matches
from minisearch.search.passages import score_passages
from minisearch.search.results import Section, Span
from minisearch.text.analyser import as_array, space_for
from minisearch.text.tokens import tokenize

_SNIPPET_BYTES = 240
_LEAD_BYTES = 60  # of context before the first highlight
_MAX_LABEL_BYTES = 400
_MAX_HEADING_CHARACTERS = 100
_WORTH_LISTING = 0.6  # of the best section's score

_BLOCK_MARKUP = re.compile(rb"(?:\t[^\n]*)?\n.?")
_SPACES = re.compile(r"\s+")
_FRAGMENT_ESCAPES = str.maketrans({" ": "%20", '"': "%22", "<": "%3C", ">": "%3E", "`": "%60"})


class Match(NamedTuple):
    start: int  # byte offsets
    end: int
    clause: int


class Highlighter:
    """Marks one query's words in one page."""

    def __init__(self, reader: Reader, query: Query, scratch: Scratch, document: int) -> None:
        self._reader, self._clauses, self._document = reader, query.clauses, document
        first, end = reader.passage_starts[document : document + 2].tolist()
        self.passages = reader.passages[first:end]
        self._marks, self._scores = np.zeros(reader.extents[document] + 1, np.uint8), np.zeros(end - first)
        self._is_whole_page = score_passages(
            reader.postings, query, scratch, document, self.passages, self._marks, self._scores
        )

    def stored_text(self, start: int, end: int) -> bytes:
        origin = self._reader.catalogue.text_starts[self._document]
        return self._reader.store.text(origin + start, origin + end)

    def matches(self, text: bytes, position: int) -> list[Match]:
        """In `text`, which has a line for each block and starts at `position` of the page."""
        space, lexicon = space_for(len(text)), self._reader.lexicon
        count = tokenize(as_array(text), 0, len(text), position, False, space)
        count = keep_matches(space, count, self._marks, self._clauses, lexicon.keys, lexicon.stemmers)
        return sorted(map(Match._make, space.rows[:count, :3].tolist()))

    def title_highlights(self, title: str) -> list[Span]:
        encoded = title.encode()
        is_marked = self._marks[: len(encoded)].any()
        return character_spans(encoded, self.matches(encoded, 0)) if is_marked else []

    def sections(self, url: str, most: int) -> list[Section]:
        """The best section, and up to `most` in all. A page without text has one, which is empty."""
        if not len(self.passages):
            return [Section("", url, "", [])]
        best = self._fullest_under(int(self._scores.argmax()))
        chosen = {self._section_of(best): best}
        for number in self._runners_up(best) if most > 1 and not self._is_whole_page else ():
            if len(chosen) == most:
                break
            chosen.setdefault(self._section_of(number), number)
        return [self._section(url, label, number) for label, number in chosen.items()]

    def _fullest_under(self, best: int) -> int:
        """A heading is shown anyway, so quote the passage under it that adds the most other query words."""
        position, _, _, label_size = self.passages[best].tolist()
        end = best + 1
        while label_size and end < len(self.passages) and not self.passages[end]["label_size"]:
            end += 1
        if end == best + 1 or self._is_whole_page:
            return best
        words = np.bitwise_or.reduceat(self._marks, self.passages["position"][best : end + 1])[: end - best]
        in_heading = np.bitwise_or.reduce(self._marks[position : position + label_size])
        return best + int(np.bitwise_count(words | in_heading).argmax())

    def _runners_up(self, best: int) -> Iterator[int]:
        good = np.flatnonzero(self._scores >= _WORTH_LISTING * self._scores[best])
        yield from good[np.argsort(-self._scores[good], kind="stable")].tolist()

    def _section_of(self, number: int) -> int:
        """The passage that opens this one's section, or -1."""
        labelled = self.passages["label_size"][: number + 1].nonzero()[0]
        return int(labelled[-1]) if len(labelled) else -1

    def _section(self, url: str, label: int, number: int) -> Section:
        position, start, end, _ = self.passages[number].tolist()
        stored = self.stored_text(start, end)
        heading = ""
        if label >= 0 and not self._is_whole_page:
            opening = stored if label == number else self.stored_text(*self._label_span(label))
            name, _, fragment = opening.partition(b"\n")[0].decode(errors="ignore").partition("\t")
            if label > 0 or name != self._reader.catalogue.titles[self._document]:
                heading = _SPACES.sub(" ", name)[:_MAX_HEADING_CHARACTERS]
                if fragment and url:
                    url = f"{url.partition('#')[0]}#{fragment.translate(_FRAGMENT_ESCAPES)}"
        # A heading with little under it makes a poor snippet, so read on.
        if end - start < _SNIPPET_BYTES and self._continues(number, end):
            stored = self.stored_text(start, int(self.passages[number + 1]["end"]))
        text = _BLOCK_MARKUP.sub(b"\n", stored).rstrip()
        matches = self.matches(text, position)
        body = text.find(b"\n") + 1 if label == number else 0
        in_body = [match for match in matches if match.start >= body]
        if {match.clause for match in in_body} == {match.clause for match in matches}:
            matches = in_body  # the heading is shown already
        else:
            body = 0
        return Section(heading, url, *_cut(text, body, matches, self._clauses["weight"].tolist()))

    def _label_span(self, label: int) -> tuple[int, int]:
        _, start, end, _ = self.passages[label].tolist()
        return start, min(end, start + 2 * _MAX_LABEL_BYTES)

    def _continues(self, number: int, end: int) -> bool:
        """Whether the next passage follows with no furniture between."""
        return number + 1 < len(self.passages) and self.passages[number + 1]["start"] <= end + 1


def _cut(text: bytes, earliest: int, matches: list[Match], weights: list[float]) -> tuple[str, list[Span]]:
    focus = _densest(matches, weights) if matches else earliest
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
    end = max([end, *(match.end for match in matches if match.start < end)])
    opening = b"" if start == earliest or text[start - 1 : start] == b"\n" else "…".encode()
    piece = opening + text[start:end].replace(b"\n", b" ").replace(b"\r", b" ")
    shift = len(opening) - start
    shown = [Match(first + shift, last + shift, 0) for first, last, _ in matches if start <= first < end]
    return piece.decode() + ("…" if end < len(text) else ""), character_spans(piece, shown)


def _densest(matches: list[Match], weights: list[float]) -> int:
    """Where the stretch that shows the most of the query starts."""
    best, best_start = 0.0, matches[0].start
    everything = sum(weights[clause] for clause in {match.clause for match in matches})
    for number, first in enumerate(matches):
        clauses = set()
        for match in matches[number : number + 24]:
            if match.end > first.start + _SNIPPET_BYTES - _LEAD_BYTES:
                break
            clauses.add(match.clause)
        if (worth := sum(weights[clause] for clause in clauses)) > best * 1.001:
            best, best_start = worth, first.start
            if best * 1.001 > everything:
                break
    return best_start


def _character_start(text: bytes, at: int) -> int:
    while text[at] & 0xC0 == 0x80:
        at -= 1
    return at


def character_spans(text: bytes, matches: list[Match]) -> list[Span]:
    """Sorted matches, as character offsets, with those that touch joined."""
    spans: list[Span] = []
    done = characters = 0
    for start, end, _ in matches:
        if end <= max(start, done):
            continue
        if spans and start <= done:
            first = spans.pop()[0]
        else:
            characters += len(text[done:start].decode())
            first, done = characters, start
        characters += len(text[done:end].decode())
        spans.append((first, characters))
        done = end
    return spans
