"""Watches every change that this process makes below a folder, and lets a test fail any of them."""

import contextlib
import io
import os
from pathlib import Path
from typing import NamedTuple

import pytest


class Step(NamedTuple):
    kind: str  # create, write, sync, rename, mkdir or delete
    path: Path
    target: Path | None = None  # of a rename


@contextlib.contextmanager
def watching(root, before):
    """Calls `before(step)` ahead of each step. Syncs are reported, but skipped for speed."""
    opened, real_open, real_os_open = {}, io.open, os.open

    def place(path, dir_fd=None):
        return Path(path).absolute() if dir_fd is None else opened[dir_fd] / path

    def report(kind, path, target=None):
        if path.is_relative_to(root):
            before(Step(kind, path, target))

    class WatchedFile(io.FileIO):
        def write(self, data):
            """In two halves, as a write can be cut short."""
            data = memoryview(data).cast("B")
            written = super().write(data[: len(data) // 2])
            report("write", place(self.name))
            return written + super().write(data[written:])

    def open_file(path, mode="r", *arguments, **options):
        if "b" not in mode or "r" in mode or isinstance(path, int) or not place(path).is_relative_to(root):
            return real_open(path, mode, *arguments, **options)
        if not place(path).exists():
            report("create", place(path))
        return (io.BufferedRandom if "+" in mode else io.BufferedWriter)(WatchedFile(path, mode))

    def open_descriptor(path, *arguments, dir_fd=None, **options):
        descriptor = real_os_open(path, *arguments, dir_fd=dir_fd, **options)
        opened[descriptor] = place(path, dir_fd)
        return descriptor

    def reporting(kind, function, is_change):
        def watched(path, *arguments, **options):
            if is_change(at := place(path, options.get("dir_fd"))):
                report(kind, at, *(map(place, arguments) if kind == "rename" else ()))
            return function(path, *arguments, **options)

        return watched

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(io, "open", open_file)
        patch.setattr(os, "open", open_descriptor)
        patch.setattr(os, "fsync", lambda descriptor: report("sync", opened[descriptor]))
        patch.setattr(os, "mkdir", reporting("mkdir", os.mkdir, lambda path: not path.exists()))
        for name, kind in {"replace": "rename", "unlink": "delete", "rmdir": "delete"}.items():
            patch.setattr(os, name, reporting(kind, getattr(os, name), Path.exists))
        yield
