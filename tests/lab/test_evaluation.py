"""`minisearch eval` and `minisearch.evaluate`."""

import csv
import json
import re
import shlex
from pathlib import Path

import pytest
import pytrec_eval
from click.testing import CliRunner

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.cli import main
from minisearch.lab.systems import read_systems
from minisearch.settings import Settings
from tests.sites import shared, write_records

TREC_NAMES = {
    "nDCG@10": "ndcg_cut_10",
    "MAP": "map",
    "MRR": "recip_rank",
    "P@10": "P_10",
    "R@100": "recall_100",
}


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def write_judged(folder, texts, queries, judgements):
    (folder / "qrels").mkdir(parents=True)
    if texts:
        write_records(folder / "corpus.jsonl", ({"_id": key, "text": text} for key, text in texts.items()))
    write_records(folder / "queries.jsonl", ({"_id": key, "text": text} for key, text in queries.items()))
    rows = ["query-id corpus-id score", *judgements]
    (folder / "qrels/test.tsv").write_text("".join(row.replace(" ", "\t") + "\n" for row in rows))
    return folder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fruit():
    texts = {"a": "apple", "b": "apple", "c": "apple pear <script>", "d": "plum"}
    queries = {"tie": "apple", "signs": '-pear "<script>', "lost": "zzzzzz", "unjudged": "plum"}
    return write_judged(Path("fruit"), texts, queries, ["tie b 1", "signs c 1", "lost d 1", "lost gone 1"])


@pytest.fixture(scope="module")
def on_fixtures():
    return minisearch.evaluate(systems=["tfidf", "default", "bm25 link_weight=0"])


def test_figures_equal_trec_evals_on_the_exported_files(on_fixtures, fruit):
    for evaluation in (on_fixtures, minisearch.evaluate(fruit)):
        evaluation.write_runs("runs")
        (result,) = evaluation.collections
        qrels = pytrec_eval.parse_qrel(Path("runs", result.name, "qrels.txt").read_text().splitlines())
        for name, system in result.systems.items():
            lines = Path("runs", result.name, f"{name.replace(' ', '_')}.run").read_text().splitlines()
            theirs = pytrec_eval.RelevanceEvaluator(qrels, TREC_NAMES.values()).evaluate(
                pytrec_eval.parse_run(lines)
            )
            means = {
                ours: sum(each[key] for each in theirs.values()) / len(qrels)
                for ours, key in TREC_NAMES.items()
            }
            assert system.means == pytest.approx(means, abs=1e-12)


def test_topics_are_plain_text_ties_keep_their_order_and_no_answer_is_zero(fruit):
    (system,) = minisearch.evaluate(fruit, "bm25", measures=["mrr"]).to_dict()["collections"][0]["systems"]
    assert system["by_query"] == {"MRR": {"tie": 0.5, "signs": 1, "lost": 0}}
    assert (system["means"], system["unanswered"]) == ({"MRR": 0.5}, ["lost"])


def test_missing_pages_and_unjudged_queries_are_reported(fruit):
    printed = run("eval fruit --json")
    (result,) = json.loads(printed.stdout)["collections"]
    assert (result["missing_pages"], result["unjudged_queries"]) == (["gone"], ["unjudged"])
    assert "1 (gone)" in printed.stderr and "1 (unjudged)" in printed.stderr


def test_an_index_is_judged_with_its_settings_and_a_collection_without(fruit):
    minisearch.build_index(fruit / "corpus.jsonl", "minisearch-index")
    Path("minisearch.toml").write_text('[pins]\napple = "d"\n')
    Path("wanted.csv").write_text("query,page\napple,d\n")
    systems = ["default", "stock", "minisearch.toml"]
    assert [minisearch.evaluate("wanted.csv", systems).mean(name) for name in systems] == [1, 0, 1]
    assert minisearch.evaluate(fruit).mean("default", "MRR") == 0.5


@pytest.mark.parametrize(
    "change", ["title=0", "k1=0.1", "b=1", "link_weight=8", "damping=0.999", "mends=off", "terms=goffman"]
)
def test_each_parameter_changes_the_ranking(on_fixtures, change):
    (result,) = on_fixtures.collections
    (system,) = read_systems([f"default {change}"], {}, Settings())
    assert result.bench.answers(system, 100).pages != result.systems["default"].answers.pages


def test_a_sweep_gives_each_system_the_parameters_that_it_has():
    systems = read_systems(["bm25 b=0,1", "tfidf", "whoosh"], {"k1": [1, 2]}, Settings())
    swept = [f"bm25 b={b} k1={k1}" for b in (0, 1) for k1 in (1, 2)]
    assert [system.name for system in systems] == [*swept, "tfidf", "whoosh"]
    systems = read_systems(["default title=3"], {"scorer": "dfr,ltc"}, Settings())
    assert [system.name for system in systems] == ["dfr title=3", "ltc"]


def test_another_engines_run_is_compared_with_the_baseline(fruit):
    Path("their engine.run").write_text("tie Q0 b 1 2 x\nlost Q0 d 1 2 x\nstray Q0 a 1 2 x\n")
    evaluation = minisearch.evaluate(fruit, "their engine.run", baseline="bm25", measures=["MRR"])
    (result,) = evaluation.collections
    comparison = result.systems["their engine.run"].comparisons["MRR"]
    assert (comparison.wins, comparison.losses, comparison.difference) == (2, 1, pytest.approx(1 / 6))
    assert any("1 (stray)" in note for note in result.notes)


