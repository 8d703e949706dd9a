import io
import json
import math
import random
import re
import textwrap
from itertools import accumulate
from statistics import fmean

import networkx as nx
import numpy as np
import pytest
import Stemmer
from click.testing import CliRunner

from minisearch.bundled import FIXTURES
from minisearch.cli import main
from minisearch.errors import UsageError
from minisearch.keywords.extraction.highlights import likelihood_ratios
from minisearch.keywords.extraction.methods import METHODS, extract_keywords, page_keywords
from minisearch.settings import Settings
from minisearch.text.chinese import Segmenter
from tests.sites import page, shared

ENGLISH = (
    "Connection pools in PostgreSQL\n"
    "A connection pool keeps database sessions open. The connection pool is shared by worker threads, "
    "and each of the worker threads returns its session to the connection pool."
)
CHINESE = "搜索引擎使用倒排索引。倒排索引是搜索引擎的核心，PageRank 算法为搜索引擎的网页排序。"


def phrases(text, *arguments, **options):
    return [phrase for phrase, _ in extract_keywords(text, *arguments, **options)]


def test_the_default_finds_phrases_in_both_languages():
    assert phrases(ENGLISH, 2) == ["connection pool", "worker threads"]
    assert {"搜索引擎", "倒排索引"} <= set(phrases(CHINESE, 3))
    assert {"connection pool", "搜索引擎"} <= set(phrases(f"{ENGLISH}\n\n{CHINESE}"))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The ﬁnest part is Gödel’s theorem.", "Gödel’s theorem"),
        ("It is a C++ compiler for os.getCwd.", "C++ compiler"),
        ("為什麼搜尋引擎很快？因為搜尋引擎有索引。", "搜尋引擎"),
        ("勒布朗·詹姆斯是球员。我喜欢勒布朗·詹姆斯。", "勒布朗·詹姆斯"),
        ("这是ＧＰＵ。", "ＧＰＵ"),
    ],
)
def test_keywords_keep_their_spelling(text, wanted):
    assert wanted in phrases(text, 3)


def test_question_words_and_addresses_are_not_keywords():
    assert phrases("為什麼？什么？怎么？篮球 https://example.com/some/page") == ["篮球"]


@pytest.mark.parametrize("method", METHODS)
def test_any_text_gives_pieces_of_itself_best_first(method):
    chance = random.Random(1)
    pieces = [
        *"的 .,\n'’-_·😀\u0301\0ﬁİ½",
        "pool",
        "C++",
        "Gödel",
        "搜索",
        "引擎",
        "カメラ",
        "한국",
        "x" * 120,
    ]
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randrange(25)))
        found = extract_keywords(text, 5, method)
        scores = [round(score, 9) for _, score in found]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < score < math.inf for score in scores)
        assert len(dict(found)) == len(found) <= 5
        assert all("".join(phrase.split()) in "".join(text.split()) for phrase, _ in found)


@pytest.mark.parametrize("method", METHODS)
def test_nothing_in_gives_nothing_out(method):
    assert [extract_keywords(text, method=method) for text in ("", " \n", "?!", "12 34")] == [[]] * 4
    assert extract_keywords(ENGLISH, 0, method) == []


@pytest.mark.parametrize("method", METHODS)
def test_stop_words_stay_out(method):
    for text, word in (("A zebra and the zebras.", "Zebra"), ("姚明，姚明。", "姚明")):
        assert word.lower() in " ".join(phrases(text, method=method))
        assert word.lower() not in " ".join(phrases(text, method=method, stop_words=[word]))


@pytest.mark.parametrize("method", METHODS)
def test_wrapping_changes_nothing(method):
    for text, width in ((ENGLISH.partition("\n")[2], 45), (CHINESE.replace("PageRank ", ""), 14)):
        wrapped = "\r\n".join(textwrap.wrap(text, width))
        assert phrases(wrapped, method=method) == phrases(text, method=method)


def test_a_title_does_not_run_into_the_text():
    assert phrases("Solar panels\nWind turbines are tall.") == ["Solar panels", "Wind turbines"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "rake"}, "blend, tfidf, textrank, highlights"),
        ({"k": -1}, "k must"),
        ({"index": "minisearch-index"}, "open_index"),
        ({"stop_words": True}, "list of words"),
        ({"window": 3}, "option of the method textrank"),
        ({"method": "textrank", "window": 1}, "from 2 to 20"),
        ({"method": "highlights", "ngram": 9}, "from 3 to 6"),
        ({"method": "highlights", "threshold": math.nan}, "threshold"),
        ({"method": "tfidf", "parts_of_speech": "名词"}, "jieba's tags"),
        ({"dictionary": "absent.txt"}, "Cannot read absent.txt"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(UsageError, match=message):
        extract_keywords("", **options)


def test_tfidf_takes_its_idf_from_the_index(index_texts):
    index = index_texts({"a": "zebras graze", "b": "zebra house", "c": "a zebra", "d": "篮球"})
    assert phrases("zebra, house", 1, "tfidf") == ["zebra"]
    assert extract_keywords("zebra, houses, 篮球, 足球", 4, "tfidf", index=index) == [
        (word, pytest.approx((1 + math.log(5 / (holders + 1))) / 4))
        for word, holders in (("足球", 0), ("houses", 1), ("篮球", 1), ("zebra", 3))
    ]


def test_textrank_is_pagerank_on_the_words_that_share_a_window():
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        [("cat", "dog", 2), ("dog", "fox", 1), ("cat", "fox", 1), ("fox", "owl", 1)]
    )
    found = extract_keywords("cat dog fox of owl. dog and cat", method="textrank", window=3, merge=False)
    assert dict(found) == pytest.approx(nx.pagerank(graph, tol=1e-10), abs=1e-4)


