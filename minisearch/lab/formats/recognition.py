"""Tells which format a collection is in."""

from pathlib import Path

from minisearch.lab.formats.beir import read_beir
from minisearch.lab.formats.contents import Contents


def read_contents(path: Path, index: Path | None) -> tuple[str, Contents]:
    return path.resolve().name, read_beir(path)
