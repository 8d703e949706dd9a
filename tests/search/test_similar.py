import json

import pytest
from click.testing import CliRunner

from minisearch.cli import main
from minisearch.errors import UsageError
from minisearch.index.content import MAX_VECTOR_BYTES

TEXTS = {
    "otter": "The sea otter floats in the kelp and cracks a clam with a stone.",
    "twin": "A sea otter in the kelp cracks the clam on a stone, and floats.",
    "seal": "The seal hunts in the kelp.",
    "tax": "The return is due in April, and a fine follows.",
    "海獭": "海獭在海藻里用石头敲开贝壳",
    "贝壳": "海獭用石头敲贝壳",
    "empty": "",
    "long": "granite " * MAX_VECTOR_BYTES,
    "rock": "granite and basalt",
}


@pytest.fixture(scope="module")
def index(index_texts):
    return index_texts(TEXTS)


def test_the_closest_page_comes_first_and_function_words_make_no_likeness(index):
    twin, seal = index.similar("otter")
    assert (twin.id, seal.id) == ("twin", "seal")
    assert twin.similarity == pytest.approx(1) and 0 < seal.similarity < 0.3
    assert index.similar("otter", 1) == [twin]


@pytest.mark.parametrize(("name", "others"), [("海獭", ["贝壳"]), ("long", ["rock"]), ("empty", [])])
def test_any_page_has_its_likes(index, name, others):
    assert [page.id for page in index.similar(name)] == others


def test_a_page_is_named_by_id_or_url_and_a_slip_gets_a_hint(little_web):
    hit = little_web.search("LeBron").hits[0]
    assert little_web.similar(hit.url) == little_web.similar(hit.id) != []
    with pytest.raises(UsageError, match=f"Did you mean '{hit.id}'"):
        little_web.similar(hit.id[:-1])


def test_the_command_prints_the_same_pages(index):
    arguments = ["similar", "otter", "--index", str(index.reader.path)]
    assert "1.000  twin" in CliRunner().invoke(main, arguments).stdout
    printed = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert [page["id"] for page in printed] == ["twin", "seal"]
