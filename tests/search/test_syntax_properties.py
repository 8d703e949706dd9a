"""What holds for the reading of any query."""

from random import Random

from minisearch.search.syntax import Filter, Group, Words, parse
from tests.search.test_junk import FIELDS, SYNTAX, UNICODE, WORDS, junk
from tests.sites import found

TOPICS = [
    "lebron",
    "finals",
    "ball",
    "yao",
    "shoes",
    '"free throw"',
    "title:nba",
    "champ*",
    "site:wiki.example",
]


def test_no_word_is_lost_whatever_surrounds_it():
    random, pieces = Random(1), [*SYNTAX, *FIELDS, *WORDS, *UNICODE]
    for _ in range(5000):
        query = f"{junk(random, pieces, 8)}otter{junk(random, pieces, 8)}"
        node = parse(query)
        leaves = node.leaves() if isinstance(node, Group) else [node]
        texts = [leaf.value if isinstance(leaf, Filter) else leaf.text for leaf in leaves]
        assert "".join(texts).count("otter") == 1, ascii(query)


def test_words_without_syntax_are_taken_as_typed():
    random = Random(2)
    for _ in range(500):
        query = junk(random, [*WORDS, " ", " ", "篮球", ",", "?"], 10)
        assert parse(query) == Words(query, loose=True)


def test_operators_follow_the_algebra_of_sets(little_web):
    random, everything = Random(3), found(little_web, "NOT qqqqqq")

    def expression(depth):
        if not depth:
            topic = random.choice(TOPICS)
            return topic, found(little_web, topic)
        (a, first), (b, second), (c, third) = (expression(random.randrange(depth)) for _ in range(3))
        return random.choice(
            [
                (f"({a} AND {b})", first & second),
                (f"({a} OR {b})", first | second),
                (f"({a} NOT {b})", first - second),
                (f"(NOT {a})", everything - first),
                (f"({a} OR {b} AND {c})", first | (second & third)),
            ]
        )

    for _ in range(150):
        query, pages = expression(random.randint(1, 3))
        assert found(little_web, query) == pages, query
