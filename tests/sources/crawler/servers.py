"""Loopback sites that behave, and misbehave, as a test tells them."""

import contextlib
import hashlib
import http.server
import itertools
import threading
import time
from email.message import Message
from typing import NamedTuple

from warcio.archiveiterator import ArchiveIterator

from tests.sites import page


class Reply(NamedTuple):
    body: object = b""  # text, bytes, or an iterator of bytes to stream
    status: int = 200
    headers: dict = {}  # noqa: RUF012


class Asked(NamedTuple):
    path: str
    headers: Message
    moment: float
    status: int


HANG_UP = Reply(status=0)


def linking(text, *hrefs, head=""):
    return page(text, f"<p>{text}</p>" + "".join(f'<a href="{href}">on</a> ' for href in hrefs), head)


def moved(location, status=302):
    return Reply(status=status, headers={"Location": location})


def failing(status, **headers):
    return Reply("trouble", status, {name.replace("_", "-"): value for name, value in headers.items()})


def in_turn(*replies):
    """Each reply once, and the last one from then on."""
    remaining = itertools.chain(replies, itertools.repeat(replies[-1]))
    return lambda path: next(remaining)


def archived(report):
    """Each response in a crawl's archive, as another tool reads it, with its digests checked."""
    responses = {}
    with open(report.archive, "rb") as file:  # noqa: PTH123
        for record in ArchiveIterator(file, check_digests="raise"):
            if record.rec_type == "response":
                address = record.rec_headers["WARC-Target-URI"]
                assert address not in responses
                responses[address] = (record.http_headers, record.content_stream().read())
    return responses


class Site(http.server.ThreadingHTTPServer):
    """`routes` maps a path to HTML, a Reply, or a function of the path. `otherwise` serves the rest."""

    request_queue_size = 64

    def __init__(self, routes, otherwise=None, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes, self.otherwise, self.log = routes, otherwise or failing(404), []
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """The crawler hangs up on purpose."""

    def asked(self, path):
        return [each for each in self.log if each.path == path]

    def pages_asked(self):
        return sorted(each.path for each in self.log if not each.path.endswith(("robots.txt", "sitemap.xml")))

    def pages_in(self, report):
        return {
            address.removeprefix(self.origin)
            for address, (headers, _) in archived(report).items()
            if headers.get_statuscode() == "200" and address.startswith(self.url)
        }


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        moment = time.monotonic()
        reply = self.server.routes.get(self.path, self.server.otherwise)
        reply = reply(self.path) if callable(reply) else reply
        body, status, headers = reply if isinstance(reply, Reply) else Reply(reply)
        body = body.encode() if isinstance(body, str) else body
        headers = {"Content-Type": "text/html", **headers}
        if status == 200 and isinstance(body, bytes):
            headers.setdefault("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
            validators = ("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified")
            if any(self.headers.get(asked, "?") == headers.get(given) for asked, given in validators):
                body, status = b"", 304
        self.server.log.append(Asked(self.path, self.headers, moment, status))
        self.close_connection = not status or not isinstance(body, bytes)
        if not status:
            return
        if isinstance(body, bytes):
            headers["Content-Length"], body = len(body), [body]
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(OSError):
            for piece in body:
                self.wfile.write(piece)

    def log_message(self, *arguments):
        pass
