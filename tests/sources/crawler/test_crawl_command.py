import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import minisearch
from minisearch.cli import main
from minisearch.sources.crawler.options import DEFAULT_DELAY, DEFAULT_MAX_PAGES
from tests.sites import found, write_site
from tests.sources.crawler.servers import Reply, failing, linking


@pytest.fixture
def run(tmp_path):
    return lambda *words: CliRunner().invoke(main, [*words, "--index", str(tmp_path / "index")])


def test_from_an_address_to_an_index_that_stays_fresh(serve, run, tmp_path):
    def search(query):
        return found(minisearch.open_index(tmp_path / "index"), query)

    site = serve(
        {
            "/": linking("home", "pear", "notes.md", "hidden", "missing", "logo.png"),
            "/pear": linking("pear"),
            "/notes.md": Reply("# Quince", headers={"Content-Type": "text/markdown"}),
            "/hidden": Reply(linking("medlar"), headers={"X-Robots-Tag": "noindex"}),
        }
    )
    crawl = ("crawl", site.url.replace("//", "//ann:hunter2@"), "--delay", "0", "--header", "Cookie: hunter3")
    run("index", str(write_site(tmp_path / "folder", {"plum.html": linking("plum")})))
    first = run(*crawl)
    assert first.exit_code == 0
    assert f"{site.url}missing (HTTP 404) on {site.url}" in first.stdout
    assert f"1 skipped, not a page or document: {site.url}logo.png" in first.stdout
    assert search("pear OR quince OR medlar OR plum") == {
        site.url + "pear",
        site.url + "notes.md",
        "plum.html",
    }
    assert site.log[0].headers["Cookie"] == "hunter3"
    assert "hunter" not in first.output + (tmp_path / "index/minisearch.json").read_text()

    site.routes |= {"/pear": linking("sloe"), "/notes.md": failing(404)}
    assert json.loads(run(*crawl, "--json").stdout)["crawl"]["removed"] == [site.url + "notes.md"]
    assert (search("quince"), search("sloe")) == (set(), {site.url + "pear"})

    site.routes = {}
    down = run(*crawl)
    assert down.exit_code == 1
    assert down.stderr == f"Error: Cannot crawl {site.url}: HTTP 404. Kept 3 pages from before.\n"

    site.log.clear()
    assert run("index").exit_code == 0
    assert (search("sloe"), site.log) == ({site.url + "pear"}, [])


def test_a_site_that_never_answered_builds_nothing(serve, tmp_path):
    result = minisearch.crawl(serve({}).url, tmp_path / "index", delay=0)
    assert (result.build, result.crawl.failures[0].reason) == (None, "HTTP 404")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ftp://ann:hunter2@127.0.0.1/"], "an address like"),
        (["--header", "Bearer hunter2"], "Name: value"),
        (["--header", "A: hunter2\r\nB: c"], "on one line"),
        (["--delay", "nan"], "delay"),
        (["--max-pages", "0"], "page limit"),
        (["--max-depth", "-1"], "depth limit"),
    ],
)
def test_bad_input_gets_one_line(serve, run, tmp_path, words, cause):
    site = serve({})
    result = run("crawl", site.url, *words)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
    assert "hunter" not in result.stderr
    assert not site.log
    assert not (tmp_path / "index").exists()


def test_a_folder_of_other_files_is_refused_before_any_request(serve, run, tmp_path):
    site = serve({})
    write_site(tmp_path / "index", {"thesis.txt": "mine"})
    assert "not an index" in run("crawl", site.url).stderr
    assert not site.log


def test_help_is_light_and_states_the_real_defaults():
    command = [sys.executable, "-X", "importtime", "-m", "minisearch", "crawl", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not any(name in shown.stderr for name in ("aiohttp", "numba", "numpy"))
    assert f"{DEFAULT_DELAY}]" in shown.stdout
    assert f"{DEFAULT_MAX_PAGES}]" in shown.stdout
