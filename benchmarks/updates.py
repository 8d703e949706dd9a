"""Times `minisearch index` as a whole process: from nothing, after editing 1% of the pages, and unchanged.

usage: python -m benchmarks.updates [SITE...]
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import keep_bytecode, print_header, print_row, site_folder

ROUNDS = 3


def seconds_to_index(site: Path, index: Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "minisearch", "index", site, "--index", index]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def one_round(site: Path, index: Path, chance: random.Random) -> tuple[float, float, float]:
    shutil.rmtree(index, ignore_errors=True)
    full = seconds_to_index(site, index)
    pages = sorted(site.rglob("*.html"))
    for path in chance.sample(pages, max(1, len(pages) // 100)):
        path.write_bytes(path.read_bytes() + b"<p>Edited.")
    return full, seconds_to_index(site, index), seconds_to_index(site, index)


def main(names: list[str]) -> None:
    print_header(["Site", "Full build s", "1% changed s", "No change s"])
    for name in names:
        with tempfile.TemporaryDirectory() as scratch, keep_bytecode():
            site, index = shutil.copytree(site_folder(name), Path(scratch, "site")), Path(scratch, "index")
            rounds = [one_round(site, index, random.Random(number)) for number in range(ROUNDS)]
            full, *updates = map(statistics.median, zip(*rounds, strict=True))
            print_row([name, f"{full:.1f}", *(f"{each:.1f} ({each / full:.2f})" for each in updates)])


if __name__ == "__main__":
    main(sys.argv[1:] or ["rust"])
