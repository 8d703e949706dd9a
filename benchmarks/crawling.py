"""Times `minisearch crawl` beside a Scrapy spider that only fetches and follows links.

usage: python -m benchmarks.crawling [SITE...]

Both run as whole processes against one loopback server, which answers from memory. What is reachable
is worked out from the folder with another HTML parser.
"""

import asyncio
import contextlib
import json
import mimetypes
import multiprocessing
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import ir_measures
from selectolax.lexbor import LexborHTMLParser
from warcio.archiveiterator import ArchiveIterator

import minisearch
from benchmarks.common import SHARED, print_header, print_row, site_folder
from benchmarks.relevance import MEASURE

ROUNDS = 3
SPIDER = """
import sys
import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

class Follow(scrapy.Spider):
    name, start_urls, pages = "follow", [sys.argv[1]], 0
    links = LinkExtractor(allow=f"^{sys.argv[1]}")

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            Follow.pages += 1
            yield from response.follow_all(self.links.extract_links(response))

process = CrawlerProcess({"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "DOWNLOAD_DELAY": 0})
process.crawl(Follow)
process.start()
print(Follow.pages)
"""


def file_name(address: str) -> str:
    path = unquote(urlsplit(address).path)
    return (path + "index.html" if path.endswith("/") else path).removeprefix("/")


def serve_from_memory(folder: Path, listener: socket.socket) -> None:
    def reply(status: str, kind: str | None, body: bytes) -> bytes:
        kind = kind or "application/octet-stream"
        return (
            f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            + body
        )

    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    replies = {
        name: reply("200 OK", mimetypes.guess_type(name)[0], files[name].read_bytes()) for name in files
    }
    missing = reply("404 Not Found", "text/plain", b"")

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError), contextlib.closing(writer):
            while request := await reader.readuntil(b"\r\n\r\n"):
                writer.write(replies.get(file_name(request.split()[1].decode()), missing))
                await writer.drain()

    async def listen() -> None:
        await (await asyncio.start_server(answer, sock=listener)).serve_forever()

    asyncio.run(listen())


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = multiprocessing.Process(target=serve_from_memory, args=(folder, listener))
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.terminate()
            server.join()


def reachable_pages(folder: Path, home: str) -> set[str]:
    found, waiting = {"index.html"}, ["index.html"]
    while waiting:
        name = waiting.pop()
        anchors = LexborHTMLParser((folder / name).read_bytes()).css("a[href], area[href]")
        for href in {(anchor.attributes["href"] or "").partition("#")[0] for anchor in anchors}:
            address = urljoin(home + name, href.strip())
            target = file_name(address) if address.startswith(home) else ""
            if target.endswith(".html") and target not in found and (folder / target).is_file():
                found.add(target)
                waiting.append(target)
    return found


def archived_pages(archive: str) -> set[str]:
    with Path(archive).open("rb") as file:
        responses = (record for record in ArchiveIterator(file) if record.rec_type == "response")
        return {file_name(record.rec_headers["WARC-Target-URI"]) for record in responses}


def ndcg(index_path: Path, judgements: Path, home: str = "") -> str:
    """As in the relevance benchmark, with a crawled page known by its file's name."""
    if not judgements.is_dir():
        return ""
    index = minisearch.open_index(index_path)
    rows = [line.split("\t") for line in (judgements / "qrels/test.tsv").read_text().splitlines()[1:]]
    qrels = [ir_measures.Qrel(query, page, int(grade)) for query, page, grade in rows]
    run = [
        ir_measures.ScoredDoc(query["_id"], file_name(page) if home else page, -place)
        for query in map(json.loads, (judgements / "queries.jsonl").read_text().splitlines())
        for place, (page, _) in enumerate(index.rank(query["text"]))
    ]
    total = sum(
        metric.value for metric in ir_measures.iter_calc([ir_measures.parse_measure(MEASURE)], qrels, run)
    )
    return f"{total / len({qrel.query_id for qrel in qrels}):.3f}".removeprefix("0")


def timed(*command: str | Path) -> tuple[float, str]:
    started = time.perf_counter()
    output = subprocess.run([sys.executable, *command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - started, output


def measure(name: str, scratch: Path) -> list[object]:
    folder, judgements = site_folder(name), SHARED / "data/sites" / Path(name).name
    with served(folder) as home:
        minisearch.build_index(folder, scratch / "folder")  # also compiles the kernels
        crawl = ("-m", "minisearch", "crawl", home, "--delay", "0", "--json", "--index")
        rounds = [(timed(*crawl, scratch / str(n)), timed("-c", SPIDER, home)) for n in range(ROUNDS)]
    ours, theirs = (statistics.median(each[side][0] for each in rounds) for side in (0, 1))
    (_, report), (_, spider_pages) = rounds[0]
    reachable = reachable_pages(folder, home)
    found = archived_pages(json.loads(report)["crawl"]["archive"]) & reachable
    times = f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"
    quality = ndcg(scratch / "0", judgements, home), ndcg(scratch / "folder", judgements)
    return [name, *times, f"{len(found)} of {len(reachable)}", int(spider_pages), *quality]


def main(names: list[str]) -> None:
    speed = ["Crawl and index s", "Scrapy s", "Times as fast"]
    pages = ["Reachable pages found", "Scrapy's HTML responses"]
    print_header(["Site", *speed, *pages, "Crawl nDCG@10", "Folder nDCG@10"])
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            print_row(measure(name, Path(scratch)))


if __name__ == "__main__":
    main(sys.argv[1:] or ["python", "postgresql"])
