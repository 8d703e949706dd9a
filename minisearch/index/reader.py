"""A frozen view of one generation."""

import functools
from pathlib import Path

import numpy as np

from minisearch.errors import StorageError
from minisearch.index.arrays import map_array, map_bytes
from minisearch.index.blocks import Postings
from minisearch.index.catalogue import Catalogue
from minisearch.index.counts import all_counts
from minisearch.index.generations import Manifest, damaged_files, read_manifest
from minisearch.index.lexicon import Lexicon
from minisearch.index.merge import POSTINGS
from minisearch.index.standing import RankedGraph, StandingReader
from minisearch.index.store import Store
from minisearch.ranking.collection import Collection
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.stemming import stemmer_number


class Reader:
    """Maps every file at once, so it outlives the removal of its generation."""

    def __init__(self, index: Path, manifest: Manifest) -> None:
        self.path, self.manifest = index.absolute(), manifest
        folder = manifest.folder(index)
        self.store = Store(folder)
        self.catalogue = Catalogue(folder)
        self.standing = StandingReader(folder)
        languages = self.catalogue.facets["lang"].values
        self.lexicon = Lexicon(folder, sorted(set(map(stemmer_number, languages))))
        self.postings = Postings(
            np.frombuffer(map_bytes(folder / POSTINGS), np.uint8),
            *(map_array(folder, name) for name in Postings._fields[1:]),
        )
        self.term_documents = map_array(folder, "term_documents")
        self.term_text_documents = map_array(folder, "term_text_documents")
        self.lengths = map_array(folder, "lengths")
        self.extents = map_array(folder, "extents").data
        self.passages = map_array(folder, "passages")
        self.passage_starts = map_array(folder, "passage_starts").data
        self.document_count = len(self.lengths)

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
        manifest = read_manifest(index)
        if not manifest.generation:
            raise StorageError(f"There is no index at {index}. Build one with `minisearch index FOLDER`.")
        try:
            # Kernels do not check bounds, so they must never see a damaged array.
            damage = next(damaged_files(index, manifest), None)
            if damage is None:
                return Reader(index, manifest)
            problem = "The index is damaged: {} {}. Rebuild it with `minisearch index`.".format(*damage)
        except OSError as error:
            problem = f"Cannot read the index at {index}: {error.strerror}"
        if read_manifest(index) == manifest:  # otherwise a build replaced it while it was being opened
            raise StorageError(problem)
