import pytest

from minisearch.errors import UsageError
from minisearch.lab.textbook import WhooshSystem
from minisearch.ranking.blend import standings
from minisearch.ranking.scorers import SCORERS

RECORDS = [
    {"_id": "close", "text": "running running shoes", "links": ["cited"]},
    {"_id": "cited", "text": "go.running in all kinds of weather"},
    {"_id": "chinese", "title": "篮球比赛", "text": "规则", "links": ["cited"]},
]


@pytest.fixture(scope="module")
def reader(build):
    return build(RECORDS).reader


@pytest.mark.parametrize("scorer", ["bm25f", "tfidf"])
def test_it_stems_english_and_segments_chinese(reader, tmp_path, scorer):
    system = WhooshSystem(reader, tmp_path, scorer)
    assert [name for name, _ in system.rank('NOT "runs', 10, 0)] == ["close", "cited"]
    assert [name for name, _ in system.rank("篮球的历史", 10, 0)] == ["chinese"]
    assert system.rank("?!", 10, 1) == system.rank("absent", 10, 1) == []


def test_pagerank_is_blended_as_ours_is_and_reaches_below_the_top_k(reader, tmp_path):
    system = WhooshSystem(reader, tmp_path)
    [(name, score)] = system.rank("runs", 1, 10)
    standing = standings(reader.catalogue.pagerank, True)[1]
    assert name == "cited"
    assert score - dict(system.rank("runs", 2, 0))[name] == pytest.approx(
        10 * SCORERS["bm25"].link_scale * standing
    )


def test_its_scorers_share_one_index(reader, tmp_path):
    assert WhooshSystem(reader, tmp_path).rank("runs") != WhooshSystem(reader, tmp_path, "tfidf").rank("runs")
    assert len(list(tmp_path.iterdir())) == 1
    with pytest.raises(UsageError, match="bm25f and tfidf"):
        WhooshSystem(reader, tmp_path, "dfr")
