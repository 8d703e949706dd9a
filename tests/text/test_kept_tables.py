"""A table is worked out once, and a cache that fails costs only time."""

import numpy as np
import pytest

from minisearch.text import package_data


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(package_data, "CACHE_FOLDER", tmp_path)

    def work_out():
        load.workings += 1
        return np.arange(1000)

    def load():
        table = package_data.kept_table("numbers", "jieba", work_out)
        assert table.tolist() == list(range(1000))
        assert not table.flags.writeable
        return load.workings

    load.workings = 0
    return load


def test_a_table_is_kept_unless_it_was_cut_short(load, tmp_path):
    assert [load(), load()] == [1, 1]
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-8])
    assert [load(), load()] == [2, 2]


def test_a_failed_write_leaves_nothing(load, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    assert [load(), load()] == [1, 2]
    assert not list(tmp_path.iterdir())
