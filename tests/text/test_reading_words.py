"""However a word is written, it is found, and exactly its characters are highlighted."""

import unicodedata

import pytest

import minisearch
from minisearch.settings import Settings
from minisearch.text.analyser import fold_text, read_tokens
from minisearch.text.characters import TABLE_CHARACTERS
from minisearch.text.chinese import HAN, MAY_BE_HAN
from minisearch.text.function_words import FUNCTION_WORDS
from minisearch.text.tokens import TOKENS_PER_BYTE
from tests.sites import found, marked, page, ranked

# What the page says, what is typed, and what is highlighted when that is not all of it.
SPELLINGS = [
    ("WALRUS", "walrus", None),
    ("crème", "CREME", None),
    ("naive", "naïve", None),
    ("cafe\u0301", "café", None),
    ("Straße", "strasse", None),
    ("İstanbul", "istanbul", None),
    ("Łódź", "lodz", None),
    ("oﬃce", "office", None),
    ("ＨＤＭＩ２", "hdmi2", None),
    ("𝐛𝐨𝐥𝐝", "bold", None),
    ("hy\u00adphen\u00adation", "hyphenation", None),
    ("zero\u200bwidth\u200d\u2060word", "zerowidthword", None),
    ("plainly", "plain\u00adly", None),
    ("O’Reilly", '"O\'Reilly"', ["O", "Reilly"]),
    ("ΟΔΟΣ", "οδός", None),
    ("Ёлка", "елка", None),
    ("हिन्दी", "हिन्दी", None),
    ("jumping", "jumps", None),
    ("the", "the", None),
    ("q" * 300, "q" * 300, None),
    ("🏀", "🏀", None),
    ("parseHTTPResponse", "http", ["HTTP"]),
    ("readFileSync", "readfilesync", None),
    ("max_retry_count", "retry", ["retry"]),
    ("std::vector", "std::vector", None),
    ("numpy.linalg.solve", "linalg", ["linalg"]),
    ("__init__", "__init__", None),
    ("C++", "c++", None),
    ("F#", "f#", None),
    ("--dry-run", "--dry-run", None),
    ("3.11.4", "3.11.4", None),
    ("desk@help.example", "desk@help.example", None),
    ("三楼的打印机坏了", "打印机", ["打印机"]),
    ("我们供应乌龙茶", "茶", ["茶"]),
    ("请安装Docker容器", "docker", ["Docker"]),
    ("圖書館開放", "图书馆", ["圖書館"]),
    ("篮球比赛开始", "籃球", ["篮球"]),
    ("电脑的内存不足", "記憶體", ["内存"]),
    ("𠮷野家", "𠮷野", ["𠮷野"]),
    ("東京でラーメンを食べる", "ラーメン", ["ラーメン"]),
    ("ｶﾞｲﾄﾞ", "ガイド", None),
    ("서울에서 만나요", "서울", ["서울"]),
    ("ภาษาไทยง่าย", "ไทย", ["ไทย"]),
]


@pytest.fixture(scope="module")
def spellings(index_site):
    # What comes first changes length when it is folded, which must not shift the highlights.
    texts = (f"ẞﬁ\u00ad™ ㍿ 😀 {written} ǆ" for written, _, _ in SPELLINGS)
    return index_site({f"p{number}x.html": page(text, f"<p>{text}</p>") for number, text in enumerate(texts)})


@pytest.mark.parametrize("number", range(len(SPELLINGS)), ids=[typed[:20] for _, typed, _ in SPELLINGS])
def test_a_word_is_found_and_highlighted_as_it_was_written(spellings, number):
    written, typed, highlighted = SPELLINGS[number]
    hits = spellings.search(typed, correct=False).hits
    assert [hit.id for hit in hits] == [f"p{number}x.html"]
    assert marked(hits[0].snippet, hits[0].highlights) == (highlighted or [written])
    assert marked(hits[0].title, hits[0].title_highlights) == (highlighted or [written])


@pytest.mark.parametrize(
    ("name", "apart"),
    [
        ("os.path", "os path"),
        ("std::map", "std map"),
        ("user_id", "user id"),
        ("__init__", "init"),
        ("C++", "C"),
        ("C#", "C"),
        ("--force", "force"),
        ("1.2.3", "1 2 3"),
        ("10.0.0.1", "10.0.1.0"),
    ],
)
def test_a_whole_name_ranks_above_its_words(index_texts, name, apart):
    index = index_texts({"apart": f"use {apart} here", "whole": f"use {name} here", "other": "nothing"})
    assert ranked(index, name)[0] == "whole"


def test_a_word_ranks_above_a_name_that_it_is_part_of(index_texts):
    index = index_texts({"part": "call getValue now", "word": "call value now"})
    assert ranked(index, "value") == ["word", "part"]


def test_stemming_follows_the_language_of_the_page(index_site):
    texts = {"de": "Häusern", "fr": "chevaux", "ru": "книгами", "en": "Häusern chevaux horses"}
    index = index_site({f"{lang}.html": page("", text, lang=lang) for lang, text in texts.items()})
    for query, lang in (("Haus", "de"), ("cheval", "fr"), ("книга", "ru"), ("horse", "en")):
        assert found(index, query, correct=False) == {f"{lang}.html"}


