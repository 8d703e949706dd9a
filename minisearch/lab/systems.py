"""What an experiment compares. A system is named by a short string: `bm25f title=3 link_weight=0`."""

import difflib
import itertools
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from minisearch.errors import UsageError
from minisearch.graph.mends import Mends
from minisearch.page import FIELDS
from minisearch.ranking.scorers import Scorer, choose_scorer, named_scorer
from minisearch.ranking.selection import check_selection
from minisearch.settings import MAX_WEIGHT, Settings, read_settings

DEFAULT, STOCK = "default", "stock"  # with the index's settings, and without
WHOOSH_SCORERS = {"whoosh": "bm25f", "whoosh-tfidf": "tfidf"}
MENDS: tuple[str, ...] = Mends.__struct_fields__
MAX_SYSTEMS = 1000

Value = float | str | bool
SystemLike = str | os.PathLike[str] | Scorer
Sweep = Mapping[str, Iterable[Value] | Value]

_WEIGHT = (0.0, float(MAX_WEIGHT))
_RANGES = {"link_weight": _WEIGHT, "k1": (0.001, MAX_WEIGHT), "b": (0, 1), "damping": (0, 0.999)}
_RANGES |= dict.fromkeys(FIELDS, _WEIGHT)
_SWITCHES = ("mends", *MENDS, "correct")
_PARAMETERS = ("scorer", *_RANGES, "terms", *_SWITCHES)
_POSITIONS = {"on": True, "true": True, "off": False, "false": False}
_FIRST_PARAMETER = re.compile(r"(?:^|\s+)(?=[\w.-]+\s*=)")


@dataclass(frozen=True)
class System:
    base: str
    parameters: Mapping[str, Value] = field(default_factory=dict)
    settings: Settings | None = None  # in place of the index's
    scorer: Scorer | None = None  # made in Python
    run_file: Path | None = None

    @property
    def name(self) -> str:
        return " ".join([self.base, *(f"{key}={_shown(value)}" for key, value in self.parameters.items())])

    @property
    def mends(self) -> dict[str, bool]:
        """Those that it switches."""
        switches = dict.fromkeys(MENDS, self.parameters["mends"]) if "mends" in self.parameters else {}
        switches |= {name: self.parameters[name] for name in MENDS if name in self.parameters}
        return {name: bool(is_on) for name, is_on in switches.items()}

    def number(self, parameter: str) -> float | None:
        return float(self.parameters[parameter]) if parameter in self.parameters else None

    def changed(self, **parameters: Value) -> "System":
        merged = {**self.parameters, **parameters}
        if "scorer" in merged and self.settings is None:
            return replace(_named(str(merged.pop("scorer"))), parameters=merged)
        return replace(self, parameters=merged)

    def takes(self, parameter: str, settings: Settings) -> bool:
        """Whether the parameter makes a difference to this system."""
        if self.run_file:
            return False
        if self.base in WHOOSH_SCORERS:
            return parameter in ("link_weight", "damping")
        scorer = self._first_scorer(settings)
        if parameter in FIELDS:
            return scorer.uses_fields
        unused = ("k1", "b") if scorer.scheme else ("b",) if scorer.divergence else ()
        return parameter not in unused

    def full_scorer(self, settings: Settings) -> Scorer:
        scorer = self._first_scorer(settings)
        numbers = {"k1": scorer.k1, "b": scorer.b, **scorer.weights}
        numbers |= {name: float(value) for name, value in self.parameters.items() if name in numbers}
        terms = str(self.parameters.get("terms", scorer.terms or "all"))
        k1, b = numbers.pop("k1"), numbers.pop("b")
        return replace(scorer, k1=k1, b=b, weights=numbers, terms="" if terms == "all" else terms)

    @property
    def _takes_scorer_from_settings(self) -> bool:
        return self.base == DEFAULT or self.settings is not None

    def _first_scorer(self, settings: Settings) -> Scorer:
        settings = self.settings or settings
        name = (
            self.parameters.get("scorer", settings.scorer) if self._takes_scorer_from_settings else self.base
        )
        return self.scorer or choose_scorer(str(name), settings)


def read_systems(named: Iterable[SystemLike], sweep: Sweep, settings: Settings) -> list[System]:
    """Each system with every combination of its own lists of values, and of the sweep's that it takes."""
    lists = dict(itertools.starmap(_read_values, sweep.items()))
    systems: dict[str, System] = {}
    unused = set(lists)
    for system in itertools.chain.from_iterable(_listed(each, settings) for each in named):
        for variant in _combinations(system, lists, settings):
            unused -= {key for key in lists if variant.takes(key, settings)}
            if systems.setdefault(variant.name, variant) != variant:
                raise UsageError(f"Two different systems are named {variant.name!r}.")
            _check_count(len(systems))
    if unused:
        raise UsageError(f"None of the systems has {min(unused)} to sweep.")
    return list(systems.values())