def test_a_saved_experiment_repeats_from_another_folder(fruit, monkeypatch):
    Path("kept").mkdir()
    first = run("eval fruit -s bm25 --sweep b=0,1 -m MRR --fail-under 0.5 --save kept/e.toml --json")
    monkeypatch.chdir("kept")
    again = run("eval e.toml --json")
    assert json.loads(again.stdout)["means"] == json.loads(first.stdout)["means"]
    assert list(minisearch.evaluate("e.toml", sweep={"k1": 3}).to_dict()["means"]) == ["bm25 k1=3"]


def test_fail_under_sets_the_exit_status(fruit):
    assert run("eval fruit --fail-under MRR=0.5").exit_code == 0
    failed = run("eval fruit -m MRR --fail-under 0.51")
    assert failed.exit_code == 1 and "default has MRR 0.5 on fruit, under 0.51" in failed.stderr


def test_the_report_stands_alone_and_shows_changed_queries(on_fixtures):
    on_fixtures.write_html("report.html")
    report = Path("report.html").read_text(encoding="utf-8")
    assert report.count("<polyline") == 6 and 'class="up"' in report and 'class="relevant"' in report
    assert not re.search(r"<script|<link|src=|url\(", report)


def test_text_stays_text_in_the_report_and_the_spreadsheet(fruit):
    Path("=x.run").write_text("signs Q0 <img> 1 2 x\n")
    minisearch.evaluate(fruit, ["bm25", Path("=x.run")]).write_html("r.html")
    minisearch.evaluate(fruit, Path("=x.run")).write_csv("r.csv")
    report = Path("r.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in report and "&lt;img&gt;" in report and not re.search("<script|<img", report)
    assert next(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))["system"] == "'=x.run"


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_a_result_replaces_an_earlier_one_and_no_other_file(fruit, option):
    Path("queries.csv").write_text("query,page\napple,a\n")
    refused = run(f"eval fruit {option} queries.csv")
    assert "will not be replaced" in refused.stderr and not refused.stdout
    assert Path("queries.csv").read_text() == "query,page\napple,a\n"
    assert [run(f"eval fruit -s {name} {option} out").exit_code for name in ("bm25", "dfr")] == [0, 0]
    assert "dfr" in Path("out").read_text("utf-8")


def test_runs_replace_neither_a_run_under_comparison_nor_part_of_a_collection(fruit):
    assert [run("eval fruit -s bm25 --runs runs").exit_code for _ in range(2)] == [0, 0]
    before = Path("runs/fruit/bm25.run")
    before.write_text("tie Q0 d 1 2 before\n")
    assert "under comparison" in run(f"eval fruit -s {before} -s bm25 --runs runs").stderr
    assert before.read_text() == "tie Q0 d 1 2 before\n"
    assert "holds more than runs" in run("eval fruit --runs .").stderr
    assert not (fruit / "qrels.txt").exists()


def test_a_measure_that_looks_past_the_depth_is_reported(fruit):
    assert "only the first 10 results: 1 (R@100)" in run("eval fruit --depth 10").stderr


def test_a_mean_takes_any_spelling_and_names_what_was_measured(on_fixtures):
    assert on_fixtures.mean("default", "map") == on_fixtures.mean("default", "MAP")
    with pytest.raises(minisearch.MinisearchError, match="There are: tfidf, default"):
        on_fixtures.mean("dfr")


def test_an_index_alone_is_judged_by_its_link_text(little_web):
    path = little_web.reader.path
    first, again = (minisearch.evaluate(systems="default", index=path, anchors=9, seed=3) for _ in range(2))
    assert len(first.collections[0].bench.queries) == 9
    assert first.mean("default") == again.mean("default") > 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-s bm26", "Unknown scorer 'bm26'"),
        ("-s gone.run", "There is no file gone.run"),
        ("-s 'tfidf k1=2'", "tfidf has no k1"),
        ("-s tfidf --sweep k1=1,2", "None of the systems has k1"),
        ("--sweep titel=1", "Did you mean title?"),
        ("--sweep b=nan", "b must be a number from 0 to 1"),
        ("--sweep k1", "Expected NAME=VALUE"),
        ("--sweep 'k1=N title=N url=N'".replace("N", "1,2,3,4,5,6,7,8,9,10,11"), "1,000 systems"),
        ("-m P@0", "Unknown measure"),
        ("--fail-under 80", "from 0 to 1"),
        ("--save minisearch.toml", "is not an experiment"),
        ("minisearch.toml", "unknown option `k1`"),
    ],
)
def test_a_mistake_is_named(fruit, options, cause):
    Path("minisearch.toml").write_text("k1 = 1\n")
    failed = run(f"eval fruit {options}")
    assert failed.exit_code == 1 and cause in failed.stderr


def test_judgements_of_another_site_are_refused(fruit, little_web):
    (fruit / "corpus.jsonl").unlink()
    with pytest.raises(minisearch.MinisearchError, match="None of the pages"):
        minisearch.evaluate(fruit, index=little_web.reader.path)


def test_the_fixtures_folder_and_no_argument_agree(on_fixtures, little_web):
    named = minisearch.evaluate(FIXTURES, "default", index=little_web.reader.path)
    assert named.mean("default") == on_fixtures.mean("default")


def test_bm25_is_close_to_tantivys_figure_and_thorough_beats_it():
    evaluation = minisearch.evaluate(shared("collections/med"), ["bm25", "thorough"], measures=["nDCG@10"])
    assert evaluation.mean("bm25") == pytest.approx(0.689, abs=0.02)
    gain = evaluation.collections[0].systems["thorough"].comparisons["nDCG@10"]
    assert gain.is_significant and gain.difference > 0
