"""Reads a query. Nothing is an error: whatever is not syntax is searched as text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

FILTERS = ("site", "path", "folder", "lang")
_MAX_DEPTH = 32
ANY_WORD, ALL_WORDS, PHRASE, ONE_NAME = range(4)


@dataclass(slots=True)
class Words:
    text: str
    loose: bool = False  # outside any operator, where part of a run of Chinese may match
    every: bool = False  # a match has each of these simple words, anywhere


@dataclass(slots=True)
class Phrase:
    text: str
    in_title: bool = False


@dataclass(slots=True)
class Pattern:
    text: str
    edits: int | None  # how far a word may be from `text`; None when it must start with it
    in_title: bool = False


@dataclass(slots=True)
class Filter:
    name: str
    value: str


@dataclass(slots=True)
class Group:
    """Matches all of `required` and none of `excluded`, and one of `optional` unless a word is required."""

    optional: list["Node"] = field(default_factory=list)
    required: list["Node"] = field(default_factory=list)
    excluded: list["Node"] = field(default_factory=list)
    filters: list["Node"] = field(default_factory=list)

    def leaves(self) -> Iterator["Node"]:
        for node in (*self.optional, *self.required, *self.excluded, *self.filters):
            yield from node.leaves() if isinstance(node, Group) else (node,)


Node = Words | Phrase | Pattern | Filter | Group

_TYPOGRAPHY = str.maketrans(dict.fromkeys("“”„＂「」『』«»", '"') | {"（": "(", "）": ")", "：": ":"})
_MAY_HAVE_SYNTAX = re.compile(r"""["“”„＂「」『』«»*~:：]|(?:^|[\s(（])[+-]|AND|OR|NOT""")
_LEXEME = re.compile(
    rf"""(?: (?<![^\s(]) (?P<sign>[+-]) (?=["(]|[^\W\d]|(?<=\+)\d) )?
    (?: (?P<field>(?i:title|{"|".join(FILTERS)})) : (?=[^\s:)]) )?
    (?: " (?P<phrase>[^"]*) " | (?P<open>\() | (?P<close>\)) | (?P<word>[^\s"()]+) )""",
    re.VERBOSE,
)
_SIMPLE_WORD = r"(?!(?:AND|OR|NOT)\b)[A-Za-z0-9]+"
_ALL_SIGNED = re.compile(r"\+[A-Za-z0-9]+(?: +\+[A-Za-z0-9]+)*")
_ALL_JOINED = re.compile(rf"{_SIMPLE_WORD}(?: AND {_SIMPLE_WORD})+")
_ONE_NAME = re.compile(r"(?=.*[._])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)
_ONE_PHRASE = re.compile(r'"[A-Za-z0-9 ]+"')
_NOT = re.compile(r"(?<![^\s(（])NOT\b")
_PATTERN = re.compile(r"(\w[\w.:-]*)(?:\*|~([012]?))")


def is_plain(query: str) -> bool:
    """Whether it is certain to have no syntax."""
    return not _MAY_HAVE_SYNTAX.search(query)


def is_bare(query: str) -> bool:
    """Whether it is only words and spaces, without capitals. Most are, and this is the quickest test."""
    return query.replace(" ", "").isalnum() and query.lower() == query


def simple_shape(query: str, syntax: bool) -> tuple[int, str] | None:
    """The shape and the words of a query that needs no tree."""
    if is_bare(query):
        return ANY_WORD, query
    if syntax and _ALL_SIGNED.fullmatch(query):
        return ALL_WORDS, query.replace("+", "")
    if syntax and _ONE_PHRASE.fullmatch(query):
        return PHRASE, query[1:-1]
    query = " ".join(query.split())  # as the planner does: a line break would keep words apart
    if not syntax:
        return ANY_WORD, query
    if _ONE_NAME.fullmatch(query):
        return ONE_NAME, query
    if is_plain(query):
        return ANY_WORD, query
    return (ALL_WORDS, query.replace(" AND ", " ")) if _ALL_JOINED.fullmatch(query) else None


def parse(query: str, site_says: Callable[[str], bool] = lambda _: False) -> Node:
    """`site_says` tells whether the site has text such as `-rf` or `NOT NULL`, which then is no exclusion."""
    query = query.encode(errors="replace").decode()  # drops lone surrogates
    if is_plain(query):
        return Words(query, loose=True)
    node = _Parser(query.translate(_TYPOGRAPHY), site_says).group(depth=0, scope="")
    wants_something = node.optional or node.required or node.filters
    # Nobody asks for every page without a word by typing `-word`: that is a flag, or a stray dash.
    means_to_exclude = _NOT.search(query) or any(map(_is_filter, node.excluded))
    return node if wants_something or means_to_exclude else Words(query, loose=True)


class _Parser:
    """`scope` is the field that an enclosing group names, as in `title:(a OR b)`."""

    def __init__(self, query: str, site_says: Callable[[str], bool]) -> None:
        self._lexemes = _without_plain_parentheses(list(_LEXEME.finditer(query)))
        self._site_says = site_says
        self._at = 0

    def group(self, depth: int, scope: str) -> Group:
        group = Group()
        while self._at < len(self._lexemes):
            if self._lexemes[self._at]["close"]:
                self._at += 1
                break
            sign, node = self._joined("OR", depth, scope)
            if sign == "-":
                group.excluded.append(node)
            elif _is_filter(node, titles_too=depth == 0):
                group.filters.append(node)
            elif sign == "+":
                group.required.append(node)
            elif isinstance(node, Words) and depth == 0:
                _add_loose_words(group.optional, node.text)
            else:
                group.optional.append(node)
        return group

    def _joined(self, operator: str, depth: int, scope: str) -> tuple[str, Node]:
        """Operands joined by `operator`. OR binds more loosely than AND."""
        operands = []
        while True:
            is_or = operator == "OR"
            operands.append(self._joined("AND", depth, scope) if is_or else self._clause(depth, scope))
            if not self._is_operator(operator):
                break
            self._at += 1
        if len(operands) == 1:
            return operands[0]
        nodes = [Group(excluded=[node]) if sign == "-" else node for sign, node in operands]
        return "", Group(optional=nodes) if operator == "OR" else Group(required=nodes)

    def _is_operator(self, operator: str) -> bool:
        following = self._lexemes[self._at : self._at + 2]
        return len(following) == 2 and following[0][0] == operator and not following[1]["close"]

    def _clause(self, depth: int, scope: str) -> tuple[str, Node]:
        negations = 0
        while self._is_operator("NOT") and not self._opens_keywords():
            negations += 1
            self._at += 1
        lexeme = self._lexemes[self._at]
        self._at += 1
        sign = lexeme["sign"] or ""
        node: Node
        if sign == "-" and lexeme["word"] and not lexeme["field"] and self._site_says(lexeme[0]):
            sign, node = "", Words(lexeme[0])
        else:
            node = self._operand(lexeme, depth, scope)
        if negations:
            sign = "-" if (negations + (sign == "-")) % 2 else "+"
        return sign, node

    def _opens_keywords(self) -> bool:
        """NOT NULL and IF NOT EXISTS are things that people look up."""
        before = self._lexemes[self._at - 1][0] if self._at else "A"
        after = self._lexemes[self._at + 1][0]
        if not (after.isupper() and after.isalpha()) or {before, after} & _OPERATORS:
            return False
        return before.isupper() or self._site_says(f"NOT {after}")

    def _operand(self, lexeme: re.Match[str], depth: int, scope: str) -> Node:
        name = (lexeme["field"] or scope).lower()
        if lexeme["open"]:
            return self.group(depth + 1, name)
        in_title = name == "title"
        text = lexeme["word"] or lexeme["phrase"] or ""
        if name in FILTERS:
            return Filter(name, text)
        if lexeme["word"] and (pattern := _PATTERN.fullmatch(text)):
            return Pattern(pattern[1], None if pattern[2] is None else int(pattern[2] or 1), in_title)
        return Phrase(text, in_title) if in_title or not lexeme["word"] else Words(text)


_OPERATORS = frozenset({"AND", "OR", "NOT"})


def _without_plain_parentheses(lexemes: list[re.Match[str]]) -> list[re.Match[str]]:
    """Drop those of a call like `print(x)`, those without a partner, and those nested too deep."""
    grouping, opened = set(), []
    for number, lexeme in enumerate(lexemes):
        if lexeme["open"]:
            opened.append(number)
        elif lexeme["close"] and opened:
            first = opened.pop()
            before = lexemes[first - 1]
            is_call = before.end() == lexemes[first].start() and before["word"] not in {None, *_OPERATORS}
            if not is_call and len(opened) < _MAX_DEPTH:
                grouping |= {first, number}
    return [
        lexeme
        for number, lexeme in enumerate(lexemes)
        if number in grouping or not (lexeme["open"] or lexeme["close"])
    ]


def _is_filter(node: Node, titles_too: bool = True) -> bool:
    """Within parentheses a title word is one more word, so that `title:(a b)` means either."""
    if isinstance(node, Group):
        wanted = node.optional + node.required + node.filters
        return bool(wanted) and all(_is_filter(each, titles_too) for each in wanted)
    return isinstance(node, Filter) or (titles_too and not isinstance(node, Words) and node.in_title)


def _add_loose_words(nodes: list[Node], text: str) -> None:
    if nodes and isinstance(last := nodes[-1], Words):
        last.text += f" {text}"
    else:
        nodes.append(Words(text, loose=True))
