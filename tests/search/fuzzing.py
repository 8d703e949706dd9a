"""Holds every route to a ranking to the others, on seeded indexes and queries, and damages those indexes.

The suite runs a little of this. For a long run, with the kernels' bounds checked:

    NUMBA_BOUNDSCHECK=1 python -m tests.search.fuzzing SECONDS [SEED]
"""

import itertools
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

import minisearch
from minisearch.errors import StorageError
from minisearch.page import FIELDS
from minisearch.ranking.scorers import SCORERS
from minisearch.search import sketches
from minisearch.search.planner import MAX_PATTERNS
from minisearch.search.searcher import MAX_QUERY_CHARACTERS, Index
from minisearch.settings import Settings
from tests.search import test_junk
from tests.search.random_site import QUERY_KINDS, WORDS, words

SIZES = (1, 63, 64, 65, 4096, 4097, 20_000)  # about the edges of a chunk, and of a chunk of chunks
_RARE_WORDS = ["".join(letters) for letters in itertools.product("cfhlnrstv", "aeiou", "dmrtz", "aeo")]
_CHINESE = "篮球 比赛 教练 球队 勒布朗 数据库 管理 的 记忆体 得分".split()  # noqa: SIM905
_CHINESE += ["内存", "数据", "资料", "文件", "档案", "軟體", "软件", "⽂", "㍿"]
_JUNK = [*test_junk.SYNTAX, *test_junk.FIELDS, *test_junk.UNICODE, *test_junk.WORDS, *WORDS[:30], "\ud800"]
_SHARES = ("about", "nearness", "line_name", "whole", "straddling", "function_word", "stand_in")


def _text(random, most, chinese):
    pieces = words(random, 1, most) + random.choices(_RARE_WORDS, k=random.randrange(3))
    pieces += ["".join(random.choices(_CHINESE, k=3))] * (chinese and random.random() < 0.3)
    random.shuffle(pieces)
    return "".join(piece + random.choice("         ._-") for piece in pieces)[:-1]


def random_index(folder, random, size, languages):
    records = (
        {
            "_id": str(number),
            "title": _text(random, 3, "zh" in languages),
            "text": _text(random, random.choice((3, 12, 12, 80)), "zh" in languages),
            "lang": random.choice(languages),
            "links": [str(int(size * random.random() ** 5)) for _ in range(random.randrange(3))],
        }
        for number in range(size)
    )
    minisearch.build_index(records, folder, jobs=1)
    return minisearch.open_index(folder, Settings())


def random_query(random):
    kind = random.random()
    if kind < 0.3:
        return random.choice(QUERY_KINDS)(random).text
    if kind < 0.5:
        return test_junk.junk(random, _JUNK, 10)
    if kind < 0.6:
        return _text(random, 4, chinese=True)
    count = random.choice((1, 2, 2, 3, 3, 5, 9, 30)) if kind < 0.98 else random.choice((180, 800))
    chosen = [random.choice(random.choice((WORDS, _RARE_WORDS))) for _ in range(count)]
    forms = random.choice((["{}"], ["{}"], ["+{}"], ["{}", "{}", "+{}", "-{}", "{:.2}*", "{}~", "title:{}"]))
    forms = forms[:4] if count > MAX_PATTERNS else forms
    gap = random.choice([*"      \t\n\r\x1e._", "  ", " AND ", " OR "])
    return gap.join(random.choice(forms).format(word) for word in chosen)[:MAX_QUERY_CHARACTERS]


def random_scorer(random):
    """A named one, or BM25F with constants that an experiment might try at their extremes."""
    if random.random() < 0.5:
        return random.choice([*SCORERS, "bm25f", "bm25+feedback", "bm25f+smoothing", "lnc.ltc", "ntn", "atc"])
    return replace(
        SCORERS["bm25f"],
        weights={field: random.choice((0, 1e-9, 1, 1, 1000)) for field in FIELDS},
        k1=random.choice((1e-6, 2, 1000)),
        b=random.choice((0, 0.5, 1)),
        **{name: random.choice((0, 1, 1000)) for name in random.sample(_SHARES, 2)},
    )


def with_sketches(index, scorer, rarest):
    """The same index, where terms that are in this share of the pages have sketches."""
    with patch.object(sketches, "_RAREST", rarest):
        other = Index(index.reader, index.settings)
        other.rank("ball", scorer=scorer)
    return other


def check_routes(index, random, count):
    """Returns how many of the queries found something."""
    scorer, link_weight = random_scorer(random), random.choice((0, 1e-9, 1, 1, 30, 1000))
    sketched = with_sketches(index, scorer, random.choice((0, 1 / 128, 1 / 128, 0.1, 2)))
    queries, k = [random_query(random) for _ in range(count)], random.choice((1, 3, 10, 70, 1000))
    batch = sketched.rank_many(queries, k, scorer, link_weight)
    for query, hits in zip(queries, batch, strict=True):
        case = ascii((len(index), k, link_weight, query[:200], scorer))
        assert sketched.rank(query, k, scorer, link_weight) == hits, case
        everything = sketched.rank(query, max(len(index), 1001), scorer, link_weight)
        assert everything[:k] == hits, case
        results = sketched.search(query, min(k, 2), 0, scorer, link_weight, explain=True, facets=True)
        assert results.total == len(everything), case
        assert [(hit.id, hit.score) for hit in results.hits] == hits[:2], case
        for hit in results.hits:  # whose explanation is worked out with no bounds at all
            assert hit.explanation.value == pytest.approx(hit.score, rel=1e-9, abs=0), case
        if random.random() < 0.2:
            name = str(random.randrange(len(index)))
            assert index.page(name, query).id == name
            assert name not in [page.id for page in index.similar(name, 3)]
            assert len(index.suggest(query, 3)) <= 3
    return sum(map(bool, batch))


def _damaged(data, random):
    at, size = random.randrange(len(data) + 1), random.choice((1, 2, 8, 512, 4096))
    before, piece, after = data[:at], data[at : at + size], data[at + size :]
    others = (b"", piece * 2, piece[::-1], bytes(len(piece)), b"\xff" * len(piece), random.randbytes(size))
    return random.choice([before, *(before + other + after for other in others)])


def check_damage(folder, random):
    """One file is garbled and then put back. Meanwhile the index must be refused."""
    file = random.choice(sorted([folder / "minisearch.json", *folder.glob("generation-*/*")]))
    whole = file.read_bytes()
    if (damaged := _damaged(whole, random)) != whole:
        file.write_bytes(damaged)
        with pytest.raises(StorageError):
            minisearch.open_index(folder, Settings())
        file.write_bytes(whole)


def main(seconds, seed=0):
    random, queries = Random(seed), 0
    with tempfile.TemporaryDirectory() as folder:
        shapes = itertools.product(SIZES, (["en"], ["en", "fr", "de", "zh"]))
        indexes = [random_index(Path(folder, str(at)), random, *shape) for at, shape in enumerate(shapes)]
        random_index(victim := Path(folder, "damaged"), random, 65, ["en", "zh"])
        end = time.process_time() + seconds
        while time.process_time() < end:
            check_routes(random.choice(indexes), random, 20)
            check_damage(victim, random)
            queries += 20
    print(f"{queries:,} queries agreed.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
