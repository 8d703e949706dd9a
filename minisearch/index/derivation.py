"""Everything, besides the stored pages, that decides what an index's derived files hold."""

import functools

import msgspec
import Stemmer
import xxhash

from minisearch.text.characters import folding_table
from minisearch.text.stemming import LANGUAGES, stem

# tests/index/test_releases.py fails when one of these needs raising.
LAYOUT = 1  # which derived files there are, and what their bytes mean
ANALYSER = 1  # which terms a text has

# PyStemmer can be built against the system's Snowball, so its version is not the whole story.
_PROBES = "added evenings emergency organization skis universal hausern nationales hablando kinderen"


class Derivation(msgspec.Struct, frozen=True):
    layout: int = 0
    analyser: int = 0
    tables: str = ""  # a fingerprint of what the analyser takes from Unicode, OpenCC and Snowball


def current_derivation() -> Derivation:
    return Derivation(LAYOUT, ANALYSER, _tables())


@functools.cache
def _tables() -> str:
    digest = xxhash.xxh3_64(folding_table().data)
    stems = [stem(word, stemmer) for stemmer in range(len(LANGUAGES)) for word in _PROBES.split()]
    digest.update(" ".join([Stemmer.version(), *stems]).encode())
    return digest.hexdigest()
