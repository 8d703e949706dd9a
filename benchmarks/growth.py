"""Times each command, library call and web route on a small input and on one ten times as large.

The inputs are seeded: a linked site, records with Chinese titles, a text, labelled texts and an edge list.
Times are CPU time. A call's first use is on a newly opened index, in a process that has loaded its kernels
and dictionaries. A command is a whole process, so it has only a first use.

usage: python -m benchmarks.growth [PAGES in the small input]
"""

import functools
import gc
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import minisearch
from benchmarks.common import keep_bytecode, print_header, print_row
from benchmarks.generated import write_folder

PAGES, FACTOR = 500, 10
QUERY, PAGE, FOLDER = "ceba dice fodi", "part0/page7.html", "part0"
_HAN = "数据表格文档页面设置插入图形对象选择打印格式样式函数工具"
_WARM_SECONDS, _MOST_WARM_ROUNDS = 0.05, 20
_JUDGED_QUERIES = 20


class Inputs:
    """Everything of one size, as files in `folder`."""

    def __init__(self, folder: Path, pages: int) -> None:
        self.folder, self.site, self.chinese = folder, folder / "site-index", folder / "chinese-index"
        write_folder(folder / "site", pages, seed=0)
        minisearch.build_index(folder / "site", self.site)
        chance, index = random.Random(0), minisearch.open_index(self.site)
        titles = ("".join(chance.choices(_HAN, k=8)) for _ in range(pages))
        self._write("chinese.jsonl", [{"_id": str(at), "title": t, "text": t} for at, t in enumerate(titles)])
        minisearch.build_index(folder / "chinese.jsonl", self.chinese)
        links = index.link_graph()
        views = filter(None, map(index.page, links.ids[: pages // 10]))
        self.texts = ["\n".join(block.text.capitalize() for block in view.blocks) for view in views]
        self.labels = [chance.sample(["news", "guides", "reference", "community"], 2) for _ in self.texts]
        labelled = enumerate(zip(self.texts, self.labels, strict=True))
        self._write("labelled.jsonl", [{"_id": str(at), "text": t, "terms": ts} for at, (t, ts) in labelled])
        self.text = "\n\n".join(self.texts[: pages // 100])
        (folder / "text.txt").write_text(self.text, encoding="utf-8")
        judged = (f"{links.titles[at]},{links.ids[at]}\n" for at in range(_JUDGED_QUERIES))
        (folder / "queries.csv").write_text("query,page\n" + "".join(judged), encoding="utf-8")
        edges = zip(links.graph.sources().tolist(), links.graph.targets.tolist(), strict=True)
        (folder / "links.tsv").write_text("".join(f"p{a}\tp{b}\n" for a, b in edges), encoding="utf-8")
        self.graph = minisearch.read_edge_list(folder / "links.tsv")

    def _write(self, name: str, records: list[dict]) -> None:
        (self.folder / name).write_text("\n".join(map(json.dumps, records)), encoding="utf-8")


# Each takes an open index of the site.
INDEX_CALLS: dict[str, Callable[[minisearch.Index], object]] = {
    "Index.search, facets": lambda index: index.search(QUERY, facets=True, within={"folder": FOLDER}),
    "Index.search, explained": lambda index: index.search(QUERY, explain=True, sections=3),
    "Index.search, path:": lambda index: index.search(f"{QUERY} path:{FOLDER}/page1"),
    "Index.search, folder:": lambda index: index.search(f"{QUERY} folder:{FOLDER}"),
    "Index.search, tfidf": lambda index: index.search(QUERY, scorer="tfidf"),
    "Index.rank_many": lambda index: index.rank_many([QUERY] * 20, jobs=1),
    "Index.suggest": lambda index: index.suggest("ceb"),
    "Index.page": lambda index: index.page(PAGE, QUERY),
    "Index.similar": lambda index: index.similar(PAGE),
    "Index.link_graph": minisearch.Index.link_graph,
    "Index.is_current": minisearch.Index.is_current,
    "Index.warm": minisearch.Index.warm,
    "pagerank": minisearch.pagerank,
    "diagnose_links": minisearch.diagnose_links,
    "trace_pagerank": minisearch.trace_pagerank,
    "plot_pagerank": minisearch.plot_pagerank,
    "to_networkx": minisearch.to_networkx,
    "term_statistics": minisearch.term_statistics,
}
OTHER_CALLS: dict[str, Callable[[Inputs], object]] = {
    "open_index": lambda given: minisearch.open_index(given.site),
    "create_app": lambda given: minisearch.create_app(given.site),
    "index_stats": lambda given: minisearch.index_stats(given.site),
    "check_index": lambda given: minisearch.check_index(given.site),
    "read_edge_list": lambda given: minisearch.read_edge_list(given.folder / "links.tsv"),
    "export_pagerank, CSV": lambda given: minisearch.export_pagerank(given.graph, given.folder / "a.csv"),
    "export_pagerank, GraphML": lambda given: minisearch.export_pagerank(
        given.graph, given.folder / "a.graphml"
    ),
    "analyze": lambda given: minisearch.analyze(given.text),
    "extract_keywords": lambda given: minisearch.extract_keywords(given.text),
    "summarize": lambda given: minisearch.summarize(given.text),
    "Vectorizer": lambda given: minisearch.Vectorizer().fit(given.texts).transform(given.texts),
    "Indexer": lambda given: minisearch.Indexer.train(given.texts, given.labels).label_all(given.texts),
    "evaluate": lambda given: minisearch.evaluate(given.folder / "queries.csv", "bm25", index=given.site),
    "tune": lambda given: minisearch.tune(given.folder / "queries.csv", given.site),
}
ROUTES = [
    f"/search?q={QUERY}",
    f"/search?q={QUERY} path:{FOLDER}/page1&folder={FOLDER}",
    f"/widget?q={QUERY}",
    f"/page?id={PAGE}",
    "/map",
    f"/map?folder={FOLDER}",
    f"/api/search?q={QUERY}&facets=true",
    "/api/suggest?q=ceb",
    f"/api/page?id={PAGE}",
    "/api/health",
    "/api/openapi.json",
]
CHINESE_ROUTES = ["/search?q=数据表格", "/api/suggest?q=数据"]
# Run in the inputs' folder.
COMMANDS = [
    "search ceba --index site-index",
    f"similar {PAGE} --index site-index",
    "pagerank --index site-index",
    "pagerank --diagnose --index site-index",
    "terms --index site-index",
    "stats --index site-index",
    "check --index site-index",
    "eval queries.csv -s bm25 --index site-index",
    "keywords text.txt",
    "summarize text.txt",
    "learn labelled.jsonl",
    "label text.txt",
]

Times = tuple[float, float | None]  # the seconds of a first use, and of the quickest later one


def cpu_seconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def first_and_warm(job: Callable[[], object]) -> Times:
    # Or a job would pay for collecting what those before it have left.
    gc.collect()
    gc.freeze()
    first, later = cpu_seconds(job), [cpu_seconds(job)]
    while sum(later) < _WARM_SECONDS and len(later) < _MOST_WARM_ROUNDS:
        later.append(cpu_seconds(job))
    return first, min(later)


def time_index_call(call: Callable[[minisearch.Index], object], index: Path) -> Times:
    return first_and_warm(functools.partial(call, minisearch.open_index(index)))


def time_route(route: str, index: Path) -> Times:
    app = minisearch.create_app(index)
    for template in app.jinja_env.list_templates(extensions=["html"]):  # compiled once, whatever the size
        app.jinja_env.get_template(template)
    client = app.test_client()

    def fetch() -> None:
        if (status := client.get(route).status_code) != 200:
            raise SystemExit(f"{route} answered {status}.")

    return first_and_warm(fetch)


def time_command(command: str, folder: Path) -> Times:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    arguments = [sys.executable, "-m", "minisearch", *command.split()]
    finished = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise SystemExit(f"minisearch {command} failed: {finished.stderr}")
    return spent() - before, None


def report(label: str, timer: Callable[[Any], Times], small: object, large: object) -> None:
    timer(small)  # loads whatever a process loads only once
    cells = []
    for before, after in zip(timer(small), timer(large), strict=True):
        known = before is not None and after is not None
        cells += (
            [f"{before * 1e3:,.2f}", f"{after * 1e3:,.2f}", f"{after / before:.1f}"] if known else [""] * 3
        )
    print_row([label, *cells])


def main(pages: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        both = [Inputs(Path(scratch, str(count)), count) for count in (pages, FACTOR * pages)]
        sites, chinese = [each.site for each in both], [each.chinese for each in both]
        sizes = f"{pages:,} pages, ms", f"{FACTOR * pages:,} pages, ms", "Growth"
        print_header(["Work", f"First use: {sizes[0]}", *sizes[1:], f"Warm: {sizes[0]}", *sizes[1:]])
        for name, call in INDEX_CALLS.items():
            report(f"`{name}`", functools.partial(time_index_call, call), *sites)
        for name, job in OTHER_CALLS.items():
            report(f"`{name}`", first_and_warm, *(functools.partial(job, each) for each in both))
        for routes, indexes in ((ROUTES, sites), (CHINESE_ROUTES, chinese)):
            for route in routes:
                report(f"`GET {route}`", functools.partial(time_route, route), *indexes)
        with keep_bytecode():
            for command in COMMANDS:
                label = f"`minisearch {command.removesuffix(' --index site-index')}`"
                report(label, functools.partial(time_command, command), *(each.folder for each in both))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else PAGES)
