"""Records given in Python."""

import pytest

import minisearch
from minisearch.errors import SourceError
from tests.sites import found, page, write_site

RECORDS = [{"_id": "a.html", "text": "otter", "links": (2,)}, {"_id": 2, "title": "Otter", "other": object()}]


@pytest.mark.parametrize("shape", [list, iter, lambda records: [iter(records)]])
def test_any_iterable_of_records_is_a_source(build, shape):
    index = build(shape(RECORDS))
    assert (found(index, "otter"), index.report.links) == ({"a.html", "2"}, 1)


def test_a_generator_may_reuse_one_dict(build):
    def rows():
        row = {"text": "otter"}
        for row["_id"] in "ab":
            yield row

    assert found(build(rows()), "otter") == {"a", "b"}


def test_records_mix_with_folders_and_are_never_dropped_silently(tmp_path):
    site, path = write_site(tmp_path / "site", {"a.html": page("A", "otter")}), tmp_path / "index"
    minisearch.build_index([site, RECORDS], path)
    for sources in ([], [site], [site, iter([])]):
        with pytest.raises(SourceError, match="<records>"):
            minisearch.build_index(sources, path)
    assert found(minisearch.open_index(path), "otter") == {"site/a.html", "records/a.html", "2"}
    minisearch.build_index([site, RECORDS[1:]], path)
    assert found(minisearch.open_index(path), "otter") == {"a.html", "2"}
    assert minisearch.build_index(site, path, replace=True).pages == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([RECORDS[0], {"text": "otter"}], "record 2: .*`_id`"),
        ([RECORDS[0], "otter"], "record 2: Expected `object`"),
        ([RECORDS[0], RECORDS[0]], "2 records with the _id"),
        (RECORDS[0], "not a dict"),
    ],
)
def test_a_bad_record_is_named(build, given, message):
    with pytest.raises(SourceError, match=message):
        build(given)
