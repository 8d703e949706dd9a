"""Tells whether a generation's files are as they were written.

Kernels do not check bounds, so they must never see a damaged array. But reading every file would make a
large index slow to open. So opening reads a fixed number of bytes, and trusts each file beyond that only
while the file system shows that nothing has written to it since it was last read in full.
"""

import contextlib
import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs
import xxhash

ALWAYS_READ_BYTES = 32 << 20
# A file's times move in ticks, so a second write that soon after the first might not show.
_SETTLED_NANOSECONDS = 50_000_000


class Seal(NamedTuple):
    size: int
    checksum: str


class Damage(NamedTuple):
    path: Path
    problem: str  # reads on from the file's name


def seal_files(folder: Path) -> dict[str, Seal]:
    """Of a generation that has just been written, which then need not be read again when it is opened."""
    seals, states = {}, {}
    for path in sorted(folder.iterdir()):
        state = _state(path)
        seals[path.name] = Seal(path.stat().st_size, _checksum(path))
        states[path.name] = state and f"{seals[path.name].checksum} {state}"
    if trusted := {states[name] for name in _beyond_budget(seals)} - {""}:
        _remember(folder, trusted)
    return seals


def damaged_files(folder: Path, seals: Mapping[str, Seal]) -> Iterator[Damage]:
    """Reads everything."""
    for name, seal in seals.items():
        if problem := _problem(folder / name, seal):
            # Whatever changed it may have left no other trace, and it must not be trusted again.
            with contextlib.suppress(OSError):
                _memory_of(folder).unlink()
            yield Damage(folder / name, problem)


def first_damage(folder: Path, seals: Mapping[str, Seal]) -> Damage | None:
    """Reads only the smallest files, and any others that are not known to be untouched."""
    large = _beyond_budget(seals)
    remembered = _recall(folder) if large else set()
    states = {name: f"{seals[name].checksum} {state}" for name in large if (state := _state(folder / name))}
    doubtful = {name: seal for name, seal in seals.items() if states.get(name) not in remembered}
    damage = next(damaged_files(folder, doubtful), None)
    if not damage and not remembered.issuperset(states.values()):
        _remember(folder, set(states.values()))
    return damage


def _beyond_budget(seals: Mapping[str, Seal]) -> list[str]:
    names, total = [], 0
    for name in sorted(seals, key=seals.__getitem__):
        total += seals[name].size
        if total > ALWAYS_READ_BYTES:
            names.append(name)
    return names


def _problem(path: Path, seal: Seal) -> str:
    try:
        if (size := path.stat().st_size) < seal.size:
            return f"is truncated, to {size:,} of its {seal.size:,} bytes"
        return "" if Seal(size, _checksum(path)) == seal else "has changed since it was written"
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def _checksum(path: Path) -> str:
    digest = xxhash.xxh3_64()
    with path.open("rb", buffering=0) as file:
        while piece := file.read(1 << 18):
            digest.update(piece)
    return digest.hexdigest()


def _state(path: Path) -> str:
    """What any write to the file, or any other file in its place, would change. Empty if it is not sure."""
    try:
        status = path.stat()
    except OSError:
        return ""
    if abs(time.time_ns() - status.st_ctime_ns) < _SETTLED_NANOSECONDS:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def cache_path(purpose: str, index: Path) -> Path:
    """A place in the user's cache for something about an index, which may itself be read-only."""
    name = xxhash.xxh3_64_hexdigest(os.fsencode(index.resolve()))
    return platformdirs.user_cache_path("minisearch") / purpose / name


def _memory_of(folder: Path) -> Path:
    """One file for each index, which its next generation takes over."""
    return cache_path("verified", folder.parent).with_suffix(".json")


def _recall(folder: Path) -> set[str]:
    try:
        return msgspec.json.decode(_memory_of(folder).read_bytes(), type=set[str])
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return set()


def _remember(folder: Path, states: set[str]) -> None:
    """If this fails or is cut short, the files are only read again."""
    path = _memory_of(folder)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(states))
