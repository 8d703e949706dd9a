"""Pages saved from the real web."""

import re
from collections import Counter

import pytest
import turbohtml

import minisearch
from tests.sites import found, shared


def index_apart(build, folder):
    return build(minisearch.Source(str(shared(folder))))


def stored_text(index, name):
    return "\n".join(block.text for block in index.page(name).blocks)


def test_news_and_blog_articles_keep_their_text(build):
    index, kept = index_apart(build, "pages/articles"), {}
    for path in shared("pages/articles").glob("*.expected.txt"):
        name = path.name.replace(".expected.txt", ".html")
        article = turbohtml.parse(path.read_text(encoding="utf-8")).to_text()
        wanted, stored = (
            Counter(term for term in minisearch.analyze(text) if term.isalpha())
            for text in (article, stored_text(index, name))
        )
        kept[name] = (wanted & stored).total() / wanted.total()
    assert len(kept) == 20
    assert {name: share for name, share in kept.items() if share < 0.93} == {}


def test_chinese_news_pages_keep_their_longest_paragraph(build):
    index = index_apart(build, "pages/zh-news")
    assert len(index) == 13
    for path in shared("pages/zh-news").glob("*.html"):
        document = turbohtml.parse(path.read_bytes(), detect_encoding=True)
        paragraphs = (each.text for each in document.iter_elements(["p"]))
        longest = max((text for text in paragraphs if "。" in text), key=len, default="")
        if clauses := re.findall("[\u4e00-\u9fff]{8,}", longest):
            assert path.name in found(index, f'"{clauses[0]}"')


@pytest.fixture(scope="module")
def legacy_pages(build):
    return index_apart(build, "pages/legacy-encodings")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("big5", "cp950"),
        ("euc_jp", "euc_jp"),
        ("euc_kr", "cp949"),
        ("shift_jis", "cp932"),
        *((name, "gb18030") for name in ("gb18030", "xinhuanet", "cx-1", "cx-10", "cx-20")),
    ],
)
def test_a_page_in_a_legacy_encoding_is_read_and_found(legacy_pages, name, encoding):
    original = shared(f"pages/legacy-encodings/{name}.html").read_bytes().decode(encoding, "replace")
    runs = re.findall(
        "[\u3041-\u30ff\u4e00-\u9fff\uac00-\ud7a3]{4,}", stored_text(legacy_pages, f"{name}.html")
    )
    assert sum(run[:4] in original for run in runs) > 0.8 * len(runs)
    assert f"{name}.html" in found(legacy_pages, f'"{max(runs, key=len)}"')
