"""Runs a module's cases in a process whose memory and time are capped."""

import json
import os
import subprocess
import sys
from pathlib import Path

SPARE_MEMORY = 400 << 20
CPU_SECONDS = 10  # for each case


def outcomes_of(module, *arguments):
    """What each of the module's cases said. The one that broke a cap, and all after it, are missing."""
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}  # each reserves address space
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=Path(__file__).parent.parent,
        env=os.environ | one_thread,
        stdout=subprocess.PIPE,
        check=False,
    )
    return dict(map(json.loads, done.stdout.splitlines()))


def run_capped(cases):
    import resource
    import time

    import minisearch

    for name, case in cases.items():
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        caps = {
            resource.RLIMIT_AS: used + SPARE_MEMORY,
            resource.RLIMIT_CPU: time.process_time() + CPU_SECONDS,
        }
        for kind, cap in caps.items():
            resource.setrlimit(kind, (int(cap), resource.getrlimit(kind)[1]))
        try:
            outcome = f"answered: {case()}"
        except (minisearch.MinisearchError, MemoryError) as error:
            outcome = f"{type(error).__name__}: {error}"
        print(json.dumps([name, outcome[:300]]), flush=True)
