"""Small sites for tests, and plain ways to look at what a search returns."""

import json
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(name):
    """The path of some public data that is not ours to ship. Skips the test without it."""
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"../shared/data/{name} is absent")
    return SHARED_DATA / name


def page(title="", body="", head="", lang="en"):
    return (
        f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body>{body}</body></html>"
    )


def write_site(folder, pages):
    """`pages` maps a path to text or bytes."""
    for name, content in pages.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def ranked(index, query, **options):
    return [name for name, _ in index.rank(query, k=len(index), **options)]


def found(index, query, **options):
    return set(ranked(index, query, **options))


def marked(text, spans):
    return [text[start:end] for start, end in spans]
