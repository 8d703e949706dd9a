"""Makes an app's links point to where a proxy publishes it."""

from collections.abc import Iterable
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import ada_url

from minisearch.errors import UsageError
from minisearch.web.presentation import web_address


def read_public_url(text: str) -> ada_url.URL:
    address = web_address(text)
    if not address or address.search or address.hash:
        raise UsageError(f"The public URL must be like https://docs.example/find/, not {text!r}.")
    return address


def published_at(public_url: str, app: WSGIApplication) -> WSGIApplication:
    """The proxy may strip the prefix or pass it on. Forwarding headers can be forged: none is read."""
    address = read_public_url(public_url)
    prefix = unquote(address.pathname.rstrip("/"), "latin-1")  # WSGI's spelling of bytes
    public = {"wsgi.url_scheme": address.protocol[:-1], "HTTP_HOST": address.host, "SCRIPT_NAME": prefix}

    def published(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if path == prefix or path.startswith(prefix + "/"):
            path = path.removeprefix(prefix) or "/search"
        return app(environ | public | {"PATH_INFO": path}, start_response)

    return published
