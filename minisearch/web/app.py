"""The Flask app factory."""

import os
from collections.abc import Sequence
from pathlib import Path

import flask
from werkzeug.exceptions import BadRequest, HTTPException, InternalServerError

from minisearch.bundled import TEMPLATES
from minisearch.errors import UsageError
from minisearch.settings import Settings
from minisearch.web import api, pages
from minisearch.web.guards import guard
from minisearch.web.live import LiveIndex
from minisearch.web.proxy import published_at


def create_app(
    index: str | os.PathLike[str] = "minisearch-index",
    settings: Settings | str | os.PathLike[str] | None = None,
    *,
    allow_origins: Sequence[str] = (),
    public_url: str = "",
    examples: Sequence[str] = (),
) -> flask.Flask:
    """A WSGI app that searches the index in the folder `index`, and follows its rebuilds.

    Pages from `allow_origins` may use the API and the search box. `public_url` is where visitors reach the
    app through a proxy. `examples` are queries to offer on the opening page.
    """
    app = flask.Flask(__name__, template_folder=TEMPLATES, static_folder=TEMPLATES / "static")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.config["EXAMPLE_QUERIES"] = tuple(examples)
    guard(app, allow_origins)
    if public_url:
        app.wsgi_app = published_at(public_url, app.wsgi_app)  # type: ignore[assignment]
    app.extensions["minisearch"] = LiveIndex(Path(index), settings)
    app.register_blueprint(api.routes)
    app.register_blueprint(pages.routes)
    app.register_error_handler(UsageError, lambda error: _refusal(400, str(error)))
    app.register_error_handler(HTTPException, _http_refusal)
    return app


def _http_refusal(error: HTTPException) -> flask.Response:
    """Flask also sends unexpected errors here, once logged. Their text, which may hold paths, stays out."""
    response = _refusal(error.code or InternalServerError.code, error.description or error.name)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _refusal(status: int, message: str) -> flask.Response:
    # Without a valid Host header, a page's links cannot be built.
    is_plain = flask.request.path.startswith("/api/") or isinstance(
        flask.request.routing_exception, BadRequest
    )
    layer = api if is_plain else pages
    response: flask.Response = layer.refusal(status, message)
    return response
