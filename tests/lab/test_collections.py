import gzip
import json

import pytest

from minisearch.errors import MinisearchError, SourceError, UsageError
from minisearch.index.generations import read_manifest
from minisearch.lab.collection import anchor_collection, read_collection
from minisearch.search.searcher import Index
from minisearch.settings import Settings
from tests.sites import found, page, shared, write_site

BEIR = {
    "corpus.jsonl": '{"_id": "d 1", "text": "owls", "links": ["d2"]}\n{"_id": "d2", "text": "larks"}\n',
    "queries.jsonl": '{"_id": 1, "text": "owl"}\n{"_id": "2", "text": "lark"}\n',
    "qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\td 1\t2\n",
    "qrels/dev.tsv": "2\td2\t1\n2\td2\t1\n",
}
TREC = {
    "topics.51-52": "<top>\n<num> Number: 051\n<title> Topic: Owls &amp;\nlarks\n"
    "<desc> Description:\nNo.\n</top>\n"
    "<top><num>52</num><desc>Description: Wrens</desc></top>\n",
    "qrels.txt": "51 0 AP-1 1\n51 0 AP-2 0\n52\t0\tAP-2\t1\n",
    "docs/ap1.gz": gzip.compress(
        b"<DOC>\n<DOCNO> AP-1 </DOCNO>\n<HEAD>Night birds</HEAD>\n<TEXT><P>Owls, 1 < 2.</P></TEXT>\n</DOC>\n"
    ),
    "docs/ap2": b"<doc><docno>AP-2</docno><dochdr>secret</dochdr>Wrens at the caf\xe9</doc>",
    "notes.txt": "Birds",
}
SMART = {
    "birds.all": ".I 1\n.T\nOwls\n.B\nMay, 1960\n.X\n2 5 1\n.I 2\n.W\nLarks\n.B\nJune 1961\n.X\n1 5 2\n",
    "birds.qry": ".I 001\n.W\nowl\n.I 004\n.W\nlark\n",
    "birds.rel": "01 01 0 0\n04 02 0 0\n",
}
SITE = {
    "index.html": page(
        "Zoo",
        '<nav><a href="gnu.html">Menu entry</a></nav>'
        '<p>In the far paddock we keep some <a href="zebra.html">striped horses</a>, as shown '
        '<a href="gnu.html">here</a>, in <a href="gnu.html">Section 2.1</a> and at '
        '<a href="gnu.html">https://zoo.example/gnu</a>, or <a href="gnu.html">点击这里</a>.'
        '<ul><li><a href="gnu.html">Listed alone</a></ul>',
    ),
    "zebra.html": page("Zebra", "<p>Zebras."),
    "gnu.html": page("Gnu", '<ul><li><a href="zebra.html">Striped Horses</a></ul>'),
    "big cats/index.html": page("Cats", "<p>Lions."),
}


@pytest.fixture(scope="module")
def zoo(index_site):
    return index_site(SITE).reader.path


def searchable(collection, scratch):
    return Index(collection.open(scratch), Settings())


def sheet(tmp_path, index, content):
    return read_collection(write_site(tmp_path, {"sheet.csv": content}) / "sheet.csv", index)


def test_the_fixtures_hold_every_page_that_they_judge(tmp_path):
    collection = read_collection(None)
    judged = {name for grades in collection.judgements.values() for name in grades}
    assert len(collection.queries) == 26
    assert judged <= collection.open(tmp_path).catalogue.numbers.keys()


def test_beir_with_links_and_splits(tmp_path):
    folder = write_site(tmp_path / "birds", BEIR)
    test, dev = read_collection(folder), read_collection(folder / "qrels/dev.tsv")
    assert (test.name, test.queries, test.judgements) == (
        "birds",
        {"1": "owl", "2": "lark"},
        {"1": {"d 1": 2}},
    )
    assert "dev.tsv" in test.notes[0]
    assert (dev.name, dev.judgements) == ("birds-dev", {"2": {"d2": 1}})
    assert dev.notes == ["Counted once: 1 repeated judgement."]
    assert test.open(tmp_path).catalogue.graph.targets.tolist() == [1]


def test_an_index_is_built_once_for_each_set_of_mends_and_never_changed(tmp_path, zoo):
    folder = write_site(tmp_path / "judged", {name: BEIR[name] for name in BEIR if name != "corpus.jsonl"})
    with pytest.raises(UsageError, match="--index"):
        read_collection(folder)
    collection, before, scratch = read_collection(folder, zoo), read_manifest(zoo), tmp_path / "scratch"
    assert collection.open(scratch, {"traps": True}).path == zoo
    plain = collection.open(scratch, {"navigation": False})
    assert collection.open(scratch, {"navigation": False, "traps": True}) is plain
    assert (plain.manifest.mends.navigation, plain.path.parent) == (False, scratch)
    assert read_manifest(zoo) == before


