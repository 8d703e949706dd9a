"""The routes that answer with HTML."""

import contextlib

import flask

from minisearch.errors import UsageError
from minisearch.search.link_map import link_map
from minisearch.search.neighbourhood import neighbourhood
from minisearch.search.results import Results
from minisearch.search.searcher import MAX_QUERY_CHARACTERS, Index
from minisearch.web import presentation
from minisearch.web.digest import digest_of
from minisearch.web.labels import LABELS, browser_language, chosen_language
from minisearch.web.links import Links
from minisearch.web.live import live_index
from minisearch.web.map_picture import draw_map
from minisearch.web.neighbourhood_picture import draw_neighbourhood
from minisearch.web.parameters import MAX_OFFSET, Read, Search, arguments, read_parameters

routes = flask.Blueprint("pages", __name__)
routes.add_app_template_filter(presentation.marked)
routes.add_app_template_filter(presentation.breadcrumb)
routes.add_app_template_filter(presentation.web_address)
routes.add_app_template_global(presentation.page_numbers)


@routes.get("/")
@routes.get("/search")
def search() -> flask.Response:
    asked, index = read_parameters(Search, q=""), live_index().current()
    if not asked.k:
        raise UsageError("Bad parameter k: expected int >= 1.")
    results = _find(index, asked)
    meant = None if results.total or asked.correct else index.search(asked.q, 0).corrected
    return _render("search.html", index, asked, chosen_language(), results=results, meant=meant)


@routes.get("/page")
def reader() -> flask.Response:
    wanted, index = read_parameters(Read), live_index().current()
    page, around = index.page(wanted.id, wanted.q), neighbourhood(index, wanted.id)
    if page is None or around is None:
        flask.abort(404)
    return _render(
        "reader.html",
        index,
        read_parameters(Search, q=""),
        chosen_language(),
        page=page,
        digest=digest_of(index, page),
        around=around,
        picture=draw_neighbourhood(around),
    )


@routes.get("/map")
def site_map() -> flask.Response:
    asked, index = read_parameters(Search, q=""), live_index().current()
    chart = link_map(index, asked.within)
    return _render("map.html", index, asked, chosen_language(), chart=chart, pictures=draw_map(chart))


@routes.get("/widget")
def widget_hits() -> flask.Response:
    asked, index = read_parameters(Search), live_index().current()
    return _render("widget.html", index, asked, chosen_language(), results=_find(index, asked))


@routes.get("/widget.js")
def widget_script() -> flask.Response:
    wording = {language: labels["search"] for language, labels in LABELS.items()}
    return flask.Response(flask.render_template("widget.js", wording=wording), mimetype="text/javascript")


@routes.get("/opensearch.xml")
def opensearch() -> flask.Response:
    return flask.Response(
        flask.render_template("opensearch.xml"), mimetype="application/opensearchdescription+xml"
    )


@routes.get("/opensearch/suggest")
def opensearch_suggestions() -> flask.Response:
    query = read_parameters(Search).q
    return flask.jsonify([query, live_index().current().suggest(query)])


def refusal(status: int, message: str) -> flask.Response:
    asked, language = Search(""), ""
    with contextlib.suppress(UsageError):
        asked = Search(arguments().get("q", "")[:MAX_QUERY_CHARACTERS])
        language = chosen_language()
    response = _render(
        "refusal.html", live_index().current(), asked, language, status=status, message=message
    )
    response.status_code = status
    return response


def _find(index: Index, asked: Search) -> Results:
    """A last word that no page has is more often unfinished than misspelt, so a completion comes first."""

    def run(query: str) -> Results:
        return index.search(
            query,
            asked.k,
            asked.offset,
            asked.scorer,
            asked.link_weight,
            correct=asked.correct,
            explain=True,
            sections=3,
            facets=True,
            within=asked.within,
        )

    last = asked.q.rpartition(" ")[2]
    if asked.correct and last[:1].isalnum() and not index.rank(last, 1, correct=False):
        for completion in index.suggest(asked.q, 1):
            finished = run(completion)
            if finished.total:
                finished.corrected = finished.corrected or completion
                return finished
    return run(asked.q)


def _render(template: str, index: Index, asked: Search, language: str, **shown: object) -> flask.Response:
    spoken = language or browser_language()
    page = flask.render_template(
        template,
        asked=asked,
        index=index,
        labels=LABELS[spoken],
        language=spoken,
        languages=LABELS,
        links=Links(flask.request.script_root, asked, index.settings, language),
        longest_query=MAX_QUERY_CHARACTERS,
        max_offset=MAX_OFFSET,
        scorers=dict.fromkeys(("bm25f", "bm25", "tfidf", index.settings.scorer, asked.scorer or "bm25f")),
        **shown,
    )
    return flask.Response(page, headers={"Vary": "Accept-Language"})
