"""Times `minisearch index` on generated sites of growing size, and measures its memory. Linux only.

usage: python -m benchmarks.scale [--folder] [--seed N] [--keep DIR] [PAGES...]

Memory is the peak, sampled twice a second, of the proportional set sizes of all the build's processes
added together. So a page that they share counts once, and a page of a mapped file counts while it is
resident. The system's cache of files that are only read or written does not count.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import generated
from benchmarks.common import keep_bytecode, print_header, print_row

_SAMPLE_SECONDS = 0.5


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def memory_of(build: int) -> int:
    """With its workers'."""
    total = 0
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):  # a process may end at any moment
            parent = (folder / "stat").read_text().rpartition(")")[2].split()[1]
            if str(build) in (folder.name, parent):
                total += int((folder / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) << 10
    return total


def measure(source: Path, index: Path) -> Cost:
    command = [sys.executable, "-m", "minisearch", "index", source, "--index", index]
    before, started, peak = os.times(), time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as build:
        while build.poll() is None:
            peak = max(peak, memory_of(build.pid))
            time.sleep(_SAMPLE_SECONDS)
    if build.returncode:
        raise SystemExit(f"The build of {source} failed.")
    return Cost(time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4]), peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000], metavar="PAGES")
    parser.add_argument("--folder", action="store_true", help="write HTML files, not a WARC file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave each index in DIR/PAGES")
    options = parser.parse_args()
    write, name = (generated.write_folder, "site") if options.folder else (generated.write_warc, "site.warc")
    print_header(["Pages", "s", "CPU s", "µs a page", "To the first", "Peak GB", "Index GB"])
    first_pace = 0.0
    for turn, count in enumerate([1000, *options.sizes]):  # the first build compiles the kernels
        with tempfile.TemporaryDirectory() as scratch:
            index = options.keep / str(count) if options.keep and turn else Path(scratch, "index")
            write(Path(scratch, name), count, options.seed)
            cost = measure(Path(scratch, name), index)
            size = sum(path.stat().st_size for path in index.rglob("*") if path.is_file())
        if turn:
            pace = cost.seconds / count * 1e6
            first_pace = first_pace or pace
            times = (f"{each:.0f}" for each in (cost.seconds, cost.cpu_seconds, pace))
            ratios = (f"{each:.2f}" for each in (pace / first_pace, cost.peak_bytes / 1e9, size / 1e9))
            print_row([f"{count:,}", *times, *ratios])


if __name__ == "__main__":
    with keep_bytecode():
        main()
