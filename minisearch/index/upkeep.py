"""What an index holds, and whether it is whole."""

import fnmatch
import os
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np

from minisearch.index.generations import CRAWLS, DamagedPointerError, Manifest, read_manifest, read_published
from minisearch.index.integrity import Damage, damaged_files
from minisearch.index.reader import open_reader
from minisearch.index.updates import PAGE_FILES

# The first part with a pattern that fits takes the file. The rest are the catalogue.
_PARTS = {
    "stored pages": ("pages.zst", "text.zst", "frame_*", "batch_*", "record_*", "stamps.*"),
    "postings": ("postings.bin", "block_*", "term_*"),
    "vocabulary": ("keys.*", "word*", "spelling_*"),
    "lengths and passages": ("length_*", "extents.*", "passage*"),
    "links": ("link_*", "pagerank.*", "jumps.*", "self_linking.*", "is_dangling.*", "trap_*", "broken_*"),
    "catalogue": ("*",),
}
_REPAIR = "Run `minisearch check --repair` to derive it again from its own copy of the pages."
_REBUILD = "Run `minisearch index` to build it again from its sources, or restore it from a copy."


class IndexStats(msgspec.Struct):
    format: int
    generation: int
    pages: int
    terms: int
    links: int
    sources: list[str]
    languages: dict[str, int]  # pages in each, commonest first; "" for those whose language is unknown
    bytes: int  # of the generation
    bytes_by_part: dict[str, int]
    crawl_bytes: int  # of the archives kept beside it


class Verdict(msgspec.Struct):
    files: int  # that were checked, with the pointer
    damage: list[Damage]
    advice: str = ""
    is_outdated: bool = False  # derived by another version, so that opening it takes a copy
    was_rebuilt: bool = False
    repaired: list[Damage] = []


def index_stats(path: str | os.PathLike[str]) -> IndexStats:
    reader = open_reader(Path(path))
    manifest, (languages, numbers) = reader.manifest, reader.catalogue.facets["lang"]
    sizes = Counter(dict.fromkeys(_PARTS, 0))
    for name, seal in manifest.files.items():
        sizes[_part_of(name)] += seal.size
    return IndexStats(
        format=manifest.format,
        generation=manifest.generation,
        pages=reader.document_count,
        terms=len(reader.term_documents),
        links=reader.catalogue.link_count,
        sources=[source.path for source in manifest.sources],
        languages=dict(
            Counter(dict(zip(languages, np.bincount(numbers).tolist(), strict=True))).most_common()
        ),
        bytes=sizes.total(),
        bytes_by_part=dict(sizes),
        crawl_bytes=sum(each.stat().st_size for each in Path(path, CRAWLS).rglob("*") if each.is_file()),
    )


def _part_of(name: str) -> str:
    return next(
        part for part, patterns in _PARTS.items() if any(fnmatch.fnmatchcase(name, each) for each in patterns)
    )


def check_index(path: str | os.PathLike[str], repair: bool = False) -> Verdict:
    """Read every file of the published generation in full, and list each that is not as it was written.

    With `repair`, derived files that are damaged or outdated are made again, if the stored pages are whole.
    """
    index = Path(path)
    verdict = _check(index)
    if repair and verdict.advice == _REPAIR:
        from minisearch.index.build import rebuild_from_store
        from minisearch.index.salvage import restore_offsets

        restore_offsets(index)
        rebuild_from_store(index)
        return msgspec.structs.replace(_check(index), repaired=verdict.damage, was_rebuilt=True)
    return verdict


def _check(index: Path) -> Verdict:
    try:
        while True:
            manifest = read_published(index)
            damage = list(damaged_files(manifest.folder(index), manifest.files))
            if read_manifest(index) == manifest:  # otherwise a build replaced it while it was being read
                return Verdict(
                    len(manifest.files) + 1, damage, _advice(manifest, damage), manifest.is_outdated
                )
    except DamagedPointerError as error:
        return Verdict(1, [error.damage], error.advice)


def _advice(manifest: Manifest, damage: list[Damage]) -> str:
    if any(each.path.name in PAGE_FILES for each in damage):
        return _REBUILD
    return _REPAIR if damage or manifest.is_outdated else ""
