"""Every example in the manual and in `--help` runs, in a folder that has the files it names.

Their sites are replaced by one on the loopback address. A server is asked for a page, without a socket.
"""

import importlib.util
import re
import runpy
import shutil
import subprocess
import textwrap
from pathlib import Path
from types import SimpleNamespace

import networkx
import pytest
from click.testing import CliRunner

import minisearch
from minisearch.cli import main
from minisearch.settings import read_settings
from minisearch.web import server
from tests.docs.shell import run_minisearch, run_script
from tests.docs.workspace import PAGES, PROSE, furnish
from tests.sources.crawler.servers import Site

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
INSTALLING = re.compile(
    r"^(python3 -m venv|pip install|\.\./shared/bin/get-sites).*", re.MULTILINE
)  # CI's job
COMMANDS = {"minisearch": main, **main.commands}

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for bash")


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("furnished") / "work"
    furnish(folder)
    return folder.parent


@pytest.fixture(scope="module")
def origin():
    site = Site({f"/{path.removesuffix('index.html')}": html for path, html in PAGES.items()})
    site.otherwise = lambda path: PAGES.get(path[1:], "")
    yield site.origin
    site.stop()


@pytest.fixture
def scheduler():
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60, "scheduler_kwargs": quiet}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp://", **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def run(furnished, origin, tmp_path, monkeypatch, request):
    shutil.copytree(furnished, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "work"))
    monkeypatch.setenv("WIKI_COOKIE", "visitor=1")
    monkeypatch.setattr(
        server, "run_server", lambda make_app, *_, **__: _fetch(make_app(), "/search?q=LeBron")
    )
    minisearch.build_index("public", "minisearch-index")
    names = {
        "minisearch": minisearch,
        "Path": Path,
        "index": minisearch.open_index("minisearch-index"),
        "text": PROSE,
        "graph": networkx.DiGraph([(1, 2)]),
        "rows": [SimpleNamespace(id="1", body=PROSE)],
    }

    def run_block(language, code):
        code = re.sub(r"https://(docs|wiki)\.example", origin, code).replace("/srv/", f"{tmp_path}/")
        code = re.sub(r"tcp://[\w.:-]+", lambda _: request.getfixturevalue("scheduler"), code)
        if language == "sh":
            code = re.sub(r"minisearch (serve|demo)( --port \d+)?", r"minisearch \1 --port 0", code)
            code = code.replace("minisearch crawl", "minisearch crawl --delay 0")
            run_script(INSTALLING.sub("", code), tmp_path, PROGRAMS)
        elif language == "python":
            if code.startswith("# wsgi.py"):
                Path("wsgi.py").write_text(code)
            exec(code, names)
        elif language == "toml" and "collections" in code:
            Path("saved.toml").write_text(code)
            assert minisearch.evaluate("saved.toml").rows()
        elif language == "toml":
            Path("minisearch.toml").write_text(code)
            assert read_settings("minisearch.toml") != read_settings("new.toml")
        elif language == "csv":
            Path("queries.csv").write_text(code)

    return run_block


def _fetch(app, address):
    response = app.test_client().get(address)
    assert response.status_code == 200
    return response.data


def _curl(arguments, _):
    return _fetch(minisearch.create_app("minisearch-index"), arguments[-1])


def _gunicorn(arguments, _):
    module, name = arguments[-1].split(":")
    return _fetch(runpy.run_path(f"{module}.py")[name], "/")


def _python(arguments, _):
    """Benchmarks take minutes and need outside data, so this only sees that they exist."""
    assert arguments[0] == "-m" and importlib.util.find_spec(arguments[1])
    return b""


def _dask(arguments, _):
    """The cluster is the test's own."""
    assert importlib.util.find_spec(f"distributed.cli.dask_{arguments[0]}")
    return b""


def _rsync(arguments, _):
    """A host is a folder here."""
    if not shutil.which("rsync"):
        pytest.skip("rsync is not installed")
    copy = Path(arguments[-1].partition(":")[0])
    subprocess.run(["rsync", *arguments[:-1], f"{copy}/"], check=True)
    assert not (copy / "minisearch.json").exists() or minisearch.open_index(copy).rank("otter")
    return b""


PROGRAMS = {"minisearch": run_minisearch, "curl": _curl, "gunicorn": _gunicorn, "python": _python}
PROGRAMS |= {"dask": _dask, "rsync": _rsync}


@pytest.mark.parametrize(
    "path", [path for path in MANUAL if BLOCK.search(path.read_text("utf-8"))], ids=lambda path: path.name
)
def test_a_pages_examples_run_in_order(run, path):
    blocks = BLOCK.findall(path.read_text("utf-8"))
    if path.name == "tutorial.md":  # which starts from nothing
        shutil.rmtree("minisearch-index")
    if path.name == "findings.md":  # whose blocks share variables
        blocks = [("sh", "".join(code for _, code in blocks))]
    for language, code in blocks:
        run(language, code)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example_that_runs(run, name):
    example = textwrap.dedent(re.split(r"Examples?:\n", COMMANDS[name].help)[1])
    assert f"minisearch {name}".removesuffix(" minisearch") in example
    if name == "minisearch":
        shutil.rmtree("minisearch-index")
    if name == "label":
        run("sh", "minisearch learn abstracts.jsonl")
    run("sh", example)


def test_no_commands_summary_is_cut_off():
    assert "..." not in CliRunner().invoke(main, ["--help"]).stdout.partition("Commands:")[2]


@pytest.mark.parametrize("path", MANUAL, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if fragment:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert fragment in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_manual_names_every_command_public_call_and_page():
    commands, readme = ((ROOT / name).read_text("utf-8") for name in ("docs/commands.md", "README.md"))
    calls = set(minisearch.__all__) - {"Hit", "Results"}
    assert [name for name in (*main.commands, *calls) if not re.search(rf"[`.]{name}[`.]", commands)] == []
    assert [path.name for path in MANUAL[1:] if f"docs/{path.name}" not in readme] == []
