"""An index folder: write-once generations, and one pointer that a rename switches between them."""

import contextlib
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import xxhash

from minisearch.errors import StorageError
from minisearch.graph.mends import Mends
from minisearch.index.derivation import Derivation, current_derivation
from minisearch.index.integrity import Damage, Seal, cache_path, seal_files
from minisearch.sources import durable
from minisearch.sources.source import Source

FORMAT = 1
POINTER = "minisearch.json"
CRAWLS = "crawls"  # the folder of crawl archives, which no build ever deletes
_POINTER_DRAFT = "minisearch.json.new"
_LOCK = "minisearch.lock"
_GENERATION = re.compile(r"generation-\d+")
_PLAIN_NAME = re.compile(r"\w[\w.-]*")
_POINTER_OPENING = b'{\n  "checksum": "%b",'  # of all the bytes that follow
_POINTER_OPENING_BYTES = len(_POINTER_OPENING % bytes(16))


class Manifest(msgspec.Struct):
    """What the pointer file holds."""

    format: int = FORMAT
    generation: int = 0  # 0 until the first build finishes
    sources: list[Source] = []
    stamp: str = ""  # of the sources' state when they were read; empty if unknown
    recipe: str = ""  # of the code that read them
    mends: Mends = Mends()
    derivation: Derivation = Derivation()
    files: dict[str, Seal] = {}

    @property
    def is_outdated(self) -> bool:
        """Whether its derived files would give wrong answers here."""
        return self.derivation != current_derivation()

    def folder(self, index: Path) -> Path:
        return index / f"generation-{self.generation}"


class _Versioned(msgspec.Struct):
    format: int


class DamagedPointerError(StorageError):
    """Without its pointer an index does not know its sources, so no build can mend it."""

    advice = (
        "Restore that file from a copy, or index the sources into a new folder, "
        f"naming any archives in {CRAWLS}/ among them."
    )

    def __init__(self, index: Path, problem: str) -> None:
        self.damage = Damage(index / POINTER, problem)
        super().__init__(f"The index is damaged: {index / POINTER} {problem}. {self.advice}")


def read_manifest(index: Path) -> Manifest:
    """The manifest of the published generation, or an empty one if there is none."""
    try:
        data = (index / POINTER).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        if (index / _LOCK).exists() and any(index.glob("generation-*")):
            raise DamagedPointerError(index, "is missing") from None
        return Manifest()
    except OSError as error:
        raise StorageError(f"Cannot read {index / POINTER}: {error.strerror}") from error
    try:
        is_whole = data == _sealed(data[_POINTER_OPENING_BYTES:])
        found = msgspec.json.decode(data, type=_Versioned).format
        # Another format may seal its pointer differently, unless the number itself is what was damaged.
        rest = data[_POINTER_OPENING_BYTES:].replace(b'"format": %d' % found, b'"format": %d' % FORMAT, 1)
        if found != FORMAT and not _sealed(rest).startswith(data[:_POINTER_OPENING_BYTES]):
            raise StorageError(
                f"The index at {index} has format {found} and this minisearch reads format {FORMAT}. "
                "Upgrade minisearch."
            )
        if not is_whole:
            raise DamagedPointerError(index, "has changed since it was written")
        manifest = msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedPointerError(index, "is truncated or has changed since it was written") from error
    if stray := _stray_paths(manifest):
        raise DamagedPointerError(index, f"names {stray[0]!r}, which is outside its folder")
    return _with_paths(manifest, _from_index, index)


def _stray_paths(manifest: Manifest) -> list[str]:
    archives = [source.path for source in manifest.sources if source.path.startswith(f"{CRAWLS}/")]
    files = [name for name in manifest.files if not _PLAIN_NAME.fullmatch(name)]
    return files + [path for path in archives if ".." in re.split(r"[/\\]", path)]


