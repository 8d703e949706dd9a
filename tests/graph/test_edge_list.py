import gzip

import pytest

import minisearch


def links_in(tmp_path, content):
    path = tmp_path / "links.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return set(minisearch.to_networkx(path).edges(data="weight"))


@pytest.mark.parametrize(
    "content",
    [
        "1 2 2.5\n2 3 1\n",
        "# a comment\n% another\n\n1\t2\t2.5\n2\t3\n",
        "\ufeffSource,Target,Weight\r\n1,2,2.5\r\n,,\r\n2,3,\r\n",
        'a;b;weight\r"1";"2";"2.5"\r2;3;1',
        "Type,Weight,To,From\nDirected,2.5,2,1\nDirected,1,3,2\n",
        "  1   2  1.5  # twice\n1 2\n2 3\n",
        "Links of 2024;;\n;;\nsource;target;weight\n1;2;2.5\n2;3;1\n",
        "Our site's links\nfrom,to,weight\n1,2,2.5\n2,3,1\n",
        "1 2 {'weight': 2.5}\n2 3 {}\n",
        "1\t2\t2.5\n2\t3\t1\n".encode("utf-16"),
    ],
)
def test_every_spelling_gives_the_same_links(tmp_path, content):
    assert links_in(tmp_path, content) == {("1", "2", 2.5), ("2", "3", 1)}


@pytest.mark.parametrize(
    ("content", "ends"),
    [
        ("007 7", ("007", "7")),
        ("9000000000 5", ("9000000000", "5")),
        ('"Paris, Texas",New York', ("Paris, Texas", "New York")),
        ("%C3%81\t海獭#top", ("%C3%81", "海獭#top")),
    ],
)
def test_names_are_kept_as_written(tmp_path, content, ends):
    assert links_in(tmp_path, content) == {(*ends, 1)}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("# links\n1 2\n\n3\n", "line 4: expected a source"),
        ("a,b\n#REF!,b\n", "line 2: a spreadsheet's error"),
        ("target,weight\na,1\n", "line 1: the header needs"),
        ("Site links\nsource target\na b\n", "line 2: this looks like a header"),
        ("1 2 3 4\n", "line 1: expected a source"),
        ("1 2 1\n2 3 -1\n", "line 2: the weight '-1' is negative"),
        ("a,b,1\nb,c,nan\n", "line 2: the weight 'nan' is not a number"),
        ('a,b\nb,"c\n', "line 2: a quotation mark"),
        (b"a b\nb caf\xe9\n", "line 2: this is not UTF-8"),
    ],
)
def test_a_bad_line_is_named(tmp_path, content, complaint):
    with pytest.raises(minisearch.MinisearchError, match=complaint):
        links_in(tmp_path, content)


def test_a_link_that_could_be_a_header_costs_no_link_above_it(tmp_path):
    assert links_in(tmp_path, "idle start\nstart end\n") == {("idle", "start", 1), ("start", "end", 1)}


def test_a_gzipped_file_may_have_any_name(tmp_path):
    (path := tmp_path / "链接 2024.TXT.GZ").write_bytes(gzip.compress(b"a b"))
    assert minisearch.read_edge_list(path).names == ["a", "b"]


@pytest.mark.parametrize("content", ["", "# nothing\n", "source,target\n"])
def test_a_file_without_links_is_an_empty_graph(tmp_path, content):
    assert links_in(tmp_path, content) == set()
