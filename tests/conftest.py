import pytest

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.settings import Settings
from tests.sites import write_records, write_site


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Index a source and open it. The build's report is kept as `.report`."""

    def build_and_open(source, settings=None, **options):
        path = tmp_path_factory.mktemp("index")
        report = minisearch.build_index(source, path, **options)
        index = minisearch.open_index(path, settings or Settings())
        index.report = report
        return index

    return build_and_open


@pytest.fixture(scope="session")
def index_site(build, tmp_path_factory):
    """Index a dict of paths and their HTML."""

    def index_pages(pages, settings=None, **source_options):
        folder = write_site(tmp_path_factory.mktemp("site"), pages)
        return build(minisearch.Source(str(folder), **source_options), settings)

    return index_pages


@pytest.fixture(scope="session")
def index_texts(build, tmp_path_factory):
    """Index a dict of ids and their plain text."""

    def index_records(texts, settings=None):
        records = ({"_id": name, "text": text} for name, text in texts.items())
        return build(write_records(tmp_path_factory.mktemp("texts") / "texts.jsonl", records), settings)

    return index_records


@pytest.fixture(scope="session")
def little_web(build):
    return build(FIXTURES)