def test_trec(tmp_path):
    collection = read_collection(write_site(tmp_path / "ap", TREC))
    assert collection.queries == {"51": "Owls & larks", "52": "Wrens"}
    assert collection.judgements == {"51": {"AP-1": 1, "AP-2": 0}, "52": {"AP-2": 1}}
    index = searchable(collection, tmp_path)
    assert index.search("owls").hits[0].title == "Night birds"
    assert (found(index, "wrens"), found(index, "secret"), found(index, "docno")) == ({"AP-2"}, set(), set())
    for note, words in zip(
        collection.notes, ("1 topic with no title", "notes.txt", "1 document"), strict=True
    ):
        assert words in note


def test_smart(tmp_path):
    collection = read_collection(write_site(tmp_path / "birds", SMART))
    assert (collection.queries, collection.judgements) == (
        {"1": "owl", "4": "lark"},
        {"1": {"1": 1}, "4": {"2": 1}},
    )
    assert [record["links"] for record in collection.pages()] == [[], ["1"]]


def test_cranfields_codes_and_numbering(tmp_path):
    write_site(tmp_path, SMART | {"cranqrel": "1 1 1\n1 2 -1\n2 2 4\n"})
    collection = read_collection(tmp_path / "cranqrel")
    assert collection.queries == {"1": "owl", "2": "lark"}
    assert collection.judgements == {"1": {"1": 4, "2": 0}, "2": {"2": 1}}


@pytest.mark.parametrize("name", ["cacm", "cranfield"])
def test_the_classic_files_agree_with_their_converted_copies(name):
    raw, converted = (read_collection(shared(f"collections/{place}")) for place in (f"raw/{name}", name))
    assert raw.judgements == converted.judgements
    assert converted.queries.items() <= raw.queries.items()
    for ours, theirs in zip(
        raw.pages(), map(json.loads, converted.pages().read_text().splitlines()), strict=True
    ):
        assert (ours["_id"], ours["title"]) == (theirs["_id"], theirs["title"])
        assert ours["text"].startswith(theirs["text"])  # the copy of Cranfield has no authors
        assert set(ours["links"]) == set(theirs.get("links", ()))