def test_decomposed_hangul_is_found_by_its_syllables(index_texts):
    assert found(index_texts({"a": unicodedata.normalize("NFD", "한글")}), "한글") == {"a"}


def test_a_french_word_with_an_accented_ending_finds_its_other_forms(index_site):
    index = index_site({"fr.html": page("", "Les portes sont fermées", lang="fr")})
    assert found(index, "fermer", correct=False) == {"fr.html"}


@pytest.fixture(scope="module")
def chinese(index_texts):
    return index_texts(
        {
            "network": "本节介绍网络的配置方法。",
            "cooking": "如何做饭，如何洗碗。",
            "scattered": "网上的联络方式。",
            "system": "数据库管理系统",
            "reversed": "管理数据库",
        }
    )


def test_a_chinese_question_finds_its_answer_first(chinese):
    assert ranked(chinese, "如何配置网络")[0] == "network"


def test_a_question_with_no_known_pair_is_answered_by_its_lone_characters(index_texts):
    index = index_texts({"cat": "这只猫很可爱", "and": "天和地", "net": "网上的联络"})
    assert ranked(index, "猫和狗") == ["cat"]
    assert ranked(index, "网络和狗") == []
    assert ranked(index, "王猫丰") == []  # a name


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("鼠标", {"mouse"}),
        ("滑鼠", {"mouse"}),
        ("鼠标和打印机", {"mouse", "printer"}),
        ("打印机", {"printer"}),  # 印表机, not its scattered pairs
        ("指定菜单", set()),  # nor a pair that straddles 指定 and 选单
        ("U盘", {"stick"}),
        ("B肝", {"liver"}),
        ("程序", {"program"}),
        ("司法程序", set()),
    ],
)
def test_each_regional_word_finds_the_other_regions_whole_word(index_texts, query, expected):
    texts = {
        "mouse": "滑鼠",
        "printer": "印表機",
        "apart": "列印表格的機器",
        "choice": "決定選擇",
        "program": "程式",
        "stick": "隨身碟",
        "liver": "乙肝",
    }
    index = index_texts(texts)
    assert found(index, query) == expected
    assert index.rank(query) == [(hit.id, hit.score) for hit in index.search(query).hits]


@pytest.mark.parametrize(("typed", "longer"), [("内存", "記憶體"), ("nyc", "new york city")])
def test_what_was_typed_ranks_above_a_longer_stand_in(index_texts, typed, longer):
    texts = {"longer": f"see {longer}", "typed": f"see {typed}", "other": "nothing"}
    index = index_texts(texts, Settings(synonyms=[["nyc", "new york city"]]))
    assert ranked(index, typed) == ["typed", "longer"]


def test_a_word_of_the_users_dictionary_matches_only_whole(index_texts, tmp_path):
    (tmp_path / "words.txt").write_text("海獭保护区\n", encoding="utf-8")
    texts = {"whole": "海獭保护区开放", "part": "保护环境", "visit": "欢迎参观"}
    index = index_texts(texts, Settings(dictionary=str(tmp_path / "words.txt")))
    assert found(index, "参观海獭保护区") == {"whole", "visit"}
    assert found(index_texts(texts), "参观海獭保护区") == set(texts)


def test_a_chinese_word_does_not_match_its_scattered_characters(chinese):
    assert found(chinese, "网络") == {"network"}


@pytest.mark.parametrize(
    "query",
    [
        '"数据库管理"',
        "“数据库管理”",
        "「數據庫管理」",
        "＂数据库管理＂",
        "+数据库管理",
    ],
)
def test_a_chinese_phrase_keeps_its_order(chinese, query):
    assert found(chinese, query) == {"system"}


def test_analyze_shows_the_terms_that_are_counted():
    assert minisearch.analyze("Running os.getCwd") == ["run", "os", "getcwd", "get", "cwd", "os.getcwd"]
    assert minisearch.analyze("籃球") == ["篮", "篮球", "球"]


def test_a_name_that_opens_with_a_dot_beats_the_plain_word(index_texts):
    index = index_texts(
        {"fishing": "Mend the net. The net is torn.", "platform": "The client for .NET is new."}
    )
    assert [name for name, _ in index.rank(".NET")] == ["platform", "fishing"]
    assert found(index, "net") == {"fishing", "platform"}


def test_no_character_gives_more_tokens_than_there_is_room_for():
    expanding = [each for each in map(chr, range(0x80, 0x20000)) if unicodedata.decomposition(each)]
    densest = max(len(read_tokens(each * 8)) / len(each.encode() * 8) for each in expanding)
    assert 2 < densest <= TOKENS_PER_BYTE


def test_whatever_folds_to_chinese_is_known_before_folding():
    others = [each for each in map(chr, range(TABLE_CHARACTERS)) if not MAY_BE_HAN.match(each)]
    assert not HAN.search(fold_text(" ".join(others)))
    assert {*"😀한カ，"} <= set(others)


def test_function_words_are_listed_as_the_tokeniser_folds_them():
    assert {fold_text(word) for word in FUNCTION_WORDS} == FUNCTION_WORDS
    assert fold_text("什麼") == "什么"
