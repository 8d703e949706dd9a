"""Times `minisearch index` as a whole process, beside its peers.

usage: python -m benchmarks.indexing [--only PEER]... [SITE...]

The baseline is selectolax + tantivy + igraph. It and minisearch take turns, and their medians of three are
given. The slower peers run once. All read one copy of the site's HTML files.
"""

import argparse
import importlib.util
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import SHARED, keep_bytecode, print_header, print_row, site_folder

ROUNDS = 3
SITE, OUT = "{site}", "{out}"
COMMANDS = {
    "minisearch": [sys.executable, "-m", "minisearch", "index", SITE, "--index", OUT],
    "baseline": [sys.executable, str(SHARED / "bin/diy-index"), SITE, OUT],
    "pagefind": [sys.executable, "-m", "pagefind", "--silent", "--site", SITE, "--output-path", OUT],
    "omindex": ["omindex", "--url", "/", "--db", OUT, SITE],
    "whoosh": [sys.executable, "-m", "benchmarks.whoosh_site", SITE, OUT],
}
_QUICK = ("minisearch", "baseline")


def measure(engine: str, site: Path) -> tuple[float, float, float]:
    """Seconds taken, seconds of CPU, and megabytes written."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "index")
        command = [{SITE: site, OUT: output}.get(word, word) for word in COMMANDS[engine]]
        before, started = os.times(), time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, cpu_seconds = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
        size = sum(path.stat().st_size for path in output.rglob("*") if path.is_file())
        return seconds, cpu_seconds, size / 1e6


def is_installed(engine: str) -> bool:
    found = importlib.util.find_spec(engine) if engine == "pagefind" else shutil.which(COMMANDS[engine][0])
    if not found:
        print(f"Leaving out {engine}, which is not installed.", file=sys.stderr)
    return bool(found)


def other_files(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not name.endswith(".html") and not Path(folder, name).is_dir()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sites", nargs="*", default=["python", "jdk", "rust"], metavar="SITE")
    parser.add_argument("--only", action="append", choices=list(COMMANDS)[1:], metavar="PEER")
    options = parser.parse_args()
    engines = ["minisearch", *filter(is_installed, options.only or list(COMMANDS)[1:])]
    print_header(["Site", "Engine", "s", "CPU s", "MB", "Time to minisearch's"])
    for name in options.sites:
        with tempfile.TemporaryDirectory() as scratch, keep_bytecode():
            site = shutil.copytree(site_folder(name), Path(scratch, "site"), ignore=other_files)
            quick = [engine for engine in engines if engine in _QUICK]
            # The first round fills the caches and compiles the kernels.
            _, *rounds = ([measure(engine, site) for engine in quick] for _ in range(ROUNDS + 1))
            for place, engine in enumerate(sorted(engines, key=list(COMMANDS).index)):
                runs = [each[place] for each in rounds] if engine in quick else [measure(engine, site)]
                figures = list(map(statistics.median, zip(*runs, strict=True)))
                ratio = figures[0] / statistics.median(each[0][0] for each in rounds)
                print_row([name, engine, *(f"{figure:.1f}" for figure in figures), f"{ratio:.2f}"])


if __name__ == "__main__":
    main()
