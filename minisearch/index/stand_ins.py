"""A copy, derived afresh, that is searched in place of an index that another release or library derived.

The index itself is left alone: it may be read-only, or in use by the release that built it.
"""

import contextlib
import logging
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import filelock
import msgspec
import xxhash

from minisearch.errors import StorageError
from minisearch.index.build import rebuild_from_store
from minisearch.index.derivation import current_derivation
from minisearch.index.generations import Manifest, read_manifest, read_published
from minisearch.index.integrity import cache_path, first_damage


@contextlib.contextmanager
def stand_in(index: Path, manifest: Manifest) -> Iterator[Path]:
    """Yields a generation's folder, whose files must be mapped before the block ends."""
    with _own_folder(index) as folder:
        copy = folder / xxhash.xxh3_64_hexdigest(msgspec.json.encode((manifest, current_derivation())))
        if not _is_whole(copy):
            logging.getLogger("minisearch").warning(
                "The index at %s was built with another version of minisearch or of its libraries. "
                "Deriving a copy from its stored pages. `minisearch check --repair` updates the original.",
                index,
            )
            shutil.rmtree(folder, ignore_errors=True)
            rebuild_from_store(index, copy, jobs=1)  # whoever opens an index does not expect to be forked
            if read_manifest(index) != manifest:
                shutil.rmtree(folder, ignore_errors=True)
                raise StorageError(f"The index at {index} was replaced while it was being read.")
        yield read_published(copy).folder(copy)


@contextlib.contextmanager
def _own_folder(index: Path) -> Iterator[Path]:
    """In the user's cache, once any other opener has finished with it. Failing that, a temporary one."""
    folder = cache_path("derived", index)
    with contextlib.ExitStack() as held:
        try:
            folder.parent.mkdir(0o700, parents=True, exist_ok=True)  # the pages may be private
            held.enter_context(filelock.FileLock(folder.with_suffix(".lock")))
        except OSError:
            temporary = tempfile.TemporaryDirectory(prefix="minisearch-", ignore_cleanup_errors=True)
            folder = Path(held.enter_context(temporary), "derived")
        yield folder


def _is_whole(copy: Path) -> bool:
    try:
        manifest = read_published(copy)
    except StorageError:
        return False
    return first_damage(manifest.folder(copy), manifest.files) is None
