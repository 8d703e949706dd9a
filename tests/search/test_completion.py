from random import Random

from minisearch.search import completion
from minisearch.search.searcher import Index


def test_taking_completions_from_the_popular_words_changes_none(index_texts, monkeypatch):
    random = Random(2)
    words = ["".join(random.choices("bcd", k=random.randint(1, 7))) for _ in range(3000)]
    index, prefixes = index_texts({"all": " ".join(words)}), ["b", "c", "bd", "ddc", "cbcb", "x"]
    found = []
    for popular in (0, 300, 30_000):
        monkeypatch.setattr(completion, "_POPULAR_WORDS", popular)
        fresh = Index(index.reader, index.settings)
        found.append([fresh.suggest(prefix, 50) for prefix in prefixes])
    assert found[0] == found[1] == found[2]
    assert len(found[0][0]) == 50
