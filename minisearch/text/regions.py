"""Words that differ between the mainland and Taiwan: 内存 is 記憶體."""

import functools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from minisearch.kernel import Array
from minisearch.text.analyser import fold_text
from minisearch.text.package_data import kept_table, package_file

_TRIE_OPENING = b"We love Marisa."


def regional_wordings(text: str) -> Iterator[tuple[str, str]]:
    """Each such word of `text`, with the other region's, folded. The longest at a place counts."""
    others, words_by_opening = _wordings()
    text, read = text.lower(), 0  # a few have a letter, like U盘
    for start in range(len(text) - 1):
        if text[start : start + 2] in words_by_opening and start >= read:
            for word in words_by_opening[text[start : start + 2]]:
                if text.startswith(word, start):
                    read = start + len(word)
                    yield from ((word, other) for other in others[word])
                    break


@functools.cache
def _wordings() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    others: dict[str, list[str]] = defaultdict(list)
    words_by_opening: dict[str, list[str]] = defaultdict(list)
    for word, other in kept_table("regions", "opencc", _work_out_pairs).tolist():
        others[word] += [other] if other else []
    for word in sorted(others, key=len, reverse=True):
        words_by_opening[word[:2]].append(word)
    return others, words_by_opening


def _work_out_pairs() -> Array:
    """A word that both regions use is paired with nothing, and so hides a shorter one: 方程式 is no 程式."""
    pairs = set()
    for listing, profile, is_mainland in (("TWPhrases", "s2twp", True), ("TWPhrasesRev", "tw2sp", False)):
        for word, converted in _conversions(listing, profile):
            folded, other = fold_text(word), fold_text(converted)
            # All are listed in Traditional script.
            spellings = {word.lower(), folded} if is_mainland else {word.lower()}
            pairs |= {(spelling, other if other != folded else "") for spelling in spellings}
    return np.array(sorted(pairs))


def _conversions(listing: str, profile: str) -> Iterator[tuple[str, str]]:
    """OpenCC converts text, but has no call that lists its words. Its files hold them as a marisa trie."""
    import marisa_trie
    import opencc

    stored = package_file("opencc", f"clib/share/opencc/{listing}.ocd2").read_bytes()
    words = marisa_trie.Trie().frombytes(stored[stored.index(_TRIE_OPENING) :]).keys()
    return zip(words, map(opencc.OpenCC(profile).convert, words), strict=True)
