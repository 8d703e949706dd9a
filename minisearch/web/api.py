"""The JSON API."""

import flask
import msgspec
from msgspec.structs import asdict

from minisearch.search.results import PageView, Results, SimilarPage
from minisearch.web.digest import Keyword, digest_of
from minisearch.web.live import live_index
from minisearch.web.openapi import Operation, describe_api
from minisearch.web.parameters import Read, Search, Suggest, read_parameters

routes = flask.Blueprint("api", __name__, url_prefix="/api")


class Suggestions(msgspec.Struct):
    query: str
    suggestions: list[str]


class Page(PageView):
    """A page's stored content, its strongest links, and what it is about."""

    keywords: list[Keyword]
    summary: list[str]
    similar: list[SimilarPage]


class Health(msgspec.Struct):
    status: str  # "ok", or "stale" while a rebuilt index cannot be opened
    pages: int


class Refusal(msgspec.Struct):
    error: str


@routes.get("/search")
def search() -> flask.Response:
    asked = read_parameters(Search)
    index = live_index().current()
    results = index.search(
        asked.q,
        asked.k,
        asked.offset,
        asked.scorer,
        asked.link_weight,
        correct=asked.correct,
        explain=asked.explain,
        sections=asked.sections,
        facets=asked.facets,
        within=asked.within,
    )
    return _json(results)


@routes.get("/suggest")
def suggest() -> flask.Response:
    asked = read_parameters(Suggest)
    return _json(Suggestions(asked.q, live_index().current().suggest(asked.q, asked.k)))


@routes.get("/page")
def page() -> flask.Response:
    asked, index = read_parameters(Read), live_index().current()
    view = index.page(asked.id, asked.q)
    if view is None:
        return refusal(404, "No page has this id.")
    return _json(Page(**asdict(view), **asdict(digest_of(index, view))))


@routes.get("/health")
def health() -> flask.Response:
    live = live_index()
    pages = len(live.current())
    return _json(Health("stale" if live.failure else "ok", pages))


@routes.get("/openapi.json")
def openapi() -> flask.Response:
    operations = [
        Operation("search", "The best pages for a query, with snippets.", Search, Results, (400,)),
        Operation("suggest", "Ways to finish the last word of a query.", Suggest, Suggestions, (400,)),
        Operation(
            "page", "A page's text, links, keywords, summary and similar pages.", Read, Page, (400, 404)
        ),
        Operation("health", "Whether the newest index is being served.", None, Health, ()),
    ]
    return _json(describe_api(operations, Refusal, flask.request.script_root or "/"))


def refusal(status: int, message: str) -> flask.Response:
    return _json(Refusal(message), status)


def _json(value: object, status: int = 200) -> flask.Response:
    return flask.Response(msgspec.json.encode(value), status, content_type="application/json")
