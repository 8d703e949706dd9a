"""The textbook stack, to compare against: Whoosh, jieba's words and networkx's PageRank."""

import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import xxhash
from whoosh import analysis, fields, query, scoring  # type: ignore[import-untyped]
from whoosh.index import create_in, open_dir  # type: ignore[import-untyped]
from whoosh.lang import porter2  # type: ignore[import-untyped]

from minisearch.errors import UsageError
from minisearch.graph.rank import DAMPING
from minisearch.index.content import content_of
from minisearch.index.reader import Reader
from minisearch.kernel import Array
from minisearch.ranking.blend import standings
from minisearch.ranking.scorers import SCORERS
from minisearch.text.chinese import HAN, Segmenter

_WEIGHTINGS = {"bm25f": scoring.BM25F, "tfidf": scoring.TF_IDF}
_LINK_SCALE = SCORERS["bm25"].link_scale  # both weightings count in idfs, as ours does
_PAGERANK_ERROR = 1e-10
_BLOCK_TEXT = re.compile(rb"^.([^\t\n]*)", re.MULTILINE)
_CHINESE_RUN = re.compile(f"{HAN.pattern}+")
_FIELDS = ("title", "body")


class WhooshSystem:
    """Searches the titles and text that `reader` holds. Its own index is built under `scratch`, once."""

    def __init__(
        self, reader: Reader, scratch: Path, scorer: str = "bm25f", damping: float = DAMPING
    ) -> None:
        if scorer not in _WEIGHTINGS:
            raise UsageError(f"Whoosh's scorers are {' and '.join(_WEIGHTINGS)}, not {scorer!r}.")
        self._reader, self._damping, self._ids = reader, damping, reader.catalogue.ids.all()
        self._searcher = _whoosh_index(reader, scratch).searcher(weighting=_WEIGHTINGS[scorer]())
        self._standings = standings(self._pagerank(), reader.catalogue.link_count > 0)

    def rank(self, text: str, k: int = 10, link_weight: float = 1.0) -> list[tuple[str, float]]:
        """The best `k` pages with any of the words."""
        words = Counter(token.text for token in self._searcher.schema["body"].analyzer(_spaced(text)))
        terms = [query.Term(field, word, boost=count) for word, count in words.items() for field in _FIELDS]
        if not terms or k < 1:
            return []
        # Every match is scored: PageRank can lift a page from below the text's top k.
        found = list(self._searcher.search(query.Or(terms), limit=None).items())
        pages = np.array([page for page, _ in found], np.int64)
        scores = np.array([score for _, score in found]) + link_weight * _LINK_SCALE * self._standings[pages]
        return [(self._ids[pages[at]], float(scores[at])) for at in np.lexsort((pages, -scores))[:k]]

    def _pagerank(self) -> Array:
        """Every link is one vote, wherever it stands on its page."""
        links, graph = self._reader.catalogue.graph, nx.DiGraph()
        graph.add_nodes_from(range(links.page_count))
        graph.add_edges_from(zip(links.sources().tolist(), links.targets.tolist(), strict=True))
        # networkx multiplies its tolerance by the number of pages.
        ranks = nx.pagerank(graph, self._damping, max_iter=1_000_000, tol=_PAGERANK_ERROR / len(graph))
        return np.array([ranks[page] for page in graph])


def _spaced(text: str) -> str:
    """With spaces around its Chinese words, so that one analyser serves both languages."""
    return _CHINESE_RUN.sub(lambda run: f" {' '.join(Segmenter().words_and_parts(run[0]))} ", text)


def _whoosh_index(reader: Reader, scratch: Path) -> Any:
    folder = scratch / f"whoosh-{xxhash.xxh3_64_hexdigest(repr(reader.manifest.files).encode())}"
    if not folder.exists():
        scratch.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix="whoosh-", dir=scratch))
        # The defaults would keep a.b.c whole, drop one-character Chinese words, and stem running to runn.
        analyser = analysis.StemmingAnalyzer(r"\w+", minsize=1, stemfn=porter2.stem)
        schema = fields.Schema(**{field: fields.TEXT(analyser, phrase=False) for field in _FIELDS})
        # One writer makes one segment, in which pages keep their numbers.
        with create_in(str(draft), schema).writer(limitmb=256) as writer:
            for number, title in enumerate(reader.catalogue.titles.all()):
                writer.add_document(title=_spaced(title), body=_spaced(_body(reader, number)))
        draft.rename(folder)
    return open_dir(str(folder))


def _body(reader: Reader, document: int) -> str:
    blocks = (text for stretch in content_of(reader, document) for text in _BLOCK_TEXT.findall(stretch.lines))
    return b"\n".join(blocks).decode(errors="replace")
