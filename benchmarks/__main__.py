"""Runs every benchmark in turn, or those named, each in a process of its own.

usage: python -m benchmarks [NAME...]
"""

import pkgutil
import subprocess
import sys
from pathlib import Path

_SUPPORT = {"__main__", "common", "generated", "passages", "whoosh_site"}


def main() -> None:
    names = [
        found.name
        for found in pkgutil.iter_modules([str(Path(__file__).parent)])
        if found.name not in _SUPPORT
    ]
    if unknown := set(sys.argv[1:]) - set(names):
        raise SystemExit(f"There is no benchmark {min(unknown)}. There are: {', '.join(names)}.")
    failed = []
    for name in sys.argv[1:] or names:
        print(f"\n## {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
