"""A frozen view of one generation."""

import functools
from pathlib import Path

from minisearch.errors import StorageError
from minisearch.index.catalogue import Catalogue
from minisearch.index.counts import all_counts
from minisearch.index.generations import Manifest, read_manifest, read_published
from minisearch.index.integrity import first_damage
from minisearch.index.lexicon import Lexicon
from minisearch.index.shapes import Shapes
from minisearch.index.standing import RankedGraph, StandingReader
from minisearch.index.store import Store
from minisearch.index.terms import Terms
from minisearch.ranking.collection import Collection
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.stemming import stemmer_number


class Reader:
    """Maps every file at once, so it outlives the removal of its generation."""

    def __init__(self, index: Path, manifest: Manifest, folder: Path) -> None:
        self.path, self.manifest = index.absolute(), manifest
        self.store = Store(folder)
        self.catalogue = Catalogue(folder)
        self.document_count = len(self.catalogue.ids)
        self.standing = StandingReader(folder, self.document_count)
        languages = self.catalogue.facets["lang"].values
        self.lexicon = Lexicon(folder, sorted(set(map(stemmer_number, languages))))
        terms, shapes = Terms(folder), Shapes(folder, self.document_count)
        self.postings = terms.postings
        self.most_positions = terms.largest_block  # of one posting: each takes at least a byte
        self.term_documents, self.term_text_documents = terms.documents, terms.text_documents
        self.lengths = shapes.lengths  # a column for each field
        self.extents, self.passages_of = shapes.extents, shapes.passages

    @functools.cached_property
    def ranked_graph(self) -> RankedGraph:
        return self.standing.ranked_graph(self.catalogue)

    @functools.cached_property
    def collection(self) -> Collection:
        """The counts of the text that a reader sees."""
        stop_terms = (self.lexicon.term(key) for word in FUNCTION_WORDS for key in self.lexicon.keys_of(word))
        chunks = functools.partial(all_counts, self.postings)
        return Collection(self.document_count, len(self.term_documents), chunks, stop_terms)

    def is_current(self) -> bool:
        return read_manifest(self.path) == self.manifest


def open_reader(index: Path) -> Reader:
    while True:
        manifest = read_published(index)
        try:
            return _open_generation(index, manifest)
        except StorageError:
            if read_manifest(index) == manifest:  # otherwise a build replaced it while it was being opened
                raise


def _open_generation(index: Path, manifest: Manifest) -> Reader:
    try:
        if manifest.is_outdated:
            from minisearch.index.stand_ins import stand_in  # imports all that a build needs

            with stand_in(index, manifest) as folder:
                return Reader(index, manifest, folder)
        folder = manifest.folder(index.resolve())  # a link may be switched between the check and the mapping
        if damage := first_damage(folder, manifest.files):
            raise StorageError(
                "The index is damaged: {} {}. Run `minisearch check --repair`.".format(*damage)
            )
        return Reader(index, manifest, folder)
    except OSError as error:
        raise StorageError(f"Cannot read the index at {index}: {error.strerror}") from error
    except ValueError as error:  # such as an array of pickles, with a checksum to match
        raise StorageError(f"The index at {index} holds a file that minisearch did not write.") from error
