"""What people type, and what they mean by it."""

import pytest

import minisearch
from tests.sites import found, page, ranked

TEXTS = {
    "pool": "A connection pool keeps sockets open.",
    "swim": "The pool connection is closed.",
    "broken": "connection\n\npool",
    "print": "Call print() to write a line.",
    "error": "TypeError: unsupported operand type(s) for -: 'str' and 'int'",
    "missing": 'ERROR: relation "users" does not exist',
    "url": "See https://docs.example/guide/setup.html?step=2#proxy for more.",
    "remove": "Run rm -rf build to start again.",
    "null": "Declare the column NOT NULL.",
    "io": "Buffered I/O is quick, so I don't wait.",
    "shirt": "I wear a T shirt, size 1234.",
    "certificate": "Renew the certificate. Renew it with code abc123.",
    "c": "Written in C.",
    "c++": "Written in C++.",
    "car": "Leave the car outside.",
}


@pytest.fixture(scope="module")
def index(index_texts):
    return index_texts(TEXTS)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("sockets car", "pool car"),
        ('"connection pool"', "pool"),
        ("“connection pool”", "pool"),
        ("+pool sockets", "pool swim broken"),
        ("pool -sockets", "swim broken"),
        ('pool -"connection pool"', "swim broken"),
        ("pool AND (sockets OR closed)", "pool swim"),
        ("pool AND（sockets OR closed）", "pool swim"),
        ("pool NOT sockets", "swim broken"),
        ("pool NOT SOCKETS", "swim broken"),
        ("pool NOT NOT sockets", "pool"),
        ("pool -(sockets closed)", "broken"),
        ("certif*", "certificate"),
        ("CERTIF*", "certificate"),
        ("sokcets~", "pool"),
        ("sokcetz~2", "pool"),
        ("+I/O", "io"),
        ('"C++"', "c++"),
        ("written -C++", "c"),
        ("shirt -don't", "shirt"),
        ('"sockets', "pool"),
        ("(sockets", "pool"),
        ("sockets)", "pool"),
        ("-NULL", "null"),
        ("-NOTHING", ""),
        ("", ""),
        ('?! "" () * ~', ""),
    ],
)
def test_operators(index, query, expected):
    assert found(index, query, correct=False) == set(expected.split())


@pytest.mark.parametrize(
    ("pasted", "first"),
    [
        ("print()", "print"),
        (TEXTS["error"], "error"),
        (TEXTS["missing"], "missing"),
        ("https://docs.example/guide/setup.html?step=2#proxy", "url"),
        ("rm -rf build", "remove"),
        ("NOT NULL", "null"),
        ("DROP NOT NULL", "null"),
        ("column NOT NULL", "null"),
    ],
)
def test_pasted_text_is_searched_as_typed(index, pasted, first):
    assert ranked(index, pasted)[:1] == [first]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cetrificate", "certificate"),
        ("certifcat", "certificate"),
        ("Renew sokcets", "Renew sockets"),
        ("+sokcets -car", "+sockets -car"),
    ],
)
def test_a_misspelt_word_is_corrected_and_the_result_says_so(index, typed, meant):
    results = index.search(typed)
    assert (results.query, results.corrected) == (typed, meant)
    assert [hit.id for hit in results.hits] == ranked(index, meant) != []


@pytest.mark.parametrize("absent", ["1235", "abc124", "cartography", "card", "unclosed", "cat", '"sokcets"'])
def test_numbers_codes_quotes_and_other_words_are_left_alone(index, absent):
    results = index.search(absent)
    assert (results.total, results.corrected) == (0, None)


def test_correction_can_be_turned_off(index):
    assert index.search("cetrificate", correct=False).total == 0


@pytest.fixture(scope="module")
def mirror(index_site):
    return index_site(
        {
            "a.example/docs/one.html": page("Sea otter", "mammal"),
            "www.a.example/blog/two.html": page("River", "sea otter mammal", lang="en-GB"),
            "aa.example/docs/我 的.html": page("海獭", "mammal", lang="zh-CN"),
        }
    )


@pytest.mark.parametrize(
    ("query", "hosts"),
    [
        ("title:otter", "a"),
        ("mammal TITLE:river", "www"),
        ('title:"sea otter"', "a"),
        ('title:"otter sea"', ""),
        ("title:(river OR otter)", "a www"),
        ("title:ott*", "a"),
        ("title:海獺", "aa"),
        ("mammal -title:otter", "www aa"),
        ("mammal site:a.example", "a www"),
        ("mammal site:https://A.example/docs/", "a"),
        ("mammal site:www.a.example site:aa.example", "www aa"),
        ("mammal -site:a.example", "aa"),
        ("-site:a.example", "aa"),
        ("site:aa.example", "aa"),
        ("mammal site:(www.a.example OR aa.example)", "www aa"),
        ("mammal site:nowhere.example", ""),
        ("mammal path:/docs/", "a aa"),
        ('path:"docs/我 的"', "aa"),
        ("mammal lang:en", "a www"),
        ("mammal lang：zh_CN", "aa"),
        ("river otter lang:zh", ""),
        ("(mammal lang:zh) OR river", "aa www"),
        ("mammal -(sea site:www.a.example)", "a aa"),
    ],
)
def test_filters(mirror, query, hosts):
    assert {name.partition(".")[0] for name in found(mirror, query)} == set(hosts.split())


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"scorer": "magic"}, "magic.*bm25f"),
        ({"k": -1}, "k must"),
        ({"offset": -1}, "offset must"),
        ({"link_weight": -1}, "link_weight"),
        ({"link_weight": float("nan")}, "link_weight"),
        ({"query": "a" * 5000}, "4,096 characters"),
    ],
)
def test_a_bad_argument_is_named(index, options, complaint):
    with pytest.raises(minisearch.MinisearchError, match=complaint):
        index.search(**{"query": "pool"} | options)


def test_asking_for_more_hits_than_there_are_pages_gives_them_all(index):
    assert len(index.search("pool", k=10_000).hits) == 3


def test_a_version_is_found_with_or_without_its_v(index_texts):
    index = index_texts({"tag": "Get v2.1.0.", "bare": "Get 2.1.0 now.", "other": "Get v3.1.0."})
    assert ranked(index, "2.1.0") == ["bare", "tag"]
    assert ranked(index, "V2.1.0") == ["tag", "bare"]


@pytest.mark.parametrize("query", ['red -fox "hen owl"', "red AND NOT fox* 猫"])
def test_without_syntax_every_word_is_just_a_word(index_texts, query):
    index = index_texts({"a": "red", "b": "fox"})
    assert dict(index.rank(query, syntax=False)).keys() == {"a", "b"}
