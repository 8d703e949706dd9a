"""Runs a WSGI app under granian."""

import atexit
import functools
import multiprocessing
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import NamedTuple
from wsgiref.types import WSGIApplication

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from minisearch.errors import UsageError

_SECONDS_TO_FINISH = 1  # for the requests under way, and for connections that have yet to send one
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Address(NamedTuple):
    ip: str
    port: int

    @property
    def local_ip(self) -> str:
        return _LOOPBACK.get(self.ip, self.ip)

    @property
    def url(self) -> str:
        return f"http://{f'[{self.local_ip}]' if ':' in self.ip else self.local_ip}:{self.port}/"


def free_address(host: str, port: int) -> Address:
    """Granian shares ports, so without this check a second server would silently take half the requests."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
        with socket.create_server(address, family=family) as trial:
            return Address(*trial.getsockname()[:2])
    except UnicodeError as error:
        raise UsageError(f"{host!r} is not a host name.") from error
    except OSError as error:
        reason = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        advice = "Choose another with --host or --port."
        raise UsageError(f"Cannot listen on {host}:{port}: {reason}. {advice}") from error


def run_server(
    make_app: Callable[[], WSGIApplication],
    address: Address,
    on_ready: Callable[[], None],
    workers: int = 1,
    access_log: bool = False,
) -> None:
    """Serve until SIGINT or SIGTERM. Each worker is a new process, so `make_app` must be picklable."""
    make_app()  # so that a mistake is reported once, and kernels are compiled once
    server = Granian(
        "minisearch",
        address.ip,
        address.port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=1,  # more only fight over the interpreter lock, which ruins the slowest replies
        websockets=False,
        log_level=LogLevels.error,
        log_access=access_log,
        log_access_format='[%(time)s] %(addr)s "%(method)s %(path)s?%(query_string)s" %(status)d %(dt_ms).1f',
        respawn_failed_workers=True,
        workers_kill_timeout=_SECONDS_TO_FINISH,
    )
    threading.Thread(target=_announce, args=(address, on_ready), daemon=True).start()
    server.serve(target_loader=functools.partial(_start_worker, make_app), wrap_loader=False)


def _start_worker(make_app: Callable[[], WSGIApplication]) -> WSGIApplication:
    if parent := multiprocessing.parent_process():
        if sys.platform != "win32":
            # Out of Ctrl+C's reach: a worker can hang when that and its parent signal it at once.
            os.setpgid(0, 0)
        threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()
        atexit.register(os._exit, 0)  # skips freeing dictionaries and kernels one object at a time
    return make_app()


def _exit_after(parent: BaseProcess) -> None:
    """The workers of a server that was killed would otherwise keep its port."""
    parent.join()
    os._exit(1)


def _announce(address: Address, on_ready: Callable[[], None]) -> None:
    while True:
        try:
            socket.create_connection((address.local_ip, address.port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return on_ready()
