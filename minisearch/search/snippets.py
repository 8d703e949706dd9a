"""Cuts highlighted snippets from a page's best passages."""

import re
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from minisearch.index.reader import Reader
from minisearch.kernel import Array, Function, without_type_checks
from minisearch.search.conditions import InOrder
from minisearch.search.cursors import Query, Scratch
from minisearch.search.excerpts import SNIPPET_BYTES, choose_excerpt
from minisearch.search.highlights import OF_CLAUSE, SPAN, find_matches, join_spans
from minisearch.search.passages import score_passages
from minisearch.search.results import Section, Span
from minisearch.text.analyser import as_array, space_for
from minisearch.text.tokens import POSITION

_MAX_LABEL_BYTES = 800
_MAX_HEADING_CHARACTERS = 100
_WORTH_LISTING = 0.6  # of the best section's score

_FRAGMENT, _KIND = re.compile(rb"\t[^\n]*"), re.compile(rb"\n.")
_TAB = ord("\t")
_FRAGMENT_ESCAPES = str.maketrans({" ": "%20", '"': "%22", "<": "%3C", ">": "%3E", "`": "%60"})
_ON_ONE_LINE = bytes.maketrans(b"\n\r", b"  ")


def _checked_once(compiled: Function) -> Function:
    """For a kernel whose arguments never change type. Checking them takes longer than a short passage."""
    entry: Any = None

    def call(*arguments: object) -> object:
        nonlocal entry
        entry = entry or without_type_checks(compiled, *arguments)
        return entry(*arguments)

    return cast(Function, call)


_score_passages, _find_matches = _checked_once(score_passages), _checked_once(find_matches)
_choose_excerpt, _join_spans = _checked_once(choose_excerpt), _checked_once(join_spans)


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

    def matches(self, text: Array, position: int) -> Array:
        """In `text`, which has a line for each block and starts at `position` of the page.

        They are valid until this thread next tokenises.
        """
        space, lexicon = space_for(len(text)), self._reader.lexicon
        count = _find_matches(
            text, position, space, self._marks, self._clauses, lexicon.keys, lexicon.stemmers
        )
        matches = space.rows[:count]
        return _only_in_phrases(matches, self._phrases) if self._phrases else matches

    def title_highlights(self, title: str) -> list[Span]:
        if not self._is_in_title:
            return []
        text = as_array(title.encode())
        return character_spans(text, self.matches(text, 0), 0, len(text))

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
        if end - start < SNIPPET_BYTES and following and following[0][1] <= end + 1:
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
        return Section(heading, url, *self._quote(text, position, has_heading=label == number))

    def _quote(self, text: bytes, position: int, has_heading: bool) -> tuple[str, list[Span]]:
        data, body = as_array(text), text.find(b"\n") + 1 if has_heading else 0
        matches = self.matches(data, position)
        spans = np.empty(len(matches), SPAN)
        start, end, is_cut, count = _choose_excerpt(data, body, matches, self._clauses, spans)
        excerpt = text[start:end].translate(_ON_ONE_LINE).decode()
        return "…" * is_cut + excerpt + "…" * (end < len(text)), spans[:count].tolist()

    def _label_text(self, label: int) -> bytes:
        _, start, end, _ = self.passages[label].item()
        return self.stored_text(start, min(end, start + _MAX_LABEL_BYTES))


def _only_in_phrases(matches: Array, phrases: Sequence[InOrder]) -> Array:
    found = list(zip(matches[:, OF_CLAUSE].tolist(), matches[:, POSITION].tolist(), strict=True))
    present, wanted = set(found), set()
    for clauses, positions, _ in phrases:
        for start in (position - positions[0] for clause, position in present if clause == clauses[0]):
            words = {(clause, start + at) for clause, at in zip(clauses, positions, strict=True)}
            wanted |= words if words <= present else set()
    quoted = {clause for phrase in phrases for clause in phrase.clauses}
    return matches.compress([match[0] not in quoted or match in wanted for match in found], axis=0)


def character_spans(text: Array, matches: Array, start: int, end: int) -> list[Span]:
    """What to mark in `text[start:end]`."""
    spans = np.empty(len(matches), SPAN)
    return cast(list[Span], spans[: _join_spans(text, matches, start, end, 0, spans)].tolist())