def test_textrank_merges_neighbours_and_keeps_chosen_parts_of_speech():
    assert phrases(ENGLISH, 1, "textrank") == ["connection pool"]
    assert set(phrases("学生在北京学习", method="textrank", parts_of_speech=["ns"])) == {"北京"}
    assert set(phrases("学生在北京学习", method="textrank", merge=False)) == {"学生", "北京", "学习"}


def test_a_user_dictionary_makes_words(index_texts, tmp_path):
    text, words = "他的绝招是后仰跳投，也吃维生素C。", {"后仰跳投", "维生素C"}
    (tmp_path / "words.txt").write_text("\ufeff後仰跳投\t9\tn\r\n\r\n维生素C\r\n", encoding="utf-8")
    index = index_texts({"a": text}, Settings(dictionary=str(tmp_path / "words.txt")))
    assert not words & set(phrases(text, method="tfidf"))
    assert words <= set(phrases(text, method="tfidf", dictionary=tmp_path / "words.txt"))
    assert words <= set(dict(page_keywords(index, "a", method="tfidf")))


def test_ngrams_score_their_log_likelihood_ratio():
    wanted = 3 * math.log(3 / 10) + 5 * math.log(5 / 100) - 8 * math.log(8 / 110)
    ratios = likelihood_ratios(np.array([3, 1, 2]), 10, np.array([5, 50, 0]), 100)
    assert ratios == pytest.approx([wanted, 0, 2 * math.log(11)])


def test_highlights_are_what_the_background_lacks(index_texts):
    text = "The walrus and the people. The walrus and the people. Other things were there."
    index = index_texts({"a": "the walrus and other things were there " * 20})
    assert phrases(text, 1, "highlights") == ["walrus"]
    assert phrases(text, 1, "highlights", index=index) == ["people"]


def test_the_quick_segmenting_agrees_with_jieba():
    text = "".join(path.read_bytes().decode(errors="replace") for path in FIXTURES.glob("tiyu.example/*/*"))
    text += "".join(random.Random(1).choices(CHINESE + "龘犇", k=2000))
    segmenter, runs = Segmenter(), re.findall("[一-龥]+", text)
    assert len(runs) > 300
    for run in runs:
        assert segmenter.word_ends(run) == list(accumulate(map(len, segmenter.words(run))))


def test_jieba_is_silent_and_leaves_the_temp_folder_alone(tmp_path, monkeypatch, caplog):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    monkeypatch.setattr("minisearch.text.chinese.CACHE_FOLDER", tmp_path / "cache")
    # A dictionary that no other test has makes jieba load again. Its own word list would take a second.
    monkeypatch.setattr("jieba.Tokenizer.get_dict_file", lambda _: io.BytesIO("篮球 9 n".encode()))
    assert Segmenter("无声").words("篮球") == ["篮球"]
    assert (caplog.records, list((tmp_path / "temp").iterdir())) == ([], [])
    assert (tmp_path / "cache/jieba.cache").exists()


@pytest.mark.parametrize(
    ("name", "field", "k", "least"), [("inspec", "uncontrolled", 10, 0.33), ("csl", "keywords", 5, 0.22)]
)
def test_the_default_agrees_with_people_on_papers_it_was_not_fitted_to(name, field, k, least):
    stem_words, scores = Stemmer.Stemmer("english").stemWords, []
    for line in shared(f"keywords/{name}-dev.jsonl").read_bytes().splitlines()[1::2]:
        paper = json.loads(line)
        found, wanted = (
            {tuple(stem_words(re.findall(r"\w+", phrase.lower()))) for phrase in listed}
            for listed in (phrases(f"{paper['title']}\n{paper['text']}", k), paper[field])
        )
        scores.append(2 * len(found & wanted) / (len(found) + len(wanted)))
    assert fmean(scores) >= least


def run(*arguments, **options):
    return CliRunner().invoke(main, ["keywords", *map(str, arguments)], **options)


def test_the_command_reads_a_text_a_file_a_pipe_or_a_page(tmp_path):
    title, _, body = ENGLISH.partition("\n")
    html = page(title, f"<nav>Site menu</nav><p>{body}</p><pre>secret_name</pre>")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/a.html").write_text(html)
    (tmp_path / "a.md").write_text(f"# {title}\n\n{body}")
    (tmp_path / "a.txt").write_text(ENGLISH, encoding="utf-16")
    wanted = run(ENGLISH).stdout
    assert wanted.startswith("   1.0000  connection pool\n")
    assert {run(tmp_path / name).stdout for name in ("site/a.html", "a.md", "a.txt")} == {wanted}
    assert run(input=ENGLISH).stdout == run("-", "--format", "html", input=html).stdout == wanted

    index = ("--index", tmp_path / "index")
    CliRunner().invoke(main, ["index", str(tmp_path / "site"), *map(str, index)])
    assert json.loads(run("--page", "a.html", *index, "--json").stdout)[0]["phrase"] == "connection pool"
    assert "no page 'b.html'" in run("--page", "b.html", *index).stderr


def test_a_page_is_named_by_its_id_or_its_url(little_web):
    hit = little_web.search("LeBron").hits[0]
    assert hit.id != hit.url
    assert page_keywords(little_web, hit.url) == page_keywords(little_web, hit.id)
    with pytest.raises(UsageError, match="Did you mean"):
        page_keywords(little_web, hit.id[:-1])


def test_the_command_names_what_it_cannot_read():
    assert "Cannot read absent.pdf: No such file" in run("absent.pdf").stderr
    assert "binary data" in run(input=b"\x89PNG\0\0\0\0\x01\xff").stderr
    assert "not both" in run("text", "--page", "a").stderr
