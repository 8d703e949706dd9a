"""What the benchmarks share: the outside data, the tantivy peer, and table output."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from unittest import mock

import tantivy

from minisearch import Index

SHARED = Path(os.environ.get("SHARED", Path(__file__).resolve().parents[2] / "shared"))
SITES = Path(os.environ.get("SITES", Path.home() / ".cache/minisearch-sites"))


def site_folder(name: str) -> Path:
    """A folder, or the name of one that `get-sites` has unpacked."""
    folder = Path(name) if Path(name).is_dir() else SITES / name
    if not folder.is_dir():
        raise SystemExit(f"There is no site {name}. Run: {SHARED / 'bin/get-sites'} {name}")
    return folder


def contents(index: Index) -> Iterator[tuple[str, str, str]]:
    """Each page's id, title and text without furniture, so that a peer searches the same words."""
    for page_id in index.reader.catalogue.ids.all():
        page = index.page(page_id)
        assert page is not None
        yield page.id, page.title, "\n".join(block.text for block in page.blocks)


def tantivy_index(pages: Iterable[tuple[str, str, str]], folder: Path) -> tantivy.Index:
    """At its best for searching: stemmed, on disk, in one segment."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    for field in ("title", "body"):
        schema.add_text_field(field, stored=True, tokenizer_name="en_stem")
    folder.mkdir()
    index = tantivy.Index(schema.build(), str(folder))
    writer = index.writer(2_000_000_000, num_threads=1)
    for page_id, title, body in pages:
        writer.add_document(tantivy.Document(id=page_id, title=title, body=body))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


@contextlib.contextmanager
def keep_bytecode() -> Iterator[None]:
    """As after `pip install`. Where Python may not write bytecode, each process compiles its imports."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        with mock.patch.dict(os.environ, settings):
            yield


def print_row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print()
    print_row(cells)
    print("|" + "---|" * len(cells))
