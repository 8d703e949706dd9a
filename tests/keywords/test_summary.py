import json

import networkx
import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

import minisearch
from minisearch.cli import main
from minisearch.errors import UsageError
from minisearch.keywords.summaries.summary import page_summary, rank_sentences
from tests.sites import page, write_site

CENTRAL = "Sea otters eat urchins, and so protect the kelp forests of the coast."
OTTERS = [
    "The weather was mild throughout that spring.",
    "Sea otters sleep while floating on their backs.",
    "Urchins graze on anything within reach.",
    CENTRAL,
    "Kelp forests shelter many young fish.",
    "Visitors flock to the coast in summer.",
]
CHINESE = [
    "那年春天的天气一直十分温和。",
    "海獭睡觉的时候仰面漂浮在水上。",
    "海胆会啃食身边能够到的一切东西。",
    "海獭捕食海胆，从而保护了沿岸的海藻森林。",
    "海藻森林为许多幼鱼提供庇护场所。",
]
MANUAL = page(
    "Otters",
    "<h2>Sea otters, urchins and the kelp forests of the coast.</h2>"
    "<pre>Sea otters = urchins + kelp forests + coast + fish.</pre>"
    "<table><tr><td>Kelp otters.<td>Sea otters, urchins, kelp forests, the coast and young fish</table>"
    "<p>Do sea otters eat urchins in the kelp forests of the coast?</p>"
    + "".join(f"<p>{sentence}</p>" for sentence in OTTERS),
)


def run(*arguments, **options):
    return CliRunner().invoke(main, ["summarize", *map(str, arguments)], catch_exceptions=False, **options)


@pytest.mark.parametrize("seed", range(5))
def test_ranks_equal_pagerank_on_the_graph_of_all_pairs(seed):
    chance = np.random.default_rng(seed)
    vectors = chance.random((30, 40)) * (chance.random((30, 40)) < 0.1)
    vectors[7] = 0
    jumps = 1 + chance.random(30)
    graph = networkx.from_numpy_array(vectors @ vectors.T, create_using=networkx.DiGraph)
    expected = networkx.pagerank(graph, personalization=dict(enumerate(jumps)), tol=1e-14, max_iter=1000)
    assert rank_sentences(sparse.csr_array(vectors), jumps) == pytest.approx(
        list(expected.values()), abs=1e-8
    )


def test_the_sentence_that_ties_the_others_together_is_chosen():
    assert minisearch.summarize(" ".join(OTTERS), 1) == [CENTRAL]
    assert minisearch.summarize("".join(CHINESE), 1) == [CHINESE[3]]


def test_sentences_keep_the_order_of_the_text():
    summary = minisearch.summarize(" ".join(OTTERS))
    assert len(summary) == 3
    assert summary == [sentence for sentence in OTTERS if sentence in summary]
    assert minisearch.summarize(" ".join(OTTERS), 100) == OTTERS


def test_a_point_is_made_once():
    reworded = "Sea otters eat urchins, and so they protect the coast's kelp forests."
    summary = minisearch.summarize(" ".join([*OTTERS, reworded]))
    assert len({CENTRAL, reworded} & set(summary)) == 1


def test_a_repeated_notice_gains_nothing():
    text = " ".join(f"{sentence} Subscribe to our newsletter today." for sentence in OTTERS)
    assert minisearch.summarize(text, 1) == [CENTRAL]


@pytest.mark.parametrize("text", ["", " \n\t", "\ufeff"])
def test_empty_text_has_an_empty_summary(text):
    assert minisearch.summarize(text) == []


def test_a_text_of_fragments_or_function_words_still_has_one():
    assert minisearch.summarize("- red otters\n- red sea kelp\n- sea fish", 1) == ["red sea kelp"]
    assert minisearch.summarize("It is. So it was. That too.", 1) == ["It is."]


@pytest.mark.parametrize(("text", "k"), [(b"bytes", 3), ("Text.", -1), ("Text.", 1.5)])
def test_bad_arguments_are_refused(text, k):
    with pytest.raises(UsageError, match="must be"):
        minisearch.summarize(text, k)


def test_a_page_is_summarized_from_its_prose_alone(index_site):
    index = index_site({"manual.html": MANUAL, "code.html": page("Code", "<pre>print(1)</pre>")})
    assert page_summary(index, "manual.html", 100) == OTTERS
    assert page_summary(index, "code.html") == []
    with pytest.raises(UsageError, match="absent"):
        page_summary(index, "absent")


def test_the_command_reads_a_text_a_file_a_pipe_and_a_page(tmp_path):
    text = " ".join(OTTERS)
    site = write_site(tmp_path / "site", {"manual.html": MANUAL, "notes.txt": text})
    minisearch.build_index(site, tmp_path / "index", jobs=1)
    for source in (
        [text],
        [site / "notes.txt"],
        [],
        ["--page", "manual.html", "--index", tmp_path / "index"],
    ):
        assert run(*source, "-k", 1, input=text).stdout == CENTRAL + "\n"
    assert json.loads(run("--json", input="").stdout) == {"summary": []}
    assert "\x1b" not in run("An otter \x1b[2J swims.").stdout
