import json
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

import minisearch
from minisearch.cli import main
from minisearch.errors import UsageError
from minisearch.keywords.vocabulary.statistics import selected_terms
from minisearch.keywords.vocabulary.zipf import fit_zipf
from minisearch.keywords.vocabulary.zipf_plot import plot_zipf
from tests.sites import write_records

TEXTS = {
    "a": "the the the otter otter otter otter kelp clam",
    "b": "the the the eagle eagle eagle kelp nest",
    "c": "the the the libraries libraries book",
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    records = write_records(folder / "texts.jsonl", ({"_id": id, "text": text} for id, text in TEXTS.items()))
    minisearch.build_index(records, folder / "index", jobs=1)
    return folder / "index"


def run(path, *arguments):
    return CliRunner().invoke(
        main, ["terms", "--index", *map(str, (path, *arguments))], catch_exceptions=False
    )


def test_the_fit_recovers_a_power_law():
    fit = fit_zipf(np.round(5e7 / np.arange(1, 20_000) ** 1.2))
    assert (fit.exponent, fit.constant, fit.r_squared) == pytest.approx((1.2, 5e7, 1), rel=1e-3)


def test_the_figures_of_a_small_collection(path):
    found = minisearch.term_statistics(minisearch.open_index(path))
    assert (found.pages, found.terms, found.occurrences) == (3, 8, 23)
    counts = [(term.name, term.frequency, term.pages) for term in found.commonest]
    assert counts[:3] == [("the", 9, 3), ("otter", 4, 1), ("eagle", 3, 1)]
    assert (found.luhn.too_common, found.luhn.kept, found.luhn.too_rare) == (1, 4, 3)
    goffman = found.goffman
    assert (goffman.singletons, goffman.transition, goffman.last_rank, goffman.kept) == (3, 2, 8, 7)
    assert (found.discrimination.best[0].name, found.discrimination.worst[0].name) == ("otter", "the")
    expected = stats.spearmanr([(term.idf, term.discrimination) for term in found.commonest]).statistic
    assert found.discrimination.idf_correlation == pytest.approx(expected)


@pytest.mark.parametrize("selection", ["luhn", "goffman", "discrimination"])
def test_a_selection_is_listed_whole_as_words(path, selection):
    words = run(path, "--select", selection).stdout.splitlines()
    assert len(words) == json.loads(run(path, "--json").stdout)[selection]["kept"]
    assert "libraries" in words
    assert json.loads(run(path, "--select", selection, "-k", 2, "--json").stdout) == words[:2]


def test_an_unknown_selection_lists_the_valid_ones(little_web):
    with pytest.raises(UsageError, match="luhn, goffman, discrimination"):
        selected_terms(little_web, "zipf")


def test_the_command_reports_and_plots(path, tmp_path):
    report = run(path, "--plot", tmp_path / "zipf.svg").stdout
    assert report.startswith("3 pages, 8 terms, 23 occurrences")
    assert ["term", "frequency", "pages", "idf", "discrimination"] in map(str.split, report.splitlines())
    labels = list(ElementTree.parse(tmp_path / "zipf.svg").getroot().itertext())
    assert {"the", "eagle", "Terms: 8"} <= set(labels)
    assert ".svg" in run(path, "--plot", tmp_path / "zipf.png").stderr
    assert "Cannot write" in run(path, "--plot", tmp_path / "absent" / "zipf.svg").stderr


def test_one_word_has_statistics_and_none_is_refused(index_texts):
    index = index_texts({"a": "otter"})
    assert minisearch.term_statistics(index).discrimination.idf_correlation is None
    assert "otter" in ElementTree.fromstring(plot_zipf(index)).itertext()
    with pytest.raises(UsageError, match="no words"):
        minisearch.term_statistics(index_texts({"a": "..."}))


# Goffman's region ends among terms of equal frequency here, which the two number differently.
@pytest.mark.parametrize("selection", ["luhn", "discrimination"])
def test_the_list_gives_the_vectoriser_the_same_terms_as_the_name(path, selection):
    listed = minisearch.Vectorizer(terms=run(path, "--select", selection).stdout.split()).fit(TEXTS.values())
    named = minisearch.Vectorizer(terms=selection).fit(TEXTS.values())
    assert listed.vocabulary_.keys() == named.vocabulary_.keys()
