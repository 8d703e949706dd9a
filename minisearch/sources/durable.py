"""Makes files and their names outlast a power cut."""

import contextlib
import errno
import os
import sys
from pathlib import Path


def sync(path: Path) -> None:
    """A file's bytes, or the names in a folder."""
    is_folder = path.is_dir()
    if is_folder and sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync stops at the drive's own cache
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    except OSError as error:
        if not is_folder or error.errno not in (errno.EINVAL, errno.EROFS):  # some systems sync no folders
            raise
    finally:
        os.close(descriptor)


def sync_parents(path: Path) -> None:
    """All of them, as any may have been made by a run that was killed before it could do this."""
    for parent in path.resolve().parents:
        with contextlib.suppress(PermissionError):
            sync(parent)


def replace(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(path)
    sync(path.parent)
