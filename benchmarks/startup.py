"""Times commands as whole processes: on the very first run, and with kernels and bytecode compiled.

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
from benchmarks.common import keep_bytecode, print_header, print_row, site_folder
from benchmarks.passages import passages_file
from minisearch.bundled import FIXTURES
from minisearch.index.generations import POINTER

ROUNDS = 7
ENGLISH = "A connection pool keeps database connections open. Reusing a connection saves a handshake."
CHINESE = "搜索引擎是一种信息检索系统。网络搜索引擎帮助人们查找万维网上的信息。"


def seconds(arguments: list[str]) -> str:
    """The median, after a run that fills every cache."""
    command, times = [sys.executable, "-m", "minisearch", *arguments], []
    for _ in range(1 + ROUNDS):
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return f"{statistics.median(times[1:]):.2f}"


def seconds_to_answer(arguments: list[str], cache: str) -> float:
    command, started = [sys.executable, "-m", "minisearch", *arguments], time.perf_counter()
    environment = os.environ | {"XDG_CACHE_HOME": cache, "NUMBA_CACHE_DIR": ""}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment) as run:
        is_serving = any(line.startswith(b"Open ") for line in run.stderr)
        elapsed = time.perf_counter() - started
        if is_serving:
            run.terminate()
    if run.returncode and not is_serving:
        raise SystemExit(f"{arguments[0]} failed.")
    return elapsed


def first_runs(scratch: str) -> None:
    """With no kernel compiled, except that `search` has what `index` left."""
    seconds_to_answer(["demo", "--port", "0"], f"{scratch}/unused")  # for the compiler's own bytecode
    print_header(["First run", "Seconds"])
    index = ["--index", f"{scratch}/first"]
    for arguments, cache in (
        (["index", str(FIXTURES), *index], "commands"),
        (["search", "LeBron", *index], "commands"),
        (["demo", "--port", "0"], "demo"),
    ):
        print_row([arguments[0], f"{seconds_to_answer(arguments, f'{scratch}/{cache}'):.1f}"])


def index_of(name: str, scratch: str) -> Path:
    if Path(name, POINTER).exists():
        return Path(name)
    index = Path(tempfile.mkdtemp(dir=scratch))
    minisearch.build_index(passages_file() if name == "passages" else site_folder(name), index)
    return index


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch, keep_bytecode():
        first_runs(scratch)
        print_header(["Command", "Seconds"])
        for label, arguments in {
            "--help": ["--help"],
            "keywords": ["keywords", ENGLISH],
            "keywords, Chinese": ["keywords", CHINESE],
            "summarize": ["summarize", ENGLISH],
        }.items():
            print_row([label, seconds(arguments)])
        print_header(["Index", "Pages", "MB", "search s", "Chinese search s", "similar s", "check s"])
        for name in names:
            index = index_of(name, scratch)
            stats = minisearch.index_stats(index)
            page = minisearch.open_index(index).reader.catalogue.ids[stats.pages // 2]
            commands = ["search", "connection pool"], ["search", "如何插入表格"], ["similar", page], ["check"]
            times = [seconds([*command, "--index", str(index)]) for command in commands]
            print_row([name, f"{stats.pages:,}", f"{stats.bytes / 1e6:.1f}", *times])


if __name__ == "__main__":
    main(sys.argv[1:] or ["python", "jdk", "passages"])
