"""A server on loopback that records requests and holds each against Elastic's schema."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from support.elastic_schema import Mismatch, check_request


class Request(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes


class Recorder:
    """`answer(request)` gives the status and the body, as bytes or as data for JSON."""

    def __init__(self, answer, tls=None, headers=None):
        self.answer, self.tls, self.headers = answer, tls, headers or {}
        self.requests, self.port, self.server = [], 0, None

    @property
    def url(self):
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.server.recorder, self.port = self, self.server.server_port
        if self.tls:
            self.server.socket = self.tls.wrap_socket(self.server.socket, server_side=True)
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if self.server:
            self.server.shutdown()
            self.server.server_close()
            self.server = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        for method, target, body in {(r.method, r.target, r.body) for r in self.requests}:
            try:
                check_request(method, target, body)
            except Mismatch as problem:
                raise Mismatch(f"{method} {target} {body[:500]}: {problem}") from None


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def respond(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(
            self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0)))
        )
        self.server.recorder.requests.append(request)
        status, answer = self.server.recorder.answer(request)
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        for name, value in self.server.recorder.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *_):
        pass
