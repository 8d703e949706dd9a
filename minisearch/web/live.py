"""Keeps the newest good index open."""

import gc
import logging
import os
import threading
import time
from pathlib import Path

import flask

from minisearch.search.searcher import Index, open_index
from minisearch.settings import Settings
from minisearch.web.digest import warm_digests

RETRY_SECONDS = 5.0


class LiveIndex:
    def __init__(self, path: Path, settings: Settings | str | os.PathLike[str] | None) -> None:
        self._path, self._settings = path.absolute(), settings
        self._index = self._open()
        self._checking = threading.Lock()
        self._retry_at = 0.0
        self.failure = ""  # why the published index is not the one in use

    def current(self) -> Index:
        """One thread opens a rebuilt index, while any others carry on with the old one."""
        if time.monotonic() >= self._retry_at and self._checking.acquire(blocking=False):
            try:
                self._follow_rebuild()
            finally:
                self._checking.release()
        return self._index

    def _follow_rebuild(self) -> None:
        try:
            if not self._index.is_current():
                self._index = self._open()
                gc.collect()  # the old one refers to itself, and holds a descriptor for each deleted file
            self.failure = ""
        except Exception as error:  # whatever is wrong with the new index, the old one still answers
            if repr(error) != self.failure:
                logging.getLogger("minisearch").warning("Still serving the previous index: %s", error)
            self.failure, self._retry_at = repr(error), time.monotonic() + RETRY_SECONDS

    def _open(self) -> Index:
        index = open_index(self._path, self._settings)
        index.warm()
        warm_digests(index)
        return index


def live_index() -> LiveIndex:
    """That of the app which is handling this request."""
    live: LiveIndex = flask.current_app.extensions["minisearch"]
    return live
