"""`minisearch pagerank`, as typed."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from minisearch.cli import main
from tests.graph.webs import TRAP
from tests.sites import page, write_site


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("links.csv").write_text("\n".join(map(",".join, TRAP.split())))


def test_an_edge_list_is_ranked_best_first():
    assert run("pagerank links.csv -k 1").stdout.split() == [
        "4",
        "pages,",
        "8",
        "links",
        "1.",
        "0.705775",
        "C",
    ]
    ranks = json.loads(run("pagerank links.csv --personalize C 1 --scale average --json").stdout)["ranks"]
    assert (ranks[0], len(ranks)) == ({"id": "C", "pagerank": pytest.approx(4)}, 4)


def test_a_trace_is_a_table_and_a_plot():
    heading, *rows = run("pagerank links.csv --trace --iterations 3 --plot trace.svg").stdout.splitlines()
    assert "C (trap)" in heading
    assert [row.split()[0] for row in rows] == list("0123")
    assert "<polyline" in Path("trace.svg").read_text()


def test_an_index_is_diagnosed():
    links = {"index": ["end", "trap", "gone"], "end": [], "trap": ["trap"], "lost": ["index"]}
    bodies = {name: " ".join(f'<a href="{to}.html">{to}</a>' for to in links[name]) for name in links}
    write_site(Path("site"), {f"{name}.html": page(name, f"<p>On {name}: {bodies[name]}") for name in links})
    run("index site")
    found = json.loads(run("pagerank --diagnose --json").stdout)
    assert (found["dangling"], found["traps"], found["orphans"]) == (
        ["end.html"],
        [["trap.html"]],
        ["lost.html"],
    )
    assert "1 broken link (to no page)\n  index.html -> " in run("pagerank --diagnose").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("links.csv --damping 1.5", "Damping"),
        ("absent.csv", "Cannot read absent.csv"),
        ("links.csv --weight clicks", "no column named 'clicks'"),
        ("links.csv --export out.xlsx", ".graphml or .csv"),
        ("links.csv --export absent/out.csv", "Cannot write"),
    ],
)
def test_bad_input_gets_one_line(arguments, complaint):
    result = run(f"pagerank {arguments}")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert complaint in result.stderr
