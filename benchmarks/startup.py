"""Times commands as whole processes, with kernels and bytecode already compiled.

usage: python -m benchmarks.startup [SITE | passages | INDEX]...
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import minisearch
from benchmarks.common import print_header, print_row, site_folder
from benchmarks.passages import passages_file
from minisearch.index.generations import POINTER

ROUNDS = 7
ENGLISH = "A connection pool keeps database connections open. Reusing a connection saves a handshake."
CHINESE = "搜索引擎是一种信息检索系统。网络搜索引擎帮助人们查找万维网上的信息。"


def seconds(arguments: list[str], scratch: str) -> str:
    """The median, after a run that fills every cache."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
    command, times = [sys.executable, "-m", "minisearch", *arguments], []
    for _ in range(1 + ROUNDS):
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
        times.append(time.perf_counter() - started)
    return f"{statistics.median(times[1:]):.2f}"


def index_of(name: str, scratch: str) -> Path:
    if Path(name, POINTER).exists():
        return Path(name)
    index = Path(tempfile.mkdtemp(dir=scratch))
    minisearch.build_index(passages_file() if name == "passages" else site_folder(name), index)
    return index


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_header(["Command", "Seconds"])
        for label, arguments in {
            "--help": ["--help"],
            "keywords": ["keywords", ENGLISH],
            "keywords, Chinese": ["keywords", CHINESE],
            "summarize": ["summarize", ENGLISH],
        }.items():
            print_row([label, seconds(arguments, scratch)])
        print_header(["Index", "Pages", "MB", "search s", "Chinese search s", "similar s", "check s"])
        for name in names:
            index = index_of(name, scratch)
            stats = minisearch.index_stats(index)
            page = minisearch.open_index(index).reader.catalogue.ids[stats.pages // 2]
            commands = ["search", "connection pool"], ["search", "如何插入表格"], ["similar", page], ["check"]
            times = [seconds([*command, "--index", str(index)], scratch) for command in commands]
            print_row([name, f"{stats.pages:,}", f"{stats.bytes / 1e6:.1f}", *times])


if __name__ == "__main__":
    main(sys.argv[1:] or ["python", "jdk", "passages"])
