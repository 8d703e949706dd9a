"""`minisearch serve` and `minisearch demo`."""

import contextlib
import functools
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.cli.common import DEFAULT_INDEX, settings_option
from minisearch.cli.indexing import progress_bar, summary
from minisearch.messages import counted

DEMO_QUERIES = ("LeBron", "勒布朗")


def _server_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on."),
        click.option(
            "--port",
            default=8000,
            show_default=True,
            type=click.IntRange(0, 65535),
            help="0 picks a free one.",
        ),
        click.option(
            "--index",
            "index_path",
            type=click.Path(path_type=Path),
            metavar="DIR",
            help=f"The index's folder.  [default: a temporary one when indexing, else {DEFAULT_INDEX}]",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("sources", nargs=-1, type=click.Path(), metavar="[SOURCE]...")
@_server_options
@click.option("--base-url", default="", metavar="URL", help="Where SOURCE is published.")
@click.option("--workers", default=1, show_default=True, type=click.IntRange(min=1), help="Processes.")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="ORIGIN",
    help="A site that may use the API and the search box. Repeatable.",
)
@click.option(
    "--public-url", default="", metavar="URL", help="Where visitors reach this server, via a proxy."
)
@click.option("--access-log", is_flag=True, help="Log every request, with its query.")
@settings_option
def serve(
    sources: tuple[str, ...],
    host: str,
    port: int,
    index_path: Path | None,
    base_url: str,
    workers: int,
    origins: tuple[str, ...],
    public_url: str,
    access_log: bool,
    settings: Path | None,
) -> None:
    """Serve the search page and its API, after indexing any SOURCE.

    \b
    Example:
      minisearch serve public/ --base-url https://docs.example/ --allow-origin https://docs.example
    """
    if base_url and not sources:
        raise click.ClickException("Name the SOURCE that --base-url is for.")
    from minisearch.web.app import create_app
    from minisearch.web.guards import read_origin
    from minisearch.web.proxy import read_public_url
    from minisearch.web.server import free_address, run_server

    # Options are checked before indexing, which may take long.
    origins = tuple(map(read_origin, origins))
    public_url = public_url and read_public_url(public_url).href
    address = free_address(host, port)
    with _index_of(sources, base_url, index_path) as path:
        make_app = functools.partial(create_app, path, settings, allow_origins=origins, public_url=public_url)
        ready = f"Serving at {address.url} with {counted(workers, 'worker')}. Ctrl+C stops it."
        run_server(make_app, address, lambda: click.echo(ready, err=True), workers, access_log)


@click.command()
@_server_options
def demo(host: str, port: int, index_path: Path | None) -> None:
    """Search a small bundled web about basketball.

    Pages are ranked by TF-IDF and PageRank.

    \b
    Example:
      minisearch demo --port 8080
    """
    from minisearch.settings import Settings
    from minisearch.web.app import create_app
    from minisearch.web.server import free_address, run_server

    address = free_address(host, port)
    with _index_of([str(FIXTURES)], "", index_path) as path:
        make_app = functools.partial(create_app, path, Settings(scorer="tfidf"), examples=DEMO_QUERIES)
        ready = f"Open {address.url} and search for {' or '.join(DEMO_QUERIES)}. Ctrl+C stops it."
        run_server(make_app, address, lambda: click.echo(ready, err=True))


@contextlib.contextmanager
def _index_of(sources: Sequence[str], base_url: str, path: Path | None) -> Iterator[Path]:
    # Until the server takes over the signal, SIGTERM must unwind, or a temporary index would stay behind.
    previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(signal.signal, signal.SIGTERM, previous)
        if sources:
            from minisearch.search.precompiling import compiling_meanwhile

            if path is None:
                path = (
                    Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="minisearch-"))) / "index"
                )
            started = time.perf_counter()
            described = [minisearch.Source(source, base_url) for source in sources]
            with compiling_meanwhile(), progress_bar() as progress:
                report = minisearch.build_index(described, path, progress=progress)
            click.echo(summary(report, time.perf_counter() - started), err=True)
        yield path or DEFAULT_INDEX
