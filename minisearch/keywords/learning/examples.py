"""Documents to learn from or to label, read from JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from minisearch.errors import SourceError
from minisearch.page import MAX_PAGE_BYTES
from minisearch.sources.records import RecordLine, list_records

TERM_FIELDS = ("terms", "controlled", "labels", "tags", "keywords")


class Example(NamedTuple):
    id: str  # its `_id`, or else its place in the file
    text: str  # with its title
    terms: list[str]


def read_documents(path: Path) -> Iterator[Example]:
    """Without their terms."""
    return (_example(line, _fields(line), None) for line in list_records(path, 0))


def read_examples(path: Path, field: str | None = None) -> list[Example]:
    """`field` holds a record's terms. By default it is whichever of TERM_FIELDS the file has."""
    records = [(line, _fields(line)) for line in list_records(path, 0)]
    present = dict.fromkeys(name for _, fields in records for name in fields)
    candidates = TERM_FIELDS if field is None else (field,)
    found = [name for name in candidates if name in present]
    if not found:
        wanted, others = (", ".join(map(repr, names)) for names in (candidates, list(present)[:20]))
        raise SourceError(f"No record in {path} has terms in {wanted}. Give --field one of: {others}.")
    if len(found) > 1:
        raise SourceError(f"{path} has {' and '.join(map(repr, found))}. Say which to learn with --field.")
    return [_example(line, fields, found[0]) for line, fields in records]


def _fields(line: RecordLine) -> dict[str, Any]:
    if line.size > MAX_PAGE_BYTES:
        raise SourceError(f"{line.name}: the record is larger than {MAX_PAGE_BYTES >> 20} MB.")
    try:
        return msgspec.json.decode(line.line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise SourceError(f"{line.name}: {error}. Each line must be one JSON record.") from error


def _example(line: RecordLine, fields: dict[str, Any], field: str | None) -> Example:
    parts = [fields[name] for name in ("title", "text") if fields.get(name) is not None]
    if not parts or not all(isinstance(part, str) for part in parts):
        raise SourceError(f"{line.name}: the record needs a `title` or `text`, and each must be a string.")
    terms = [] if field is None else fields.get(field)
    # A record that nobody has labelled yet would teach that none of the terms suits it.
    if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
        raise SourceError(f'{line.name}: {field!r} must be a list of strings, such as ["otters"] or [].')
    return Example(str(fields.get("_id", line.name)), "\n".join(parts), terms)