def read_published(index: Path) -> Manifest:
    manifest = read_manifest(index)
    if not manifest.generation:
        raise StorageError(f"There is no index at {index}. Build one with `minisearch index FOLDER`.")
    return manifest


def _sealed(rest: bytes) -> bytes:
    return _POINTER_OPENING % xxhash.xxh3_64_hexdigest(rest).encode() + rest


def _with_paths(manifest: Manifest, convert: Callable[[str, Path], str], index: Path) -> Manifest:
    sources = [msgspec.structs.replace(each, path=convert(each.path, index)) for each in manifest.sources]
    return msgspec.structs.replace(manifest, sources=sources)


def _to_index(path: str, index: Path) -> str:
    """A crawl archive is remembered by its place in the index, so that the folder can be moved."""
    crawls = index.resolve() / CRAWLS
    return f"{CRAWLS}/{Path(path).relative_to(crawls).as_posix()}" if crawls in Path(path).parents else path


def _from_index(path: str, index: Path) -> str:
    return str(index.resolve() / path) if path.startswith(f"{CRAWLS}/") else path


@contextlib.contextmanager
def writing(index: Path) -> Iterator[Manifest]:
    """Hold the index's write lock, and afterwards remove every generation but the published one."""
    with _locked(index) as is_new:
        try:
            yield _clear_debris(index)
        finally:
            if not _clear_debris(index).generation and is_new and not (index / CRAWLS).exists():
                shutil.rmtree(index, ignore_errors=True)


@contextlib.contextmanager
def _locked(index: Path) -> Iterator[bool]:
    """Yields whether the folder had to be created."""
    import filelock

    try:
        _refuse_foreign(index)
        is_new = not index.exists()
        index.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(index / _LOCK, blocking=False):
            if not (index / POINTER).exists():
                durable.sync_parents(index)
                _switch(index, Manifest())  # marks the folder as ours before any generation is in it
            yield is_new
    except filelock.Timeout:
        raise StorageError(f"Another process is writing the index at {index}. Try again later.") from None
    except OSError as error:
        raise StorageError(f"Cannot write the index at {index}: {error.strerror or error}") from error


def publish(index: Path, manifest: Manifest) -> None:
    """Make a finished generation durable, then current."""
    folder = manifest.folder(index)
    for path in sorted(folder.iterdir()):
        durable.sync(path)
    manifest.files, manifest.derivation = seal_files(folder), current_derivation()
    durable.sync(folder)
    durable.sync(index)
    _switch(index, manifest)
    shutil.rmtree(cache_path("derived", index), ignore_errors=True)  # any stand-in for the last generation


def _refuse_foreign(index: Path) -> None:
    if index.exists() and not index.is_dir():
        raise StorageError(f"{index} is a file. An index needs a folder of its own.")
    names = {entry.name for entry in index.iterdir()} if index.exists() else set()
    read_manifest(index)
    if POINTER not in names and names - {_LOCK, _POINTER_DRAFT}:
        raise StorageError(f"{index} holds files that are not an index. Choose a new or empty folder.")


def _switch(index: Path, manifest: Manifest) -> None:
    draft = index / _POINTER_DRAFT
    text = msgspec.json.format(msgspec.json.encode(_with_paths(manifest, _to_index, index)))
    draft.write_bytes(_sealed(text.removeprefix(b"{")))
    durable.replace(draft, index / POINTER)


def _clear_debris(index: Path) -> Manifest:
    current = read_manifest(index)
    for draft in (index / _POINTER_DRAFT, *index.glob(f"{CRAWLS}/*.warc.new")):
        draft.unlink(missing_ok=True)
    for entry in index.iterdir():
        if _GENERATION.fullmatch(entry.name) and entry != current.folder(index):
            # Whoever switched the pointer may have failed to sync it, and a power cut would switch it back.
            durable.sync(index)
            # Open readers keep their maps. Where the system forbids this, a later build tries again.
            shutil.rmtree(entry, ignore_errors=True)
    return current
