"""An index from any release opens whole, and one that was derived differently never answers as it is."""

import io
import json
import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xxhash
import zstandard
from click.testing import CliRunner

import minisearch
from minisearch.bundled import FIXTURES
from minisearch.cli import main
from minisearch.errors import StorageError
from minisearch.index import derivation, integrity, reading, stand_ins
from minisearch.index.build import rebuild_from_store
from minisearch.index.derivation import Derivation
from minisearch.index.generations import read_manifest, writing
from minisearch.index.updates import OFFSET_FILES, PAGE_FILES, STAMPS_FILE
from minisearch.settings import Settings
from minisearch.sources.source import Source
from minisearch.text.analyser import read_tokens
from minisearch.text.stemming import LANGUAGES
from tests.index.release_site import RELEASES, build, rewrite_pointer
from tests.sites import found

# Never change an entry: raise the number in derivation.py and add one, or old indexes would be misread.
LAYOUTS = {1: "ad0558715e8e291b"}
ANALYSERS = {1: "c64ef87d208c7d10"}

REPORT = "report.json.zst"
AWKWARD_TEXT = (
    "Running os.getCwd() HTTPServer snake_case kebab-case C++ C# .NET v3.11.7 1,000 don't O’Neil's U.S.A. "
    "--dry-run a/b a@b.example std::vec café Straße Ｗｉｄｅ ﬁn soft\u00adhyphen Ελληνικά йод données "
    f"勒布朗·詹姆斯 記憶體 第3章 iPhone手机 カ\u3099タカナ 한국어 ภาษาไทย 🦦 {'long' * 40}"
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(integrity.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture(params=sorted(each.name for each in RELEASES.iterdir() if each.is_dir()))
def released(request, tmp_path):
    return shutil.copytree(RELEASES / request.param, tmp_path / "released")


@pytest.fixture
def index(tmp_path):
    return build(tmp_path)


@pytest.fixture
def outdated(index):
    """With derived files that cannot be mistaken for good ones."""
    folder = read_manifest(index).folder(index)
    np.save(folder / "keys.npy", np.zeros_like(np.load(folder / "keys.npy")))
    rewrite_pointer(index, derivation=Derivation(1, 0, "other"), files=integrity.seal_files(folder))
    return index


@pytest.fixture
def derivations(monkeypatch):
    made = []
    monkeypatch.setattr(
        stand_ins,
        "rebuild_from_store",
        lambda *paths, jobs: made.append(rebuild_from_store(*paths, jobs=jobs)),
    )
    return made


def opened(path):
    return minisearch.open_index(path, Settings())


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def contents(folder):
    return {each: each.is_file() and each.read_bytes() for each in folder.rglob("*")}


def assert_whole(index):
    def titles(query):
        return [hit.title for hit in index.search(query).hits]

    assert len(index) == 73 and len(found(index, "ticket")) == 70
    assert titles('"hold hands"') == titles("sleeps") == titles("cafe") == titles("feedOtters") == ["Otters"]
    assert titles("竹子") == titles("动物园") == ["大熊猫"]
    assert set(titles("swimmers")) == {"Otters", "Riverside Zoo"} and "Otters" in titles("水獭")
    assert not found(index, "rota", correct=False)
    hit = index.search("crabs").hits[0]
    assert hit.url.startswith("https://zoo.example/otters.html") and "Crabs from the café." in hit.snippet
    assert index.suggest("playf") == ["playful"]
    catalogue = index.reader.catalogue
    assert catalogue.ids[int(catalogue.pagerank.argmax())].endswith("ticket-0")


def test_a_released_index_opens_whole(released):
    assert not minisearch.check_index(released).damage
    assert_whole(opened(released))


def test_a_released_index_is_rebuilt_from_its_stored_pages_alone(released):
    for file in released.glob("generation-*/*"):
        if file.name not in PAGE_FILES:
            file.unlink()
    result = run("check", "--repair", "--index", released)
    assert result.exit_code == 0 and "postings.bin is missing" in result.stdout
    assert not read_manifest(released).is_outdated
    assert_whole(opened(released))


def test_a_repair_finds_the_frames_of_many_batches_again(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_BATCH_BYTES", 20_000)
    index = tmp_path / "index"
    minisearch.build_index(FIXTURES, index, jobs=1)
    whole = read_manifest(index).files
    for name in OFFSET_FILES:
        (index / "generation-1" / name).write_bytes(b"junk")
    assert len(minisearch.check_index(index, repair=True).repaired) == len(OFFSET_FILES)
    assert {name for name, seal in read_manifest(index).files.items() if whole[name] != seal} <= {REPORT}


def meaning(file):
    """Without what depends on the version of a compressor, or on a processor's rounding."""
    data = zstandard.decompress(file.read_bytes()) if file.suffix == ".zst" else file.read_bytes()
    if ".npy" not in file.suffixes:
        return data
    array = np.load(io.BytesIO(data))
    values = array.astype(float).round(3) if array.dtype.kind == "f" else array
    return f"{array.dtype} {values.tolist()}".encode()


def test_the_layout_has_not_changed_without_its_number(tmp_path):
    rebuild_from_store(RELEASES / "0.1.0", tmp_path / "index", jobs=1)
    digest = xxhash.xxh3_64()
    for file in sorted(tmp_path.glob("index/generation-1/*")):
        if file.name not in (*PAGE_FILES, *OFFSET_FILES, STAMPS_FILE, REPORT):
            digest.update(file.name.encode() + meaning(file))
    assert LAYOUTS.get(derivation.LAYOUT) == digest.hexdigest(), "Raise LAYOUT, and add an entry for it."


def test_the_analyser_has_not_changed_without_its_number():
    tokens = [[tuple(token) for token in read_tokens(AWKWARD_TEXT, named)] for named in (False, True)]
    terms = minisearch.analyze(AWKWARD_TEXT), minisearch.analyze("données fermée", "fr")
    digest = xxhash.xxh3_64_hexdigest(json.dumps([tokens, terms, LANGUAGES]).encode())
    assert ANALYSERS.get(derivation.ANALYSER) == digest, "Raise ANALYSER, and add an entry for it."


def folding_one_character_differently(table=derivation.folding_table):
    changed = table().copy()
    changed[ord("獺")] += 1
    return changed


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (derivation, "LAYOUT", -1),
        (derivation, "ANALYSER", -1),
        (derivation, "folding_table", folding_one_character_differently),
        (derivation, "stem", lambda word, stemmer: word),
        (derivation.Stemmer, "version", lambda: "99"),
    ],
)
def test_what_outdates_an_index(index, monkeypatch, owner, name, value):
    monkeypatch.setattr(derivation, "_tables", derivation._tables.__wrapped__)
    assert not read_manifest(index).is_outdated
    monkeypatch.setattr(owner, name, value)
    assert read_manifest(index).is_outdated


def test_a_change_to_other_code_derives_nothing(index, derivations):
    rewrite_pointer(index, recipe="of other code")
    assert_whole(opened(index))
    assert not derivations


def test_an_outdated_index_is_derived_once_for_all_openers_and_left_alone(outdated, derivations, caplog):
    before = contents(outdated)
    with writing(outdated), ThreadPoolExecutor() as pool:
        indexes = list(pool.map(opened, [outdated] * 3))
    for index in indexes:
        assert_whole(index)
        assert index.is_current()
    assert len(derivations) == 1 and contents(outdated) == before


def test_deriving_a_copy_is_announced(outdated):
    first, second = (run("search", "otter", "--index", outdated) for _ in range(2))
    assert "Otters" in first.stdout and "Otters" in second.stdout
    assert "Deriving a copy" in first.stderr and "Deriving" not in second.stderr


def test_a_damaged_copy_is_derived_again(outdated, cache):
    opened(outdated)
    next(cache.rglob("postings.bin")).unlink()
    assert_whole(opened(outdated))


def test_an_outdated_index_opens_without_a_cache(outdated, cache):
    cache.write_text("not a folder")
    assert_whole(opened(outdated))


@pytest.mark.parametrize("command", [["check", "--repair"], ["index"]])
def test_an_outdated_index_is_updated_in_place_on_request(outdated, cache, command):
    opened(outdated)
    assert json.loads(run("check", "--json", "--index", outdated).stdout)["outdated"]
    assert run(*command, "--index", outdated).exit_code == 0
    assert not read_manifest(outdated).is_outdated and not list(cache.rglob("postings.bin"))
    assert_whole(opened(outdated))


def test_damaged_stored_pages_are_never_derived_from(outdated):
    os.truncate(outdated / "generation-1/text.zst", 9)
    before = contents(outdated)
    with pytest.raises(StorageError, match=r"text\.zst is truncated"):
        opened(outdated)
    result = run("check", "--repair", "--index", outdated)
    assert result.exit_code == 1 and "from its sources" in result.stdout
    assert contents(outdated) == before


@pytest.mark.parametrize(
    "changes",
    [
        {"files": {"../../site/index.html": integrity.Seal(0, "")}},
        {"files": {"/site": integrity.Seal(0, "")}},
        {"files": {"..": integrity.Seal(0, "")}},
        {"sources": [Source("crawls/../../site")]},
    ],
)
def test_a_pointer_that_leads_outside_its_folder_is_refused(index, changes):
    rewrite_pointer(index, **changes)
    for use in (opened, lambda path: minisearch.build_index([], path)):
        with pytest.raises(StorageError, match="outside its folder"):
            use(index)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_no_array_is_unpickled_even_with_a_checksum_to_match(index, tmp_path):
    folder, array = read_manifest(index).folder(index), io.BytesIO()
    np.save(array, np.array([Trap(tmp_path / "ran")]))
    for name in ("keys.npy", "block_sizes.npy.zst"):
        whole = (folder / name).read_bytes()
        for data in (array.getvalue(), pickle.dumps(Trap(tmp_path / "ran"))):
            (folder / name).write_bytes(zstandard.compress(data) if name.endswith(".zst") else data)
            rewrite_pointer(index, files=integrity.seal_files(folder))
            with pytest.raises(StorageError, match="did not write"):
                opened(index)
        (folder / name).write_bytes(whole)
    assert not (tmp_path / "ran").exists()
