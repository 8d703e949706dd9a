"""However an array is squeezed, it reads back the same."""

import numpy as np
import pytest

import minisearch
from minisearch.errors import UsageError
from minisearch.index.arrays import Packed, Strings, map_column, pack_arrays, save_columns, save_strings
from tests.sites import page, write_records, write_site


@pytest.mark.parametrize(
    "values",
    [[], [7], [0, 0], [9, 9, 9], [1, 255], [1, 256], [0, 1 << 16], [3, 1 << 32], [-1, 4], [0.1, 1 / 3]],
)
def test_columns_and_packed_arrays_keep_their_values(tmp_path, values):
    array = np.array(values)
    save_columns(tmp_path, column=array)
    pack_arrays(tmp_path, packed=array)
    assert map_column(tmp_path, "column", len(values)).data.tolist() == values
    assert Packed(tmp_path, "packed").unpack(array.dtype).tolist() == values


@pytest.mark.parametrize("strings", [[], ["", ""], ["ab", "", "abc", "b", "a", "bc"], ["搜索", "索", "é"]])
def test_strings_are_found_whole_and_not_within_or_across_others(tmp_path, strings):
    save_strings(tmp_path, "names", strings)
    stored = Strings(tmp_path, "names", len(strings))
    assert stored.all() == strings
    assert all(stored.find(string) == number for number, string in enumerate(strings) if string)
    assert stored.find("ba") is None


def test_pages_are_found_by_id_or_url(build, tmp_path):
    ids = ["b", "10", "𠀀", "ｚ", "9", "same.html", "a"]
    urls = {"b": "https://zoo.example/b", "same.html": "same.html", "9": "9.html"}
    records = [{"_id": name, "text": "otter", "url": urls.get(name, "")} for name in ids]
    catalogue = build(write_records(tmp_path / "records.jsonl", records)).reader.catalogue
    assert dict(catalogue.numbers) == {name: number for number, name in enumerate(ids)}
    assert not any(name in catalogue.numbers for name in ("", "c", "\U0010ffff", "\ud800"))
    assert (
        catalogue.urls.all()
        == [catalogue.urls[at] for at in range(7)]
        == [urls.get(name, "") for name in ids]
    )
    assert [catalogue.find(f"{url}#part") for url in urls.values()] == list(map(ids.index, urls))
    with pytest.raises(UsageError, match=r"Did you mean 'same\.html'"):
        catalogue.find("sane.html")


def test_a_build_with_nothing_to_do_repeats_its_report(tmp_path):
    site = write_site(
        tmp_path / "site", {"a.html": page("A", '<a href="b.html">b</a>'), "b.html": page("B", "x")}
    )
    first, second = (minisearch.build_index(site, tmp_path / "index") for _ in range(2))
    assert (first.dangling, second.dangling, second.parsed) == (["b.html"], ["b.html"], 0)
