"""No query is a syntax error, and no page breaks a build. Worth running with NUMBA_BOUNDSCHECK=1 too."""

from random import Random

import pytest

from minisearch.ranking.scorers import SCORERS
from tests.sites import page

SYNTAX = [
    *"\"()+-*~:“”（）「」'\\/._#@&=",
    *"    ",
    "AND",
    "OR",
    "NOT",
    " AND ",
    " OR ",
    " NOT ",
    "~2",
    "~9",
    "--",
    "::",
]
FIELDS = ["title:", "site:", "path:", "lang:", "folder:", " title:(", "http://"]
WORDS = [
    "LeBron",
    "ball",
    "the",
    "a",
    "C++",
    "getURL2x",
    "__init__",
    "3.14",
    "basketbal",
    "x" * 120,
    "wiki.example",
]
UNICODE = [
    *"篮球勒布朗記憶體的がｶﾞ한ไ😀ßﬃ½ﷺİ㍿…\u0301\u3099\u00ad\u200b\ufeff\u2028\0\t\r\n\x1e\x1f\U000e0041\U0010ffff",
    "篮球",
]
TAGS = """a href=x.html|a href=#|a href=?q name=n|a|p|div|div hidden|span hidden|h1|h2 id=i|pre|nav|main
|footer|table|td|select|svg|math|mi|title|script|style|template|textarea|xmp|plaintext|noscript|iframe
|frame src=x|br|img alt='a"b'|area href=y alt=z|link|input|base href=//|foreignObject|![CDATA[|!--|?x
|dt id='a b'|li|frameset|b =a "=
|a"b|meta http-equiv=refresh content='99;url=['|p class='' style=;|col|source|keygen|image|desc"""
MARKUP = [
    *(f"<{tag.strip()}>" for tag in TAGS.split("|")),
    *(f"</{tag.split()[0]}>" for tag in TAGS.split("|")),
    *("<", ">", "-->", "]]>", "&", "&amp;", "&nbsp;", "&#0;", "&#13;", "&#xD800;", "&lt;", "¶"),
]


def junk(random, pieces, most):
    return "".join(random.choices(pieces, k=random.randint(0, most)))


def assert_well_formed(index, query, scorer):
    results = index.search(query, 3, scorer=scorer, explain=True, sections=2)
    assert len(results.hits) == min(3, results.total), ascii(query)
    assert [hit.id for hit in results.hits] == [name for name, _ in index.rank(query, 3, scorer)], ascii(
        query
    )
    for hit in results.hits:
        assert hit.explanation.value == pytest.approx(hit.score), ascii(query)
        for text, spans in ((hit.snippet, hit.highlights), (hit.title, hit.title_highlights)):
            edges = [edge for span in spans for edge in span]
            assert edges == sorted(set(edges)), ascii(query)
            assert all(0 <= edge <= len(text) for edge in edges), ascii(query)
    return results.total


def assert_searchable(index, random, count):
    pieces = [*SYNTAX, *FIELDS, *WORDS * 3, *UNICODE, "\ud800"]
    queries = (junk(random, pieces, 12) for _ in range(count))
    totals = [assert_well_formed(index, query, random.choice(list(SCORERS))) for query in queries]
    assert sum(map(bool, totals)) > count / 10


def test_any_text_is_a_query(little_web):
    assert_searchable(little_web, Random(4), 3000)


@pytest.mark.parametrize(
    "query",
    [
        "(" * 2000 + "ball" + ")" * 2000,
        "NOT " * 1000 + "ball",
        "ball AND (" * 350 + "ball" + ")" * 350,
        "ball " * 800,
    ],
    ids=["parentheses", "negations", "nested", "repeats"],
)
def test_a_very_deep_or_long_query_still_finds_its_word(little_web, query):
    assert assert_well_formed(little_web, query, None) > 0


def test_any_markup_is_a_page(index_site):
    random = Random(5)
    pieces = [*MARKUP, *SYNTAX, *WORDS * 3, *UNICODE]
    pages = {
        f"{number}.html": page(junk(random, WORDS + UNICODE, 4), junk(random, pieces, 150))
        for number in range(600)
    }
    pages |= {f"bare-{number}.html": junk(random, pieces, 30) for number in range(600)}
    pages |= {f"bytes-{number}.html": random.randbytes(random.randrange(200)) for number in range(100)}
    index = index_site(pages)
    assert len(index) + len(index.report.skipped) == len(pages)
    assert len(index) > len(pages) / 2
    assert_searchable(index, random, 500)


def test_any_text_is_a_record(index_texts):
    random = Random(6)
    pieces = [*SYNTAX, *WORDS, *UNICODE]
    texts = {str(number): junk(random, pieces, random.choice((5, 50, 2000))) for number in range(200)}
    texts |= {f"only-{number}": piece * 3000 for number, piece in enumerate(pieces)}
    index = index_texts(texts)
    assert len(index) == len(texts)
    assert_searchable(index, random, 500)
