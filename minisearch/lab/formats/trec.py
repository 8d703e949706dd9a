"""TREC's SGML: topics in `<top>`, documents in `<DOC>`. Neither is XML: tags stay open and & stands bare."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from minisearch.graph.edge_layout import Line
from minisearch.lab.formats.contents import Contents
from minisearch.lab.formats.lines import all_lines, filled_lines, malformed, numbered, open_text, quoted
from minisearch.lab.formats.qrels import read_qrels
from minisearch.messages import counted

_TAG = re.compile(r"</?[A-Za-z!?][^<>]*>")
_LABEL = re.compile(r"\s*(Number|Topic|Description):", re.IGNORECASE)
_TOPIC_NUMBER = re.compile(r"""\A[^<>]*\bnumber=["']([^"'<>]+)""")
_TITLE_TAGS = "title|headline|hl|head|ti|doctitle"
_UNREAD_TAGS = "docno|docid|docoldno|dochdr|fileid|script|style"


def read_trec(topics: Sequence[Path], qrels: Sequence[Path], documents: Sequence[Path]) -> Contents:
    contents = Contents()
    for path in topics:
        read = _read_tabbed_topics if ".tsv" in path.suffixes else _read_topics
        read(path, contents)
    for path in qrels:
        read_qrels(path, contents)
    # Early topics are numbered 051, and their judgements 51.
    spellings = {name.lstrip("0"): name for name in contents.judgements}
    renamed = {
        name if name in contents.judgements else spellings.get(name.lstrip("0"), name): text
        for name, text in contents.queries.items()
    }
    if len(renamed) == len(contents.queries):
        contents.queries = renamed
    if documents:
        contents.documents = lambda: _documents(documents, contents.notes)
    return contents


def _read_tabbed_topics(path: Path, contents: Contents) -> None:
    for number, line in filled_lines(path):
        name, tab, text = line.partition("\t")
        if not tab:
            raise malformed(path, number, f"expected an id, a tab and a query, not {quoted(line)}")
        contents.add_query(path, number, name.strip(), text)


def _read_topics(path: Path, contents: Contents) -> None:
    described = 0
    for number, topic in _elements(path, all_lines(path), "top|topic"):
        attribute = _TOPIC_NUMBER.match(topic)
        name = attribute[1] if attribute else _topic_field(topic, "num")
        title = _topic_field(topic, "title|query")
        described += not title
        contents.add_query(path, number, name, title or _topic_field(topic, "desc|description"))
    if described:
        contents.notes.append(f"Used the description of {counted(described, 'topic')} with no title.")


def _topic_field(topic: str, tags: str) -> str:
    found = re.search(rf"<(?:{tags})>", topic, re.IGNORECASE)
    text = _TAG.split(topic[found.end() :], 1)[0] if found else ""
    label = _LABEL.match(text)
    return html.unescape(text[label.end() if label else 0 :]).strip()


def _documents(paths: Sequence[Path], notes: list[str]) -> Iterator[dict[str, str]]:
    seen: set[str] = set()
    garbled = 0
    for path in paths:
        with open_text(path) as file:
            for number, document in _elements(path, numbered(path, file), "doc"):
                document = document.partition(">")[2]
                name = next(iter(_take(document, "docno")[0]), "").strip()
                if not name or name in seen:
                    problem = f"an earlier document is also {quoted(name)}" if name else "no <DOCNO> follows"
                    raise malformed(path, number, problem)
                seen.add(name)
                garbled += "\ufffd" in document
                titles, rest = _take(_take(document, _UNREAD_TAGS)[1], _TITLE_TAGS)
                yield {"_id": name, "title": _plain(" ".join(titles)), "text": _plain(rest)}
    note = f"{counted(garbled, 'document has', 'documents have')} bytes that are not UTF-8, and so are lost."
    if garbled and note not in notes:
        notes.append(note)


def _elements(path: Path, lines: Iterable[Line], tags: str) -> Iterator[Line]:
    """Each with the line that it opens on. Its text starts after its tag's name, with any attributes."""
    edge = re.compile(rf"(<(?:{tags})(?=[\s>])|</(?:{tags})\s*>)", re.IGNORECASE)
    opened, parts = 0, []
    for number, line in lines:
        for place, piece in enumerate(edge.split(line) if "<" in line else (line,)):
            if place % 2 == 0:
                if opened:
                    parts.append(piece)
                elif _TAG.sub("", piece).strip(" \t\n\0\x1a\ufeff"):
                    raise malformed(path, number, f"{quoted(piece)} stands outside any <{tags[:3]}>")
            elif piece.startswith("</"):
                if not opened:
                    raise malformed(path, number, f"{piece} closes nothing")
                yield opened, "".join(parts)
                opened, parts = 0, []
            elif opened:
                raise malformed(path, opened, f"this {piece}> is still open at the next, on line {number}")
            else:
                opened = number
    if opened:
        raise malformed(path, opened, "the file ends before this is closed")


def _take(markup: str, tags: str) -> tuple[list[str], str]:
    """The contents of these elements, and the rest. One that is never closed stays in the rest."""
    taken, kept = [], []
    kept_from, opening = 0, None
    for tag in re.finditer(rf"<(/?)({tags})(?:\s[^<>]*)?>", markup, re.IGNORECASE):
        if not tag[1]:
            opening = tag
        elif opening and opening[2].lower() == tag[2].lower():
            taken.append(markup[opening.end() : tag.start()])
            kept.append(markup[kept_from : opening.start()])
            kept_from, opening = tag.end(), None
    return taken, " ".join([*kept, markup[kept_from:]])


def _plain(markup: str) -> str:
    return html.unescape(_TAG.sub(" ", markup)).strip()
