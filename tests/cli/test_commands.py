"""`minisearch index` and `minisearch search`, as typed."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from minisearch.cli import main
from tests.sites import page, write_site

PAGES = {
    "site/index.html": page(
        "Home", '<p>Meet the <a href="otter.html">otter</a> and <a href="trap.html">more</a>.</p>'
    ),
    "site/otter.html": page("Otter", "<p>An otter (海獭) swims. \x1b]0;title\x07 Use --dry-run.</p>"),
    "site/trap.html": page("Trap", '<a href="trap.html">again</a>'),
    "site/image.html": b"GIF89a\0\0",
    "empty/notes.odt": "no pages here",
}


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_site(tmp_path, PAGES))
    return tmp_path


@pytest.fixture
def indexing(folder):
    return run("index site")


def test_indexing_ends_with_a_summary(indexing, folder):
    first, *rest = map(str.strip, indexing.stdout.splitlines())
    assert first.startswith("Indexed 3 pages and 2 links")
    assert rest == [
        "1 dangling page: otter.html",
        "1 trap: trap.html",
        "1 skipped, binary data, not HTML: image.html",
    ]
    assert (folder / "minisearch-index").is_dir()


def test_indexing_again_with_no_source_picks_up_new_pages(indexing, folder):
    write_site(folder, {"site/seal.html": page("Seal", "barks")})
    assert json.loads(run("index --json").stdout)["pages"] == 4


def test_index_options_reach_the_results(folder):
    run("index site --index other --base-url https://zoo.example --exclude index.html --jobs 1")
    hits = json.loads(run("search otter --index other --json").stdout)["hits"]
    assert [hit["url"] for hit in hits] == ["https://zoo.example/otter.html"]


def test_a_search_prints_titles_snippets_and_both_scores(indexing):
    output = run("search otter -k 1").stdout
    assert output.startswith("2 results for otter\n\n 1. Otter\n    otter.html\n    An otter (海獭) swims.")
    assert all(word in output for word in ("text", "PageRank"))
    assert not any(unwanted in output for unwanted in ("Home", "\x1b", "\x07"))


def test_json_has_the_query_the_total_and_the_hits(indexing):
    results = json.loads(run("search 海獺 --json --scorer tfidf --link-weight 0").stdout)
    (hit,) = results.pop("hits")
    assert results == {"query": "海獺", "total": 1}
    assert hit.keys() >= {"id", "url", "title", "snippet", "score", "text_score", "pagerank"}
    assert 0 < hit["score"] == hit["text_score"] < 1


def test_explain_prints_parts_that_add_up(indexing):
    lines = run("search otter swims -k 1 --explain --scorer bm25").stdout.splitlines()[-5:]
    parts = {line.split()[1]: float(line.split()[0]) for line in lines}
    assert parts["score"] == pytest.approx(parts["otter"] + parts["swims"] + parts["PageRank"], abs=1e-3)


def test_characters_that_the_output_s_encoding_lacks_are_replaced(indexing):
    result = CliRunner(charset="cp1252").invoke(main, ["search", "swims"], catch_exceptions=False)
    assert "An otter (??) swims." in result.stdout


def test_a_correction_is_announced(indexing):
    assert run("search ottre").stdout.startswith("2 results for otter (corrected from ottre)")


def test_a_flag_can_be_searched_for(indexing):
    assert run("search -- --dry-run").stdout.startswith("1 result for --dry-run")


def test_finding_nothing_is_not_a_failure(indexing):
    result = run("search zebra")
    assert (result.exit_code, result.stdout) == (0, "0 results for zebra\n")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("index absent --index new", "no folder or file"),
        ("index '' --index new", "empty"),
        ("index empty --index new", "no HTML pages"),
        ("index --index new", "Name a folder"),
        ("index site --index empty", "not an index"),
        ("index site --index empty/notes.odt", "is a file"),
        ("index --exclude drafts", "Name the SOURCE"),
        ("search otter --index new", "no index at new"),
        ("search otter --scorer magic", "Unknown scorer 'magic'"),
        ("search otter --link-weight -1", "link_weight"),
        ("search otter --settings absent.toml", "absent.toml"),
    ],
)
def test_bad_input_gets_one_clear_line_and_leaves_nothing_behind(indexing, folder, line, complaint):
    before = set(folder.rglob("*"))
    result = run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert complaint in result.stderr
    assert set(folder.rglob("*")) == before


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "minisearch", "--help"]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True
    )
    assert "search" in result.stdout
    assert not {"numba", "numpy", "flask", "jieba"} & set(result.stderr.split())
