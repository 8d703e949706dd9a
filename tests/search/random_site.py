"""A seeded site and seeded queries, each described twice: for minisearch and for the exhaustive engine."""

from tests.search.exhaustive import Document, Query, stem
from tests.sites import page

_COMMON = "the ball game games play played playing of court team teams coach pass passes shot win wins"
WORDS = _COMMON.split() + [a + b + c for a in "bdkmz" for b in ("ao", "ui", "ou") for c in "bgkpx"]
_ZIPF = [1 / rank for rank in range(1, len(WORDS) + 1)]
ABSENT = "qqqqqq"


def words(random, fewest, most):
    return random.choices(WORDS, _ZIPF, k=random.randint(fewest, most))


def random_site(random, size):
    """The documents in the index's order, and their HTML. Every fifth page ties with the one before."""
    paths = [(f"{number:05}", random.choice(WORDS)) for number in range(size)]
    documents, bodies = [], []
    for number in range(size):
        if number % 5 == 4:
            paths[number] = paths[number][0], paths[number - 1][1]
            lines = [line for line in documents[-1].lines if line[0] != "url"]
            # A line of punctuation has no words, but keeps the twin from being merged as a duplicate.
            body = bodies[-1] + "<p>…</p>"
        else:
            lines, body = _random_content(random)
        documents.append(Document("{}/{}.html".format(*paths[number]), [*lines, ("url", [*paths[number]])]))
        bodies.append(body)
    pages, wordings = {}, set()
    for number, (document, body) in enumerate(zip(documents, bodies, strict=True)):
        for _ in range(random.choice((0, 0, 1, 2, 4))):
            target, anchor = documents[int(size * random.random() ** 6)], words(random, 1, 2)
            if (target.id, *anchor) not in wordings:
                wordings.add((target.id, *anchor))
                document.links.append(target.id)
                body += f'<a href="/{target.id}"><img alt="{" ".join(anchor)}"></a>'
                if target is not documents[number]:
                    target.lines.append(("anchor", anchor))
        pages[document.id] = page(" ".join(document.lines[0][1]), body)
    return documents, pages


def _random_content(random):
    lines, body = [("title", words(random, 2, 4))], ""
    for number in range(random.randint(1, 4)):
        name = random.choice(("text", "entry", "heading", "definition")) if number else "text"
        lines.append(
            (name, words(random, 5, random.choice((8, 8, 40))) if name == "text" else words(random, 1, 3))
        )
        tag, text = (
            {"text": "p", "entry": "li", "heading": "h2", "definition": "dt"}[name],
            " ".join(lines[-1][1]),
        )
        if name in ("heading", "definition") and random.random() < 0.5:
            lines.append(("fragment", words(random, 1, 1)))
            body += f'<{tag} id="{lines[-1][1][0]}">{text}</{tag}>'
        else:
            body += f"<{tag}>{text}</{tag}>"
    return lines, body


def _query_words(random, fewest, most):
    """Common and rare words alike, and now and then one that no page has."""
    count = random.randint(fewest, most)
    return [random.choice((*words(random, 2, 2), random.choice([*WORDS, ABSENT]))) for _ in range(count)]


def _has(document, scorer, word):
    return stem(word) in document.terms(scorer)


def any_word(random):
    run = _query_words(random, 1, 6)
    return Query(" ".join(run), [run], lambda *page: any(_has(*page, word) for word in run))


def all_words(random):
    run = words(random, 2, 4)
    text = random.choice((" AND ".join(run), " ".join(f"+{word}" for word in run)))
    return Query(text, [run], lambda *page: all(_has(*page, word) for word in run))


def phrase(random):
    run = words(random, 2, 3)
    return Query(f'"{" ".join(run)}"', [run], lambda document, _: document.has_phrase(run))


def signed(random):
    needed, wanted, unwanted = words(random, 1, 1), _query_words(random, 1, 3), _expression(random, 0)
    return Query(
        f"+{needed[0]} {' '.join(wanted)} -{unwanted.text}",
        [needed, wanted],
        lambda *page: _has(*page, needed[0]) and not unwanted.accepts(*page),
    )


def boolean(random):
    return _expression(random, random.randint(1, 3))


def _expression(random, depth):
    if not depth:
        if random.random() < 0.25:
            return phrase(random)
        run = _query_words(random, 1, 1)
        return Query(run[0], [run], lambda *page: _has(*page, run[0]))
    left, right = (_expression(random, random.randrange(depth)) for _ in range(2))
    operator = random.choice(("AND", "OR", "OR", "NOT", "AND NOT", "OR NOT"))
    combine, negated = any if "OR" in operator else all, "NOT" in operator
    is_one_run = operator == "AND" and (left.text + right.text).isalnum()
    return Query(
        f"({left.text} {operator} {right.text})",
        [left.runs[0] + right.runs[0]] if is_one_run else left.runs + ([] if negated else right.runs),
        lambda *page: combine((left.accepts(*page), right.accepts(*page) != negated)),
    )


QUERY_KINDS = (any_word, all_words, phrase, signed, boolean)
