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


def print_times(commands: dict[str, list[object]]) -> None:
    """Medians. The commands take turns, after a round that compiles any kernels."""
    times: dict[str, list[float]] = {label: [] for label in commands}
    counts = {}
    for _ in range(1 + ROUNDS):
        for label, arguments in commands.items():
            command = [sys.executable, "-m", "minisearch", *map(str, arguments), "--json"]
            start = time.perf_counter()
            printed = subprocess.run(command, check=True, capture_output=True).stdout
            times[label].append(time.perf_counter() - start)
            result = json.loads(printed)
            counts[label] = result.get("tried") or len(result["means"])
    for label, seconds in times.items():
        print_row([label, counts[label], f"{statistics.median(seconds[1:]):.1f}"])


def main() -> None:
    evaluate = ["eval", SHARED / "data/collections/cranfield"]
    mixed = [
        *("-s", "bm25f k1=1,2 b=0.5,0.75", "-s", "bm25 k1=1,2 b=0.5,0.75", "-s", "dfr title=1,2,4"),
        *("-s", "scorer=tfidf,ntc,ltc,atc,btc,dtc,lnc.ltc,lnc.ntc,thorough"),
    ]
    print_header(["Experiment", "Configurations", "Seconds"])
    print_times(
        {
            "Cranfield, Whoosh": [*evaluate, "-s", "whoosh"],
            "Cranfield, k1 and b": [*evaluate, "--sweep", "k1=0.6,1.2,2,3,5 b=0.3,0.5,0.75,0.9"],
            "Cranfield, mixed scorers": [*evaluate, *mixed],
        }
    )
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        minisearch.build_index(site_folder("postgresql"), index)
        tune = ["tune", "--index", index]
        print_times(
            {
                "Tuning postgresql on judged queries": [*tune, SHARED / "data/sites/postgresql"],
                "Tuning postgresql on link text": tune,
            }
        )


if __name__ == "__main__":
    main()
