"""A page's text is what a browser would show."""

import pytest

from minisearch.errors import PageError
from minisearch.extract.html import read_html
from minisearch.extract.plain import read_plain_text
from minisearch.page import LINK_NOFOLLOW, Page


def read(html):
    data = html if isinstance(html, bytes) else f'<meta charset="utf-8">{html}'.encode()
    return read_html(Page("page.html", address="https://site.example/docs/page.html"), data)


def content(page):
    lines = page.text.decode().split("\n")[:-1]
    return [" ".join(line[1:].partition("\t")[0].split()) for line in lines if line[0].islower()]


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ("<p>one</p><div>two</div>three", ["one", "two", "three"]),
        ("<table><tr><td>oak<td>elm<tr><th>ash</table>", ["oak", "elm", "ash"]),
        ("<ul><li>oak<li>elm</ul>", ["oak", "elm"]),
        ("<b>gre</b>en<span>hou</span><wbr>se<!-- gap -->s", ["greenhouses"]),
        ("oak<br>elm<img src=x>ash", ["oak elm ash"]),
        ("a &lt;b&gt; &amp; c&nbsp;d &quot;&eacute;&quot;", ['a <b> & c d "é"']),
        ("<pre>a\n  b</pre>", ["a b"]),
        ("<xmp><b>bold</b> & so on</xmp>", ["<b>bold</b> & so on"]),
        ("<p>数据\n库 and\nmore</p>", ["数据库 and more"]),
        ("<ruby>漢<rt>kan</rt>字<rt>ji</rt></ruby>", ["漢字"]),
        ('<h2>Usage<a href="#usage">¶</a></h2>', ["Usage"]),
        ('<p title="a > b" data-x=\'"<p>\'>text</p>', ["text"]),
        ("<p>unclosed <b>tags<p>still <i>read", ["unclosed tags", "still read"]),
        ("one&#13;two&#13;\n三&#13;<p>four&#13;</p><p>five", ["one two 三", "four", "five"]),
    ],
)
def test_blocks_separate_words_and_inline_tags_do_not(html, blocks):
    assert content(read(html)) == blocks


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>if (a<b) write('<p>secret</p>')</script>",
        "<style>p > a { content: 'secret' }</style>",
        "<template><p>secret</p></template>",
        "<!-- <p>secret</p> -->",
        "<iframe>secret</iframe>",
        "<svg><title>secret</title><style>secret</style></svg>",
        "<span hidden>secret</span>",
        '<div style="color: red; DISPLAY: none">secret</div>',
        "<div data-minisearch-ignore><p>secret</p></div>",
        '<span data-pagefind-ignore="all">secret</span>',
        "<nav>secret</nav>",
        '<div role="navigation">secret</div>',
        "<header>secret</header>",
        "<footer>secret</footer>",
        "<aside>secret</aside>",
        "<noscript>secret</noscript>",
    ],
)
def test_code_hidden_parts_and_furniture_are_not_content(unseen):
    assert content(read(f"<p>before</p>{unseen}<p>after</p>")) == ["before", "after"]


def test_an_article_keeps_its_own_header_and_footer():
    html = (
        "<header>Site</header><article><header><h1>Story</h1>By line</header><footer>Notes</footer></article>"
    )
    assert content(read(html)) == ["Story", "By line", "Notes"]


def test_an_unclosed_navigation_bar_does_not_swallow_the_article():
    assert "Story" in content(read("<nav>Menu<main>Story</main>"))


def test_very_deep_nesting_is_read():
    assert content(read("<div>" * 20_000 + "deep")) == ["deep"]


