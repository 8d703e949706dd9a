"""Indexes a site's titles and text with Whoosh at its fastest: every core, much memory and no merge.

usage: python -m benchmarks.whoosh_site SITE OUT
"""

import os
import sys
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser
from whoosh import analysis, fields, index


def main(site: Path, output: Path) -> None:
    output.mkdir()
    words = analysis.StemmingAnalyzer(cachesize=-1)
    title, body = (fields.TEXT(words, stored=True) for _ in range(2))
    created = index.create_in(output, fields.Schema(path=fields.ID(stored=True), title=title, body=body))
    with created.writer(procs=os.cpu_count(), limitmb=512, multisegment=True) as writer:
        for path in sorted(site.rglob("*.html")):
            tree = LexborHTMLParser(path.read_bytes())
            tree.strip_tags(["script", "style"])
            texts = (tree.css_first(tag) for tag in ("title", "body"))
            title, body = (node.text(separator=" ") if node else "" for node in texts)
            writer.add_document(path=str(path.relative_to(site)), title=title, body=body)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
