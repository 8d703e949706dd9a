"""The headers that tell browsers what a response may load, and which other sites may read it."""

from collections.abc import Sequence

import flask

from minisearch.errors import UsageError
from minisearch.web.presentation import web_address

_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),  # the address holds the query
]


def guard(app: flask.Flask, allow_origins: Sequence[str]) -> None:
    origins = frozenset(map(read_origin, allow_origins))

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.extend(_HEADERS)
        if origins:
            response.vary.add("Origin")
            if flask.request.origin in origins:
                response.access_control_allow_origin = flask.request.origin
        return response


def read_origin(text: str) -> str:
    """As browsers write it: in lower case, with no default port."""
    address = web_address(text)
    if not address or address.href != address.origin + "/" or "*" in address.host:
        raise UsageError(
            f"An allowed origin is a scheme and a host, like https://docs.example, not {text!r}."
        )
    return address.origin