@pytest.mark.parametrize(
    ("encoding", "label", "text"),
    [
        ("gbk", "gb2312", "啫喱每天现做"),
        ("gb18030", "GB18030", "𠮷野家"),
        ("big5", "big5", "圖書館開放時間"),
        ("shift_jis", "Shift_JIS", "日本語のページ"),
        ("euc_kr", "euc-kr", "한국어 문서"),
        ("koi8_r", "koi8-r", "Привет"),
        ("cp1252", "iso-8859-1", "“café” costs €3"),
        ("utf-16", "unicode", "budget 预算"),
        ("utf-8-sig", "iso-8859-1", "a byte-order mark wins: é"),
        ("utf-8", "utf-16", "the label is wrong: é"),
        ("utf-8", "no-such-charset", "未知的标签 é"),
        ("utf-8", "", "没有标签 é"),
        ("gbk", "", "这是一个没有声明编码的中文网页，浏览器也可以正常显示它的内容。"),
    ],
)
def test_any_encoding_that_a_browser_reads(encoding, label, text):
    assert content(read(f'<meta charset="{label}"><p>{text}</p>'.encode(encoding))) == [text]


def test_a_picture_with_the_name_of_a_page_is_refused():
    with pytest.raises(PageError, match="binary"):
        read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")


def test_a_stray_nul_does_not_make_a_page_binary():
    assert content(read("<!doctype html><title>Hours</title>\0<p>Open daily</p>")) == ["Open daily"]


def test_the_title_and_language_are_tidied():
    page = read("<html lang=' zh_CN '><title>\n Fish &amp;\n chips </title><title>Second</title>")
    assert (page.title, page.language) == ("Fish & chips", "zh-cn")


def test_links_keep_their_words_and_whether_they_vouch():
    page = read(
        '<a href="a.html?x=1&amp;y=2#top">One <b>two</b></a><a href="#here">skip</a>'
        '<a href="b.html" rel="UGC nofollow"><img alt="Logo"></a>'
    )
    assert page.links.decode().splitlines() == ["a.html?x=1&y=2\tOne two", "b.html\tLogo"]
    assert list(page.link_flags) == [0, LINK_NOFOLLOW]


@pytest.mark.parametrize(
    ("refresh", "target"),
    [
        ("0; url=new.html", "new.html"),
        ("0;URL='new.html'", "new.html"),
        (" 1.5 , new.html ", "new.html"),
        ("0; url=it's.html", "it's.html"),
        ("0; url=", None),
        ("5", None),
        ("600; url=logout.html", None),
    ],
)
def test_a_quick_refresh_to_another_address_is_a_redirect(refresh, target):
    expected = f"https://site.example/docs/{target}" if target else ""
    assert read(f'<meta http-equiv="Refresh" content="{refresh}">').redirect == expected


def test_plain_text_breaks_at_blank_lines_only():
    assert content(read_plain_text(Page("note"), "one\r\ntwo\r\n \r\nthree\tfour")) == [
        "one two",
        "three four",
    ]


@pytest.mark.parametrize("hidden", ['hidden="until-found"', 'role="tabpanel" hidden'])
def test_a_part_that_a_reader_can_open_is_content(hidden):
    assert content(read(f"<p>Linux</p><div {hidden}>Windows</div>")) == ["Linux", "Windows"]


@pytest.mark.parametrize(
    ("robots", "obeyed"), [("index, max-image-preview: none", False), ("max-snippet: 20, none", True)]
)
def test_a_robots_setting_s_value_is_not_a_directive(robots, obeyed):
    page = read(f'<meta name="robots" content="{robots}"><a href="a.html">A</a>')
    assert (page.noindex, bool(page.link_flags[0] & LINK_NOFOLLOW)) == (obeyed, obeyed)


@pytest.mark.parametrize(
    ("path", "markup", "language"),
    [
        ("manual/de-DE/a.html", b"<p>", "de-de"),
        ("zh_tw/a.html", b"<p>", "zh-tw"),
        ("de-DE/a.html", b"<html lang=en>", "en"),
        ("it/to-do/a.html", b"<p>", ""),
    ],
)
def test_a_page_that_declares_no_language_takes_its_folder_s(path, markup, language):
    assert read_html(Page(path, address=f"https://site.example/{path}"), markup).language == language
