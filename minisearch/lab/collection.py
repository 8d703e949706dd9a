"""What an experiment reads: queries, judgements, and the pages to search."""

import dataclasses
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from minisearch.bundled import FIXTURES
from minisearch.errors import SourceError, UsageError
from minisearch.graph.mends import Mends
from minisearch.index.build import build_index, rebuild_from_store
from minisearch.index.generations import read_manifest
from minisearch.index.reader import Reader, open_reader
from minisearch.index.reading import Rereading
from minisearch.index.site import settle_documents
from minisearch.index.votes import NamedLink
from minisearch.lab.anchors import sample_anchors
from minisearch.lab.formats.beir import read_beir
from minisearch.lab.formats.contents import Judgements
from minisearch.lab.formats.recognition import read_contents
from minisearch.messages import counted
from minisearch.sources.given import SourceLike
from minisearch.workers import core_count


@dataclasses.dataclass
class JudgedCollection:
    name: str
    queries: dict[str, str]  # plain text, by id
    judgements: Judgements
    notes: list[str]  # what the user must be told about the reading
    pages: Path | Callable[[], SourceLike]  # an existing index, or what to build one from
    withheld: Sequence[NamedLink] = dataclasses.field(default=(), repr=False)
    _readers: dict[tuple[Path, Mends], Reader] = dataclasses.field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def open(self, scratch: Path, mends: Mapping[str, bool] | None = None) -> Reader:
        """The index to test. Any that has to be built goes under `scratch`, once for each set of mends."""
        usual = read_manifest(self.pages).mends if isinstance(self.pages, Path) else Mends()
        key = scratch, usual.changed(mends or {})
        if key not in self._readers:
            self._readers[key] = open_reader(self._index(scratch, None if key[1] == usual else mends))
        return self._readers[key]

    def _index(self, scratch: Path, mends: Mapping[str, bool] | None) -> Path:
        if isinstance(self.pages, Path) and not (mends or self.withheld):
            return self.pages
        scratch.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="index-", dir=scratch))
        if isinstance(self.pages, Path):
            rebuild_from_store(self.pages, folder, mends=mends, withheld=self.withheld)
        elif mends:
            rebuild_from_store(self.open(scratch).path, folder, mends=mends)
        else:
            build_index(self.pages(), folder)
        return folder


def read_collection(path: Path | None, index: Path | None = None) -> JudgedCollection:
    """Recognises the format. One without documents of its own judges `index`. None is the fixtures."""
    if path is None:
        contents = read_beir(FIXTURES)
        return JudgedCollection("fixtures", contents.queries, contents.judgements, [], lambda: FIXTURES)
    name, contents = read_contents(path, index)
    if not contents.queries.keys() & contents.judgements.keys():
        raise SourceError(f"No query in {path} has a judgement. Check that both use the same query ids.")
    contents.note_repeats()
    pages = contents.documents or index
    if pages is None:
        raise UsageError(f"{path} has no documents of its own. Name the index that it judges with --index.")
    return JudgedCollection(name, contents.queries, contents.judgements, contents.notes, pages)


def anchor_collection(index: Path, count: int, seed: int) -> JudgedCollection:
    """Queries from the index's own link text. Each should find the pages that its links lead to."""
    if count < 1:
        raise UsageError(f"The number of anchor queries must be at least 1, not {count}.")
    manifest = read_manifest(index)
    survey = Rereading(index, manifest).survey(core_count())
    drawn, available = sample_anchors(settle_documents(survey, manifest.sources, manifest.mends), count, seed)
    if not drawn:
        raise SourceError(
            f"The index at {index} has no links amid its text whose words could be queries. "
            "Write a CSV file of queries and expected pages instead."
        )
    withheld = [link for query in drawn for link in query.links]
    note = (
        f"Drew {len(drawn):,} of the {counted(available, 'link wording')} that could be queries, "
        f"and withheld {counted(len(withheld), 'link')} from the index under test."
    )
    queries = {str(number): query.text for number, query in enumerate(drawn, 1)}
    judgements = {str(number): dict.fromkeys(query.targets, 1) for number, query in enumerate(drawn, 1)}
    return JudgedCollection("anchors", queries, judgements, [note], index, withheld)
