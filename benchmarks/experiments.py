"""How long experiments take, as whole commands: a sweep against one run of Whoosh, and tuning.

usage: python -m benchmarks.experiments
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import minisearch
from benchmarks.common import SHARED, print_header, print_row, site_folder

ROUNDS = 3


def seconds(*arguments: object) -> tuple[float, dict]:
    """The median time, after a run that compiles any kernels, and what the command printed."""
    command, times = [sys.executable, "-m", "minisearch", *map(str, arguments), "--json"], []
    for _ in range(1 + ROUNDS):
        start = time.perf_counter()
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]), json.loads(printed)


def main() -> None:
    cranfield = SHARED / "data/collections/cranfield"
    print_header(["Experiment", "Configurations", "Seconds"])
    for label, options in {
        "Cranfield, Whoosh": ["-s", "whoosh"],
        "Cranfield, bm25f": ["--sweep", "k1=0.6,1.2,2,3,5 b=0.3,0.5,0.75,0.9"],
        "Cranfield, mixed scorers": [
            *("-s", "bm25f k1=1,2 b=0.5,0.75", "-s", "bm25 k1=1,2 b=0.5,0.75", "-s", "dfr title=1,2,4"),
            *("-s", "scorer=tfidf,ntc,ltc,atc,btc,dtc,lnc.ltc,lnc.ntc,thorough"),
        ],
    }.items():
        took, printed = seconds("eval", cranfield, *options)
        print_row([label, len(printed["means"]), f"{took:.1f}"])
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        minisearch.build_index(site_folder("postgresql"), index)
        for label, queries in {"judged queries": [SHARED / "data/sites/postgresql"], "link text": []}.items():
            took, printed = seconds("tune", *queries, "--index", index)
            print_row([f"Tuning postgresql on {label}", printed["tried"], f"{took:.1f}"])


if __name__ == "__main__":
    main()
