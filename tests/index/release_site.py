"""The made-up site behind the indexes in `releases/`. `python -m tests.index.release_site NAME` adds one."""

import shutil
import sys
import tempfile
from pathlib import Path

import msgspec

import minisearch
from minisearch.index import generations
from tests.sites import page, write_records, write_site

RELEASES = Path(__file__).parent / "releases"

_MENU = '<nav><a href="index.html">Home</a> <a href="otters.html">Otters</a></nav>'
PAGES = {
    "index.html": page(
        "Riverside Zoo",
        f'{_MENU}<h1>Riverside Zoo</h1><p>Meet the <a href="otters.html">playful swimmers</a>, '
        'the <a href="pandas.html">pandas</a> and, once, <a href="gone.html">a dodo</a>.',
    ),
    "otters.html": page(
        "Otters",
        f'{_MENU}<h1>Otters</h1><p>Otters hold hands while they are sleeping.<h2 id="meals">Meals</h2>'
        "<dl><dt>Breakfast<dd>Crabs from the café.</dl><pre>keeper.feedOtters(kilos=12)</pre>",
        '<meta property="article:published_time" content="2024-05-01">',
    ),
    "pandas.html": page(
        "大熊猫",
        f'{_MENU}<h1>大熊猫</h1><p>大熊猫每天吃竹子。<p>這裡的動物園也有<a href="otters.html">水獺</a>。',
        lang="zh-CN",
    ),
    "old.html": page("Moved", "", '<meta http-equiv="refresh" content="0; url=otters.html">'),
    "staff.html": page("Staff", "<p>The rota.", '<meta name="robots" content="noindex">'),
}
# Enough for a list of postings to fill more than one block.
RECORDS = [
    {"_id": f"ticket-{day}", "text": f"A ticket for day {day}.", "links": ["ticket-0"]} for day in range(70)
]


def build(folder):
    site = minisearch.Source(str(write_site(folder / "site", PAGES)), "https://zoo.example/")
    minisearch.build_index([site, write_records(folder / "tickets.jsonl", RECORDS)], folder / "index", jobs=1)
    return folder / "index"


def rewrite_pointer(index, **changes):
    generations._switch(index, msgspec.structs.replace(generations.read_manifest(index), **changes))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        built = build(Path(scratch))
        sources = generations.read_manifest(built).sources
        rewrite_pointer(
            built, sources=[msgspec.structs.replace(each, path=Path(each.path).name) for each in sources]
        )
        shutil.copytree(built, RELEASES / sys.argv[1], ignore=shutil.ignore_patterns("*.lock"))