def read_sweep(text: str) -> dict[str, list[Value]]:
    """`k1=1,2 b=0.5` as a table."""
    lists: dict[str, list[str]] = {}
    for word in re.sub(r"\s*([=,])\s*", r"\1", text).split():
        key, equals, values = word.partition("=")
        if not equals:
            raise UsageError(f"Expected NAME=VALUE or NAME=VALUE,VALUE, as in link_weight=0,1, not {word!r}.")
        lists.setdefault(key, []).extend(values.split(","))
    return dict(itertools.starmap(_read_values, lists.items()))


def split_system(text: str) -> tuple[str, str]:
    """Its scorer or file, and its parameters."""
    base, *parameters = [text] if _is_file(text) else _FIRST_PARAMETER.split(text.strip(), maxsplit=1)
    return base or DEFAULT, "".join(parameters)


def is_built_in(base: str) -> bool:
    try:
        _named(base)
    except UsageError:
        return False
    return True


def _listed(wanted: SystemLike, settings: Settings) -> Iterator[System]:
    if isinstance(wanted, Scorer):
        yield System(wanted.name, scorer=wanted)
        return
    if not isinstance(wanted, str):
        yield _of_file(Path(wanted))
        return
    base, parameters = split_system(wanted)
    is_path = not is_built_in(base) and (_is_file(base) or re.search(r"[/\\]|\.(toml|run|txt|trec)$", base))
    lists = read_sweep(parameters)
    for system in _combinations(_of_file(Path(base)) if is_path else _named(base), lists, settings):
        for key in lists:
            if key != "scorer" and not system.takes(key, settings):
                raise UsageError(f"{system.base} has no {key} to set.")
        yield system


def _combinations(system: System, lists: dict[str, list[Value]], settings: Settings) -> Iterator[System]:
    """The scorer is settled first, since it decides which of the others count."""
    scorers = lists.get("scorer") if system.takes("scorer", settings) else None
    for start in [system.changed(scorer=name) for name in scorers] if scorers else [system]:
        taken = {key: each for key, each in lists.items() if key != "scorer" and start.takes(key, settings)}
        _check_count(math.prod(map(len, taken.values())))
        for values in itertools.product(*taken.values()):
            kept = {key: each for key, each in start.parameters.items() if start.takes(key, settings)}
            yield replace(start, parameters=kept | dict(zip(taken, values, strict=True)))


def _named(base: str) -> System:
    if base not in (DEFAULT, STOCK, *WHOOSH_SCORERS):
        try:
            named_scorer(base)
        except UsageError as error:
            others = f"{DEFAULT}, {STOCK}, {', '.join(WHOOSH_SCORERS)}, a run or settings file, or a scorer"
            raise UsageError(f"A system is {others}. {error}") from error
    return System(base, settings=Settings() if base == STOCK else None)


def _of_file(path: Path) -> System:
    if not _is_file(str(path)):
        raise UsageError(f"There is no file {path}.")
    if path.suffix.lower() == ".toml":
        return System(str(path), settings=read_settings(path))
    return System(str(path), run_file=path)


def _is_file(text: str) -> bool:
    return os.path.isfile(text)  # noqa: PTH113 - pathlib raises on text too long to be a name


def _read_values(key: str, values: Iterable[Value] | Value) -> tuple[str, list[Value]]:
    key = key.replace("-", "_").removeprefix("weights.")
    if key not in _PARAMETERS:
        close = difflib.get_close_matches(key, _PARAMETERS, 1)
        advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(_PARAMETERS)}."
        raise UsageError(f"Unknown parameter {key!r}. {advice}")
    listed = values.split(",") if isinstance(values, str) else values
    read = [_read_value(key, str(each)) for each in (listed if isinstance(listed, Iterable) else [listed])]
    if not read:
        raise UsageError(f"The sweep of {key} has no values.")
    return key, read


def _read_value(key: str, text: str) -> Value:
    if key in _SWITCHES:
        if text.lower() not in _POSITIONS:
            raise UsageError(f"{key} must be on or off, not {text!r}.")
        return _POSITIONS[text.lower()]
    if key == "terms" and text != "all":
        check_selection(text)
    if key not in _RANGES:
        return text
    lowest, highest = _RANGES[key]
    try:
        if lowest <= float(text) <= highest:
            return float(text)
    except ValueError:
        pass
    raise UsageError(f"{key} must be a number from {lowest:g} to {highest:g}, not {text!r}.")


def _check_count(count: int) -> None:
    if count > MAX_SYSTEMS:
        raise UsageError(f"An experiment may compare {MAX_SYSTEMS:,} systems, and this one has more.")


def _shown(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{value:.12g}"
