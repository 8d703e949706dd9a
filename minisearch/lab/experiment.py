"""An experiment's description, and the TOML file that keeps it."""

import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomlkit

from minisearch.errors import UsageError
from minisearch.files import replace_file
from minisearch.lab.measures import DEFAULT_MEASURES
from minisearch.lab.systems import is_built_in, split_system
from minisearch.settings import read_text

MAX_DEPTH = 100_000


class Experiment(msgspec.Struct, frozen=True, omit_defaults=True):
    collections: list[str] = []
    index: str | None = None
    anchors: Annotated[int, msgspec.Meta(ge=1)] | None = None  # how many queries to make from link text
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    settings: str | None = None
    systems: list[str] = []
    baseline: str | None = None
    measures: list[str] = []
    depth: Annotated[int, msgspec.Meta(ge=1, le=MAX_DEPTH)] | None = None
    fail_under: dict[str, float] = {}
    sweep: dict[str, Any] = {}

    def changed(self, **options: object) -> "Experiment":
        """With those of the options that have a value."""
        given = {name: value for name, value in options.items() if value not in (None, (), [], {})}
        return _checked(msgspec.structs.asdict(self) | given, "The experiment")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Paths are kept relative to the file, so that it can be moved with its data."""
        path = Path(path)
        check_experiment_path(path)
        moved = self._with_paths(lambda each: _relative(each, path.absolute().parent))
        with replace_file(path) as file:
            tomlkit.dump({"collections": [], **msgspec.to_builtins(moved)}, file)

    def _with_paths(self, move: Callable[[str], str]) -> "Experiment":
        def moved_system(system: str) -> str:
            base, parameters = split_system(system)
            return system if is_built_in(base) else f"{move(base)} {parameters}".strip()

        return msgspec.structs.replace(
            self,
            collections=list(map(move, self.collections)),
            index=self.index and move(self.index),
            settings=self.settings and move(self.settings),
            systems=list(map(moved_system, self.systems)),
            baseline=self.baseline and moved_system(self.baseline),
        )


def is_experiment(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".toml"


def read_experiment(path: str | os.PathLike[str]) -> Experiment:
    try:
        table = tomllib.loads(read_text(Path(path)))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from error
    if not table:
        raise UsageError(f"{path} is empty. An experiment names its collections or systems.")
    for key in table.get("sweep", {}) if isinstance(table.get("sweep"), dict) else ():
        if key in Experiment.__struct_fields__:
            raise UsageError(f"{path}: move `{key}` to the top of the file, above [sweep].")
    experiment = _checked(table, str(path))
    return experiment._with_paths(lambda each: os.path.normpath(Path(path).parent / each))


def check_experiment_path(path: Path) -> None:
    """A slip of the hand must not put an experiment in place of the settings."""
    if not is_experiment(path):
        raise UsageError(f"An experiment's name must end in .toml, and {path} does not.")
    if not path.absolute().parent.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {path.parent}.")
    try:
        if path.exists() and path.stat().st_size:
            read_experiment(path)
    except UsageError as error:
        raise UsageError(f"{path} exists and is not an experiment, so it will not be replaced.") from error


def _checked(table: dict[str, Any], source: str) -> Experiment:
    if unknown := sorted(table.keys() - set(Experiment.__struct_fields__)):
        options = ", ".join(Experiment.__struct_fields__)
        raise UsageError(f"{source}: unknown option `{unknown[0]}`. An experiment has: {options}.")
    for name in ("collections", "systems", "measures"):
        if isinstance(table.get(name), str):
            table[name] = [table[name]]
    if not isinstance(table.get("fail_under", {}), Mapping):
        table["fail_under"] = {"": table["fail_under"]}
    try:
        experiment = msgspec.convert(table, Experiment)
    except msgspec.ValidationError as error:
        raise UsageError(f"{source}: {error}") from error
    leading = (experiment.measures or DEFAULT_MEASURES)[0]
    floors = {measure or leading: floor for measure, floor in experiment.fail_under.items()}
    return msgspec.structs.replace(experiment, fail_under=floors)


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return Path(path).absolute().as_posix()
