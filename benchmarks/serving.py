"""Requests a second and latency of `/api/search`, beside the same Flask route over tantivy.

    python -m benchmarks.serving SITE [--queries FILE] [--requests N] [--seconds S] [--json]

Each engine runs in one granian worker, holds the same text, and answers with an exact total and ten
highlighted snippets. Neither caches results. One connection sends different queries one after another,
in rounds that alternate between the engines so that both meet the same noise.
"""

import contextlib
import functools
import http.client
import json
import multiprocessing
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlencode

import click
import flask
import msgspec
import numpy as np
import tantivy

import minisearch
from benchmarks.common import contents, site_folder, tantivy_index
from minisearch.settings import Settings
from minisearch.web.server import free_address, run_server

HITS = 10
ROUND = 100
SNIPPET_CHARACTERS = 240
SECONDS_TO_START = 300


def tantivy_app(path: Path) -> flask.Flask:
    app = flask.Flask(__name__)
    index = tantivy.Index.open(str(path))
    searcher, schema = index.searcher(), index.schema

    @app.get("/api/search")
    def search() -> flask.Response:
        text = flask.request.args["q"]
        query, _ = index.parse_query_lenient(text, ["title", "body"])
        found = searcher.search(query, flask.request.args.get("k", HITS, int), count=True)
        snippets = tantivy.SnippetGenerator.create(searcher, query, schema, "body")
        snippets.set_max_num_chars(SNIPPET_CHARACTERS)
        hits = []
        for score, address in found.hits:
            document = searcher.doc(address)
            snippet = snippets.snippet_from_doc(document)
            hits.append(
                {
                    "id": document.get_first("id"),
                    "title": document.get_first("title"),
                    "snippet": snippet.fragment(),
                    "highlights": [(span.start, span.end) for span in snippet.highlighted()],
                    "score": score,
                }
            )
        answer = {"query": text, "total": found.count, "hits": hits}
        return flask.Response(msgspec.json.encode(answer), content_type="application/json")

    return app


def site_queries(index: minisearch.Index, count: int) -> list[str]:
    """The site's own words: one to four in a row, from a title, a heading or a paragraph of a random page."""
    chance, ids = random.Random(0), index.reader.catalogue.ids
    queries: dict[str, None] = {}
    for _ in range(count * 10):
        page = index.page(ids[chance.randrange(len(ids))])
        kind = chance.choice(["title", "heading", "paragraph"])
        text = chance.choice([block.text for block in page.blocks if block.kind == kind] or [page.title])
        words, length = re.findall(r"\w+", text.lower()), chance.randint(1, 4)
        start = chance.randint(0, max(0, len(words) - length))
        if words:
            queries[" ".join(words[start : start + length])] = None
        if len(queries) == count:
            break
    return list(queries)


@contextlib.contextmanager
def connected(make_app: Callable[[], flask.Flask]) -> Iterator[http.client.HTTPConnection]:
    address, processes = free_address("127.0.0.1", 0), multiprocessing.get_context("spawn")
    ready = processes.Event()
    server = processes.Process(target=run_server, args=(make_app, address, ready.set))
    server.start()
    try:
        if not ready.wait(SECONDS_TO_START):
            raise click.ClickException("A server did not start.")
        with contextlib.closing(http.client.HTTPConnection(*address, timeout=30)) as connection:
            yield connection
    finally:
        server.terminate()
        server.join()


def ask(connection: http.client.HTTPConnection, query: str) -> tuple[float, int]:
    """The seconds that a search took, and its number of hits."""
    path = f"/api/search?{urlencode({'q': query, 'k': HITS})}"
    started = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    seconds = time.perf_counter() - started
    if response.status != 200:
        raise click.ClickException(f"{query!r} got status {response.status}.")
    return seconds, len(msgspec.json.decode(body)["hits"])


def measure(
    apps: dict[str, Callable[[], flask.Flask]], queries: list[str], seconds: float
) -> dict[str, dict]:
    """The first tenth of the queries only warms the servers up."""
    warming, timed = queries[: len(queries) // 10], queries[len(queries) // 10 :]
    answers: dict[str, list[tuple[float, int]]] = {name: [] for name in apps}
    with contextlib.ExitStack() as servers:
        connections = {name: servers.enter_context(connected(make_app)) for name, make_app in apps.items()}
        for query in warming[:ROUND]:
            for connection in connections.values():
                ask(connection, query)
        deadline = time.monotonic() + seconds
        for start in range(0, len(timed), ROUND):
            for name, connection in connections.items():
                answers[name] += [ask(connection, query) for query in timed[start : start + ROUND]]
            if time.monotonic() > deadline:
                break
    return {name: figures(*np.array(each).T) for name, each in answers.items()}


def figures(seconds: np.ndarray, hits: np.ndarray) -> dict[str, float]:
    return {
        "requests": len(seconds),
        "requests/s": round(1 / seconds.mean(), 1),
        "median ms": round(1000 * np.median(seconds), 2),
        "p99 ms": round(1000 * np.percentile(seconds, 99), 2),
        "mean hits": round(hits.mean(), 2),
    }


@click.command(help=__doc__.partition("\n")[0])
@click.argument("site", default="jdk")
@click.option(
    "--queries", "query_file", type=click.File(encoding="utf-8"), help="JSON Lines with a `text` each."
)
@click.option("--requests", default=2000, show_default=True, type=click.IntRange(1, 100_000))
@click.option("--seconds", default=120.0, show_default=True, help="Start no round after this long.")
@click.option("--json", "as_json", is_flag=True)
def main(site: str, query_file: Iterator[str] | None, requests: int, seconds: float, as_json: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "minisearch"), Path(folder, "tantivy")
        minisearch.build_index([site_folder(site)], ours)
        index = minisearch.open_index(ours, Settings())
        tantivy_index(contents(index), theirs)
        if query_file:
            queries = [json.loads(line)["text"] for line in query_file if line.strip()][:requests]
        else:
            queries = site_queries(index, requests)
        apps = {
            "minisearch": functools.partial(minisearch.create_app, ours, Settings()),
            "tantivy": functools.partial(tantivy_app, theirs),
        }
        results = measure(apps, queries, seconds)
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    click.echo(" " * 12 + "".join(f"{column:>12}" for column in results["minisearch"]))
    for name, row in results.items():
        click.echo(f"{name:12}" + "".join(f"{value:12g}" for value in row.values()))
    ratio = results["minisearch"]["requests/s"] / results["tantivy"]["requests/s"]
    click.echo(f"minisearch serves {ratio:.2f} times tantivy's rate on {len(index):,} pages.")


if __name__ == "__main__":
    main()
