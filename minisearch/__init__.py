"""A search engine for a website, manual, intranet or web archive, in English and Chinese.

>>> import minisearch
>>> report = minisearch.build_index(["site/"], "minisearch-index")
>>> minisearch.open_index("minisearch-index").search("LeBron").hits[0].title
'LeBron James'
"""

import importlib
from typing import TYPE_CHECKING

from minisearch.errors import MinisearchError

if TYPE_CHECKING:
    from minisearch.graph.edge_list import read_edge_list
    from minisearch.graph.problem import pagerank
    from minisearch.index.build import build_index
    from minisearch.index.crawling import crawl
    from minisearch.search.results import Hit, Results
    from minisearch.search.searcher import Index, open_index
    from minisearch.sources.source import Source
    from minisearch.text.analyser import analyze
    from minisearch.web.app import create_app

__all__ = [
    "Hit",
    "Index",
    "MinisearchError",
    "Results",
    "Source",
    "analyze",
    "build_index",
    "crawl",
    "create_app",
    "open_index",
    "pagerank",
    "read_edge_list",
]

# Imported on first use: numba takes most of a second to load, which `--help` should not pay.
_MODULES = {
    "Hit": "search.results",
    "Index": "search.searcher",
    "Results": "search.results",
    "Source": "sources.source",
    "analyze": "text.analyser",
    "build_index": "index.build",
    "crawl": "index.crawling",
    "create_app": "web.app",
    "open_index": "search.searcher",
    "pagerank": "graph.problem",
    "read_edge_list": "graph.edge_list",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'minisearch' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"minisearch.{_MODULES[name]}"), name)
    return globals()[name]