@pytest.mark.parametrize(
    ("files", "name", "content", "message"),
    [
        (BEIR, "queries.jsonl", '{"_id": 1, "text": "a"}\n{"_id": 2}', "line 2: .*`text`"),
        (BEIR, "queries.jsonl", '{"_id": 1, "text": "a"}\n{"_id": 1, "text": "b"}', "line 2: another query"),
        (BEIR, "queries.jsonl", b'\n{"_id": 1, "text": "caf\xe9"}', "line 2: this is not UTF-8"),
        (BEIR, "qrels/test.tsv", "1\td2\t1\n\n1\td2\t2", "line 3: 'd2' has grade 2 here, and 1"),
        (BEIR, "qrels/test.tsv", "1\td2\thigh", "line 1: the grade 'high'"),
        (BEIR, "corpus.jsonl", '{"_id": 1, "text": ""}\n{', "line 2"),
        (TREC, "qrels.txt", "51 0 AP-1 1\n51 0 AP-2", "line 2: expected a query, 0, a page and a grade"),
        (TREC, "topics.51-52", "<top><num>51\n<top><num>52</top>", "line 1: this <top> is still open"),
        (TREC, "docs/ap2", "\n<DOC><DOCNO>AP-1</DOCNO></DOC>", "line 2: an earlier document"),
        (TREC, "docs/ap2", "<DOC>Wrens</DOC>", "line 1: no <DOCNO>"),
        (TREC, "docs/ap2", "<DOC><DOCNO>2</DOCNO></DOC>\nWrens", "line 2: 'Wrens' stands outside"),
        (TREC, "docs/ap2", "<DOC><DOCNO>2</DOCNO>\nWre", "line 1: the file ends"),
        (SMART, "birds.all", ".I 1\nOwls", "line 2: expected a marker"),
        (SMART, "birds.all", ".I 1\n.I 01", "line 2: the record at line 1"),
        (SMART, "birds.rel", "1 1\n2", "line 2: expected 2 columns"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, files, name, content, message):
    with pytest.raises(SourceError, match=f"{name.rpartition('/')[2]}, {message}"):
        read_collection(write_site(tmp_path / "birds", files | {name: content})).open(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        "query,page,grade\nC# #1,zebra.html,2\nC# #1,gnu.html,\nlions,big cats/index.html,1\n",
        "C# #1\tzebra.html\t2\r\nC# #1\tgnu.html\r\nlions\tbig cats/index.html\r\n".encode("utf-16"),
        "\ufeffTests, May\r\n;;\r\nID;Relevance;Expected URL;Search term\r\n1;2,0;/zebra.html#top;C# #1\r\n"
        ';;\r\n2;1;./gnu; "C#\n#1" \r\n3;1;/big%20cats/;lions\r\n',
        "查询,网址,评分\nC# #1,https://z.example/v2/zebra.html,2\nC# #1,https://z.example/v2/gnu.html?a=b,1\n"
        "lions,https://z.example/v2/big%20cats/,1",
    ],
)
def test_a_spreadsheet_as_people_save_it(tmp_path, zoo, content):
    collection = sheet(tmp_path, zoo, content)
    assert collection.queries == {"1": "C# #1", "2": "lions"}
    assert collection.judgements == {"1": {"zebra.html": 2, "gnu.html": 1}, "2": {"big cats/index.html": 1}}


def test_a_spreadsheet_may_be_named_like_trecs_judgements(tmp_path, zoo):
    write_site(tmp_path, {"qrels.tsv": "gnus\tgnu.html\t2\ngnus\tzebra.html\n"})
    collection = read_collection(tmp_path / "qrels.tsv", zoo)
    assert (collection.queries, collection.notes) == ({"1": "gnus"}, ["Gave grade 1 to 1 row with no grade."])


def test_unknown_pages_and_unjudged_queries_are_kept(tmp_path, zoo):
    collection = sheet(
        tmp_path, zoo, "query,url\na,http://z.example/gnu.html\nb,http://z.example/gone/\nc,\n"
    )
    assert collection.judgements == {"1": {"gnu.html": 1}, "2": {"http://z.example/gone/": 1}}
    assert len(collection.queries) == 3


def test_pages_are_found_by_their_published_address(tmp_path, index_site):
    index = index_site(SITE, base_url="https://z.example/v2/").reader.path
    rows = "a,http://www.z.example/v2/gnu.html#x\nb,/v2/\nc,z.example/v2/zebra\nd,https://other.example/v2/"
    pages = [name for grades in sheet(tmp_path, index, rows).judgements.values() for name in grades]
    assert pages == ["gnu.html", "index.html", "zebra.html", "https://other.example/v2/"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("query,page\na,gnu.html\nb, c,gnu.html", "line 3: expected 2 columns"),
        ('query,page\n"a,gnu.html\nb,gnu.html', "line 2: a quotation mark"),
        ("query,page\na,gnu.html\n,zebra.html", "line 3: the row has no query"),
        ("query,page\n#NAME?,gnu.html", "line 2: a spreadsheet's error"),
        ("Frage,Seite\na,gnu.html", "line 1: .* may be a header"),
        ("gnu.html,a", "line 1: neither 'a' nor any later page"),
        ("a,gnu.html,0.5", "line 1: the grade '0.5'"),
        ("", "no queries"),
    ],
)
def test_a_spreadsheets_faults_are_named(tmp_path, zoo, content, message):
    with pytest.raises(SourceError, match=message):
        sheet(tmp_path, zoo, content)


def test_anchor_queries_come_from_prose_and_their_links_are_withheld(tmp_path, zoo):
    collection = anchor_collection(zoo, 10, 0)
    assert (collection.queries, collection.judgements) == ({"1": "striped horses"}, {"1": {"zebra.html": 1}})
    tested = searchable(collection, tmp_path)
    assert found(tested, "striped horses") == {"index.html", "gnu.html"}
    assert found(tested, "listed") == {"index.html", "gnu.html"}
    assert tested.reader.catalogue.numbers["zebra.html"] not in tested.reader.catalogue.graph.targets


def test_anchor_queries_are_seeded(little_web):
    first, again, other = (anchor_collection(little_web.reader.path, 8, seed).queries for seed in (1, 1, 2))
    assert first == again != other


def test_a_site_without_links_has_no_anchor_queries(index_texts):
    with pytest.raises(MinisearchError, match="no links amid its text"):
        anchor_collection(index_texts({"a": "owls"}).reader.path, 5, 0)
