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
    from minisearch.graph.diagnosis import diagnose_links
    from minisearch.graph.edge_list import read_edge_list
    from minisearch.graph.export import export_pagerank, to_networkx
    from minisearch.graph.plot import plot_pagerank
    from minisearch.graph.problem import pagerank
    from minisearch.graph.trace import trace_pagerank
    from minisearch.index.build import build_index
    from minisearch.index.crawling import crawl
    from minisearch.index.upkeep import check_index, index_stats
    from minisearch.keywords.extraction.methods import extract_keywords
    from minisearch.keywords.learning.indexer import Indexer
    from minisearch.keywords.summaries.summary import summarize
    from minisearch.keywords.vectors.vectorizer import Vectorizer
    from minisearch.keywords.vocabulary.statistics import selected_terms, term_statistics
    from minisearch.lab.evaluation import evaluate
    from minisearch.lab.tuning import tune
    from minisearch.search.results import Hit, Results
    from minisearch.search.searcher import Index, open_index
    from minisearch.sources.source import Source
    from minisearch.text.analyser import analyze
    from minisearch.web.app import create_app

__all__ = [
    "Hit",
    "Index",
    "Indexer",
    "MinisearchError",
    "Results",
    "Source",
    "Vectorizer",
    "analyze",
    "build_index",
    "check_index",
    "crawl",
    "create_app",
    "diagnose_links",
    "evaluate",
    "export_pagerank",
    "extract_keywords",
    "index_stats",
    "open_index",
    "pagerank",
    "plot_pagerank",
    "read_edge_list",
    "selected_terms",
    "summarize",
    "term_statistics",
    "to_networkx",
    "trace_pagerank",
    "tune",
]

# Imported on first use: numba takes most of a second to load, which `--help` should not pay.
_MODULES = {
    "Hit": "search.results",
    "Index": "search.searcher",
    "Indexer": "keywords.learning.indexer",
    "Results": "search.results",
    "Source": "sources.source",
    "Vectorizer": "keywords.vectors.vectorizer",
    "analyze": "text.analyser",
    "build_index": "index.build",
    "check_index": "index.upkeep",
    "crawl": "index.crawling",
    "create_app": "web.app",
    "diagnose_links": "graph.diagnosis",
    "evaluate": "lab.evaluation",
    "export_pagerank": "graph.export",
    "extract_keywords": "keywords.extraction.methods",
    "index_stats": "index.upkeep",
    "open_index": "search.searcher",
    "pagerank": "graph.problem",
    "plot_pagerank": "graph.plot",
    "read_edge_list": "graph.edge_list",
    "selected_terms": "keywords.vocabulary.statistics",
    "summarize": "keywords.summaries.summary",
    "term_statistics": "keywords.vocabulary.statistics",
    "to_networkx": "graph.export",
    "trace_pagerank": "graph.trace",
    "tune": "lab.tuning",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'minisearch' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"minisearch.{_MODULES[name]}"), name)
    return globals()[name]
