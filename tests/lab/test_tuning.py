"""`minisearch tune` and `minisearch.tune`."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import minisearch
from minisearch.cli import main
from minisearch.lab.tuning import climb
from tests.sites import write_records

SETTINGS = """# Ours
synonyms = [["car", "auto"]]

[weights]
url = 4  # why

[pins]
help = "t0"
""".replace("\n", "\r\n")


def write_site(wanted, count=20):
    """Each word is in one page's title and in another's text. `wanted` has "t" or "x" for each query."""
    titled = [{"_id": f"t{n}", "title": f"word{n}", "text": "some other things"} for n in range(count)]
    others = [{"_id": f"x{n}", "title": "page", "text": f"word{n} word{n} things"} for n in range(count)]
    minisearch.build_index(write_records(Path("pages.jsonl"), titled + others), "minisearch-index")
    rows = (f"word{number},{kind}{number}\n" for number, kind in enumerate(wanted))
    Path("wanted.csv").write_text("query,page\n" + "".join(rows))


def tune(*options):
    return CliRunner().invoke(main, ["tune", "wanted.csv", *options], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_real_gain_is_saved_beside_the_other_settings_and_reaches_searches():
    write_site("x" * 20)
    Path("minisearch.toml").write_bytes(SETTINGS.encode())
    assert "Add --save" in tune().stdout and Path("minisearch.toml").read_bytes() == SETTINGS.encode()
    printed = json.loads(tune("--save", "--json").stdout)
    assert printed["saved"] and printed["before"] < printed["after"] == 1
    saved = Path("minisearch.toml").read_bytes().decode()
    assert set(SETTINGS.split("\r\n")) < set(saved.split("\r\n"))
    assert minisearch.open_index("minisearch-index").rank("word3")[0][0] == "x3"


def test_without_a_real_gain_it_says_so_and_saves_nothing():
    write_site("xt" * 10)
    assert "There is no real gain" in tune("--save").stdout
    assert not Path("minisearch.toml").exists()


def test_the_gain_is_measured_on_queries_that_were_not_tuned_on(monkeypatch):
    write_site("x" * 20)
    seen_by_folds = []

    def recording(start, marks_of, seen):
        seen_by_folds.append(seen)
        # Good values only for the last climb, which sees every query and so must not be marked.
        return climb(start, marks_of, seen) if seen.all() else start

    monkeypatch.setattr("minisearch.lab.tuning.climb", recording)
    tuning = minisearch.tune("wanted.csv")
    assert tuning.changes and tuning.after == tuning.before and not tuning.is_real_gain
    assert (np.sum(np.logical_not(seen_by_folds), axis=0) == 1).all()


def test_a_climb_is_blind_to_the_queries_that_it_is_not_shown():
    def marks_of(values):
        return np.array([values["b"] == 0.9] * 3 + [values["b"] == 0.3] * 7, float)

    assert climb({"b": 0.5}, marks_of, np.arange(10) < 3) == {"b": 0.9}


def test_a_saved_experiment_is_tuned_with_its_own_seed(monkeypatch):
    write_site("x" * 20)
    Path("saved.toml").write_text('collections = ["wanted.csv"]\nseed = 3\n')
    folds = []
    monkeypatch.setattr(
        "minisearch.lab.tuning.climb", lambda start, _, seen: folds.append(list(seen)) or start
    )
    for source, seed in (("saved.toml", None), ("wanted.csv", 3), ("wanted.csv", 0)):
        minisearch.tune(source, seed=seed)
    assert folds[:6] == folds[6:12] != folds[12:]


def test_too_few_queries_are_refused():
    write_site("xxx")
    assert "needs 10 judged queries, and wanted has 3" in tune().stderr
