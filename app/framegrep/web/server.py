"""Listens on an address and runs the application there."""

import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from framegrep.library import Library
from framegrep.web.app import create_app
from framegrep.web.guard import is_loopback
from framegrep.web.tokens import VARIABLE, Tokens
from framegrep_search.errors import FramegrepError

STOP_SECONDS = 2  # for requests under way, such as a video that is playing


def run(
    library: Library,
    host: str,
    port: int,
    require_token: bool,
    threads: int | None,
    announce: Callable[[str], None],
) -> None:
    locked = require_token or not is_loopback(host)
    if locked and not Tokens(library.folder).exist():
        raise FramegrepError(f"this needs a token: run `framegrep token add NAME --admin`, or set {VARIABLE}")
    os.environ["PYTHONSAFEPATH"] = "1"  # child processes must not import from the current folder
    app = create_app(library, locked, threads)
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=STOP_SECONDS)
    server = uvicorn.Server(config)
    # A request that stopping cuts short is no fault.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not server.should_exit)
    with _listen(host.strip("[]"), port) as listener, suppress(KeyboardInterrupt):
        address, port = listener.getsockname()[:2]
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
        announce(f"serving at {url} ({'with tokens' if locked else 'this machine only'}); Ctrl-C stops")
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0].lower()
        raise FramegrepError(f"cannot listen on {host}:{port}: {reason}; see --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on its own sockets
    return listener
