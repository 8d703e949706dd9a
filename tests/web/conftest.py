import json

import pytest

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.settings import Settings


@pytest.fixture(scope="session")
def web_index(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "index"
    minisearch.build_index([FIXTURES], path)
    return path


@pytest.fixture(scope="session")
def client(web_index):
    return minisearch.create_app(web_index, Settings()).test_client()


@pytest.fixture(scope="session")
def awkward_index(tmp_path_factory):
    """Records whose every field looks like markup, or whose address must not become a link."""
    markup = '"><img src=x onerror=alert(1)><script>alert(1)</script>'
    records = [
        {
            "_id": markup,
            "title": f"otter {markup}",
            "text": f"🦦🦦 otter {markup}",
            "url": "javascript:alert(1)",
        },
        {"_id": "file", "title": "otter file", "text": "otter", "url": "file:///srv/otter.html"},
        {"_id": "schemeless", "title": "otter schemeless", "text": "otter", "url": "//other.example/"},
        {"_id": "a/b c&d#e", "title": "", "text": "otter"},
        {"_id": "live", "title": "otter live", "text": "otter", "url": f"https://zoo.example/{markup}"},
    ]
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "records.jsonl").write_text("\n".join(map(json.dumps, records)))
    minisearch.build_index([folder / "records.jsonl"], folder / "index")
    return folder / "index"


@pytest.fixture
def publish(tmp_path):
    """Build or rebuild an index with one page for each text."""

    def publish_texts(*texts):
        records = ({"_id": str(number), "text": text} for number, text in enumerate(texts))
        (tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, records)))
        minisearch.build_index([tmp_path / "records.jsonl"], tmp_path / "index", jobs=1)
        return tmp_path / "index"

    return publish_texts
