"""Times `minisearch index` as a whole process, beside selectolax + tantivy + igraph.

usage: python -m benchmarks.indexing [SITE...]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import SHARED, print_header, print_row, site_folder

ROUNDS = 3


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Seconds taken, and megabytes written to the folder that is added as the last argument."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "index")
        started = time.perf_counter()
        subprocess.run([sys.executable, *command, output], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        return seconds, sum(path.stat().st_size for path in output.rglob("*") if path.is_file()) / 1e6


def main(names: list[str]) -> None:
    print_header(["Site", "minisearch s", "Baseline s", "Ratio", "minisearch MB", "Baseline MB", "Ratio"])
    for name in names:
        site = site_folder(name)
        commands = [["-m", "minisearch", "index", site, "--index"], [SHARED / "bin/diy-index", site]]
        measure(commands[0])  # fills the file cache for both, and compiles the kernels
        rounds = [[measure(command) for command in commands] for _ in range(ROUNDS)]
        ours, theirs = (statistics.median(each[side][0] for each in rounds) for side in (0, 1))
        our_size, their_size = (size for _, size in rounds[0])
        times = f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"
        print_row([name, *times, f"{our_size:.1f}", f"{their_size:.1f}", f"{our_size / their_size:.2f}"])


if __name__ == "__main__":
    main(sys.argv[1:] or ["python", "jdk", "rust"])
