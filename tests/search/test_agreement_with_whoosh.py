"""Where both engines accept a query, the same pages match."""

from random import Random

import pytest
from whoosh import analysis, fields, qparser
from whoosh.filedb.filestore import RamStorage

from tests.sites import found, write_records

# None of these has a stem other than itself, so the two engines' stemmers do not come into it.
WORDS = "cat car cart card dog dot fox fog hen pen pin pig red rod ram ham owl elk yak gnu".split()  # noqa: SIM905
SITES, LANGUAGES, FOLDERS = ("a.example", "b.example", "c.example"), ("en", "zh"), ("news", "shop")


def some_words(random, fewest, most):
    return " ".join(random.choices(WORDS, range(len(WORDS) + 2, 2, -1), k=random.randint(fewest, most)))


@pytest.fixture(scope="module")
def engines(build, tmp_path_factory):
    random, records = Random(3), []
    text = fields.TEXT(analysis.SimpleAnalyzer())
    schema = fields.Schema(
        id=fields.ID(stored=True), text=text, title=text, site=fields.ID, lang=fields.ID, path=fields.ID
    )
    whoosh = RamStorage().create_index(schema)
    with whoosh.writer() as writer:
        for name in map(str, range(300)):
            title, body = some_words(random, 1, 3), some_words(random, 1, 9)
            site, lang, folder = map(random.choice, (SITES, LANGUAGES, FOLDERS))
            url = f"https://{site}/{folder}/{name}"
            records.append({"_id": name, "title": title, "text": body, "url": url, "lang": lang})
            # The title is part of the text, but a phrase does not run on from it.
            whole = f"{title} 0 {body}"
            writer.add_document(id=name, text=whole, title=title, site=site, lang=lang, path=folder)
    index = build(write_records(tmp_path_factory.mktemp("whoosh") / "pages.jsonl", records))
    with whoosh.searcher() as searcher:

        def whoosh_finds(query, plugins):
            parser = qparser.QueryParser("text", schema, group=qparser.OrGroup)
            parser.add_plugins(plugins)
            return {searcher.stored_fields(number)["id"] for number in parser.parse(query).docs(searcher)}

        yield index, whoosh_finds


def operand(random):
    word = some_words(random, 1, 1)
    return random.choice((word, word, word, f'"{some_words(random, 2, 2)}"', f"{word[:2]}*"))


def expression(random, depth=2):
    if not depth:
        return operand(random)
    depths = random.choices(range(depth), k=random.randint(2, 3))
    parts = [f"({expression(random, inner)})" if inner else operand(random) for inner in depths]
    return random.choice((" ", " OR ", " AND ", " AND NOT ")).join(parts)


def plain_words(random):
    return (some_words(random, 1, 4),) * 2


def operators(random):
    return (expression(random),) * 2


def precedence(random):
    query = operand(random)
    for _ in range(random.randint(2, 4)):
        query += random.choice((" ", " OR ", " AND ")) + operand(random)
    return query, query


def without(random):
    wanted, unwanted = some_words(random, 1, 3), operand(random)
    return f"{wanted} NOT {unwanted}", f"({wanted}) AND NOT {unwanted}"


def required(random):
    marks = random.choices(("", "+"), k=random.randint(2, 4))
    return (" ".join(map(str.__add__, marks, random.sample(WORDS, len(marks)))),) * 2


def excluded(random):
    # Whoosh's own `a -b` can let through the first page that has both, so it is asked the long way.
    wanted, unwanted = some_words(random, 1, 3), operand(random)
    return f"{wanted} -{unwanted}", f"({wanted}) AND NOT {unwanted}"


def fuzzy(random):
    return (f"{random.choice(WORDS)}~",) * 2


def filters(random):
    wanted = some_words(random, 1, 3)
    choices = [
        f"title:{operand(random)}",
        f"site:{random.choice(SITES)}",
        f"lang:{random.choice(LANGUAGES)}",
        f"path:{random.choice(FOLDERS)}",
    ]
    chosen = random.sample(choices, random.randint(1, 3))
    return " ".join((wanted, *chosen)), " AND ".join((f"({wanted})", *chosen))


PLUGINS = {required: [qparser.PlusMinusPlugin()], fuzzy: [qparser.FuzzyTermPlugin()]}


@pytest.mark.parametrize(
    "kind", [plain_words, operators, precedence, without, required, excluded, fuzzy, filters]
)
def test_the_same_pages_match(engines, kind):
    (index, whoosh_finds), random, sizes = engines, Random(kind.__name__), set()
    for _ in range(100):
        ours, theirs = kind(random)
        expected = whoosh_finds(theirs, PLUGINS.get(kind, []))
        assert found(index, ours) == expected, ours
        assert index.search(ours, k=0).total == len(expected), ours
        sizes.add(len(expected))
    assert len(sizes) > 10
