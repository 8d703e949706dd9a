"""Pruning is only a shortcut: the results are those of scoring every page."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from minisearch.index import build as building
from minisearch.index import reading
from minisearch.ranking.scorers import SCORERS
from minisearch.search import sketches
from minisearch.search.searcher import Index
from tests.search.exhaustive import ExhaustiveEngine
from tests.search.random_site import QUERY_KINDS, any_word, random_site
from tests.sites import write_records, write_site

PAGES = 1500
PRECISION = 1e-6  # BM25F keeps its field scales in single precision
each_scorer = pytest.mark.parametrize("scorer", ["bm25f", "bm25", "tfidf", "dfr"])
each_kind = pytest.mark.parametrize("kind", QUERY_KINDS, ids=lambda kind: kind.__name__)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    documents, pages = random_site(Random(1), PAGES)
    return ExhaustiveEngine(documents), write_site(tmp_path_factory.mktemp("random"), pages)


@pytest.fixture(scope="module")
def build_in_batches(build, site):
    def build_with(jobs):
        stages = []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(reading, "_BATCH_BYTES", 60_000)
            patch.setattr(building, "_FEWEST_BATCH_BYTES", 35_000)
            patch.setattr(building, "_MOST_BATCH_BYTES", 35_000)
            index = build(site[1], jobs=jobs, progress=lambda stage, done, total: stages.append(stage))
        assert min(stages.count("Reading"), stages.count("Indexing")) > 5
        assert len(index) == PAGES
        return index

    return build_with


@pytest.fixture(scope="module")
def index(build_in_batches):
    return build_in_batches(jobs=2)


def queries(kind, count):
    random = Random(kind.__name__)
    return [kind(random) for _ in range(count)]


@each_scorer
@each_kind
def test_ids_scores_and_order_are_those_of_the_exhaustive_engine(site, index, kind, scorer):
    engine, matched = site[0], 0
    for query in queries(kind, 25):
        text_scores = engine.text_scores(query, SCORERS[scorer])
        matched += len(text_scores) > 10
        assert index.search(query.text, 0, scorer=scorer).total == len(text_scores), query.text
        for link_weight in (0, 1, 6):
            expected = engine.blend(text_scores, SCORERS[scorer], link_weight)
            in_order = sorted(expected.values(), reverse=True)
            for k in (1, 10, 100, PAGES):
                hits = index.rank(query.text, k, scorer, link_weight)
                assert len(dict(hits)) == len(hits) == min(k, len(expected)), query.text
                # Each page has its own score, and that is the score due at its rank.
                for (name, score), due in zip(hits, in_order, strict=False):
                    error = max(abs(score - expected[name]), abs(score - due))
                    assert error <= PRECISION * due, (query.text, link_weight, k, name)
    assert matched >= 10


@each_scorer
@each_kind
def test_the_top_k_is_a_prefix_of_the_full_ranking_with_ties_in_index_order(index, kind, scorer):
    ties = 0
    for query in queries(kind, 60):
        for link_weight in (0, 0.3, 1, 20):
            everything = index.rank(query.text, PAGES, scorer, link_weight)
            assert everything == sorted(everything, key=lambda hit: (-hit[1], hit[0])), query.text
            ties += len(everything) - len({score for _, score in everything})
            for k in (1, 2, 3, 10, 37, 200):
                assert index.rank(query.text, k, scorer, link_weight) == everything[:k], (query.text, k)
    assert ties > 100


@pytest.mark.parametrize("scorer", ["bm25f", "bm25"])
@pytest.mark.parametrize("rarest", [0.15, 2], ids=["few sketches", "no sketches"])
def test_which_terms_have_sketches_changes_no_result(index, monkeypatch, scorer, rarest):
    """On a site this small nearly all have one, so long lists would otherwise never lead or be swept."""
    index.rank("warm", scorer=scorer)
    monkeypatch.setattr(sketches, "_RAREST", rarest)
    other = Index(index.reader, index.settings)
    for query in (query for kind in QUERY_KINDS for query in queries(kind, 150)):
        for k, link_weight in ((1, 0), (10, 1), (200, 0), (5, 20)):
            usual, found = (each.rank(query.text, k, scorer, link_weight) for each in (index, other))
            assert [score for _, score in found] == pytest.approx([score for _, score in usual]), query.text


@pytest.mark.parametrize("scorer", ["bm25f", "bm25"])
def test_one_kernel_call_ranks_as_the_planner_does(little_web, index_texts, scorer):
    code = index_texts({"a": "os.path.join(a_b)", "b": "os path join", "c": "path os", "d": "__init__ a b"})
    names = ["os.path.join", "os.path", "a_b", "__init__", "os.absent", "_", "OS.Path", "path.joins"]
    shapes = [
        '"free throw"',
        '"The NBA finals"',
        '"lebron"',
        '" "',
        "+LeBron +finals",
        "game AND absent",
        "+2016",
    ]
    for index, texts in ((code, names), (little_web, shapes)):
        assert sum(len(index.rank(text)) > 0 for text in texts) > 4
        for text in texts:
            planned = [(hit.id, hit.score) for hit in index.search(text, scorer=scorer).hits]
            assert index.rank(text, scorer=scorer) == planned, text


@pytest.mark.parametrize(
    "options",
    [{}, {"correct": False, "k": 3}, {"syntax": False}, {"scorer": "ltc"}, {"k": 0}, {"k": 1200}],
    ids=str,
)
def test_a_batch_gives_each_query_its_own_ranking(index, options):
    texts = [query.text for kind in QUERY_KINDS for query in queries(kind, 41)]
    texts += ["", "gaming balled", "猫 game", "game " * 300, '"gamings the"']
    Random(1).shuffle(texts)
    assert index.rank_many(iter(texts), jobs=2, **options) == [index.rank(text, **options) for text in texts]
    assert index.rank_many([]) == []


@each_scorer
@each_kind
def test_paging_walks_through_the_same_ranking(index, kind, scorer):
    for query in queries(kind, 8):
        everything = index.rank(query.text, PAGES, scorer)
        for k, offset in ((3, 0), (3, 3), (5, 130), (4, max(0, len(everything) - 2)), (10, PAGES)):
            results = index.search(query.text, k, offset, scorer)
            assert [(hit.id, hit.score) for hit in results.hits] == everything[offset : offset + k]
            assert results.total == len(everything)


@each_scorer
@each_kind
def test_an_explanation_adds_up_to_the_score(site, index, kind, scorer):
    def assert_adds_up(part):
        if part.parts:
            assert part.value == pytest.approx(sum(inner.value for inner in part.parts))
        for inner in part.parts:
            assert_adds_up(inner)

    searches = (index.search(query.text, 5, scorer=scorer, explain=True) for query in queries(kind, 15))
    hits = [hit for results in searches for hit in results.hits]
    assert len(hits) > 20
    for hit in hits:
        text, links = hit.explanation.parts
        assert_adds_up(hit.explanation)
        assert (hit.explanation.value, text.value) == pytest.approx((hit.score, hit.text_score))
        assert links.value == pytest.approx(SCORERS[scorer].link_scale * site[0].standings[hit.id])
        assert hit.pagerank == pytest.approx(site[0].pagerank[hit.id])


@each_scorer
def test_a_thousand_equal_pages_come_in_the_order_they_were_given(build, tmp_path, scorer):
    names = [str(number) for number in Random(2).sample(range(1000), 1000)]
    index = build(write_records(tmp_path / "same.jsonl", ({"_id": n, "text": "red fox"} for n in names)))
    for query in ("fox", "red fox", '"red fox"', "NOT hen"):
        assert [name for name, _ in index.rank(query, 300, scorer)] == names[:300]


def test_one_process_writes_the_same_files_as_two(index, build_in_batches):
    assert build_in_batches(jobs=1).reader.manifest.files == index.reader.manifest.files


def test_the_size_of_a_batch_changes_no_result(site, index, build):
    in_one_batch = build(site[1])
    for query in (query for kind in QUERY_KINDS for query in queries(kind, 10)):
        assert in_one_batch.search(query.text) == index.search(query.text)


def test_threads_that_share_a_fresh_index_get_the_same_results(site, index, build):
    fresh, texts = build(site[1]), [query.text for query in queries(any_word, 300)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.search, texts)) == list(map(index.search, texts))
