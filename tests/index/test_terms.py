from minisearch.bundled import FIXTURES
from minisearch.index import terms


def test_a_large_index_keeps_its_term_tables_unpacked_and_answers_the_same(little_web, build, monkeypatch):
    monkeypatch.setattr(terms, "_MOST_BLOCKS_TO_UNPACK", 0)
    large = build(FIXTURES)
    assert "block_offsets.npy" in large.reader.manifest.files.keys() - little_web.reader.manifest.files.keys()
    for scorer in ("bm25f", "tfidf"):
        assert large.search('LeBron "the finals"', scorer=scorer) == little_web.search(
            'LeBron "the finals"', scorer=scorer
        )
