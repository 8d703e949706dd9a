"""A folder with every file that the manual's examples name."""

import io
import json
import shutil

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from minisearch.bundled import FIXTURES
from tests.extract.pdfs import pdf
from tests.sites import page, write_records, write_site

PROSE = (
    "A connection pool keeps database connections open for reuse. "
    "The pool closes a connection after a timeout. A free throw is worth one point, as LeBron knows."
)
_TOPICS = {
    "guide/pools.html": "otter",
    "guide/intro.html": "walrus",
    "guide/install.html": "badger",
    "wal-intro.html": "heron",
    "plans.html": "pricing",
    "account/reset.html": "password",
    "contact/index.html": "hours",
    "manual/index.html": "manual",
    "manual/start.html": "start",
    "wiki/lebron-james.html": "ball",
    "wiki.example/people/lebron-james.html": "court",
    "help/login/index.html": "login",
}
PAGES = {
    path: page(f"All about {topic}", f"<p>{PROSE} Here is more on {topic}, for those who like {topic}.</p>")
    for path, topic in _TOPICS.items()
}
PAGES["index.html"] = page(
    "Home",
    "".join(
        f'<p>Do read the <a href="/{path}">{topic} notes</a> next.</p>' for path, topic in _TOPICS.items()
    ),
)


def furnish(folder):
    write_site(folder / "public", PAGES)
    write_site(folder / "site", PAGES)
    write_site(folder / "handbook", {"leave.html": page("Leave", "<p>Ask for leave in good time.</p>")})
    rows = "".join(f"{topic},{path}\n" for path, topic in _TOPICS.items())
    texts = {
        "queries.csv": f"query,page\n{rows}",
        "new.toml": "link_weight = 2\n",
        "words.txt": "总决赛\n",
        "links.tsv": "a\tb\nb\tc\n",
        **dict.fromkeys(("book.txt", "notes.txt"), PROSE),
        **dict.fromkeys(("paper.pdf", "report.pdf"), pdf(PROSE.replace(". ", ".\n"))),
    }
    write_site(folder, texts)
    subjects = {
        "marine life": "Seals hunt in the kelp",
        "robust control": "A stable controller for uncertainty",
    }
    records = [
        {"_id": f"{term} {number}", "text": f"{text} {number}", "controlled": [term]}
        for term, text in subjects.items()
        for number in range(4)
    ]
    for name in ("abstracts", "new", "faq"):
        write_records(folder / f"{name}.jsonl", records)
    for year in (2025, 2026):
        _write_archive(folder / f"{year}.warc.gz", f"https://old.example/{year}", page(f"In {year}", PROSE))
    data = folder.parent / "shared/data"
    for name in ("cranfield", "cisi", "cacm", "med", "npl"):
        _write_collection(data / "collections" / name)
    for name in ("cranfield", "cisi"):
        _write_collection(folder / name)
    for name in ("postgresql", "python", "libreoffice-zh-cn"):
        shutil.copytree(FIXTURES, folder / ".cache/minisearch-sites" / name)
        judged = {"queries.jsonl": "queries.jsonl", "qrels/test.tsv": "qrels.tsv"}
        write_site(data / "sites" / name, {to: (FIXTURES / own).read_bytes() for to, own in judged.items()})


def _write_collection(folder):
    topics = list(_TOPICS.values())[:3]
    files = {
        "corpus.jsonl": [
            {"_id": each, "text": f"{each} {each} {PROSE}", "links": topics[:1]} for each in topics
        ],
        "queries.jsonl": [{"_id": each, "text": each} for each in topics[:2]],
    }
    write_site(folder, {name: "\n".join(map(json.dumps, records)) for name, records in files.items()})
    rows = "".join(f"{each}\t{each}\t1\n" for each in topics[:2])
    write_site(folder, {"qrels/test.tsv": f"query-id\tcorpus-id\tscore\n{rows}"})


def _write_archive(path, address, html):
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    with path.open("wb") as file:
        writer = WARCWriter(file)
        body = io.BytesIO(html.encode())
        writer.write_record(writer.create_warc_record(address, "response", body, http_headers=headers))
