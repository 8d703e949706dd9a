"""About a million real passages, cut from the sites and from Wikispeedia, as one JSON Lines file.

usage: python -m benchmarks.passages
"""

import gzip
import itertools
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import minisearch
from benchmarks.common import SHARED, SITES, contents, site_folder

SOURCES = ("postgresql", "python", "libreoffice-zh-cn", "handbook", "jdk", "rust")
WORDS = 32  # in a passage; a Chinese character counts as one
_WORD = r"(?:[\u3400-\u9fff]|[^\s\u3400-\u9fff]+)\s*"
_PASSAGE = re.compile(f"(?>{_WORD}){{1,{WORDS}}}")


def texts() -> Iterator[str]:
    with gzip.open(SHARED / "data/wikispeedia.jsonl.gz") as articles:
        yield from (json.loads(line)["text"] for line in articles)
    for name in SOURCES:
        with tempfile.TemporaryDirectory() as scratch:
            minisearch.build_index(site_folder(name), scratch)
            yield from (text for _, _, text in contents(minisearch.open_index(scratch)))


def passages_file() -> Path:
    """Made once, and kept beside the sites."""
    path = SITES / "passages.jsonl"
    if not path.exists():
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            for number, passage in enumerate(itertools.chain.from_iterable(map(_PASSAGE.findall, texts()))):
                print(json.dumps({"_id": str(number), "text": " ".join(passage.split())}), file=file)
        draft.replace(path)
    return path


if __name__ == "__main__":
    print(passages_file())
