"""Turns away what other sites' pages send, and tells browsers to run nothing but our own files."""

import re
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 256_000  # bytes of any request but an upload
UPLOAD = "POST", "/api/videos"
PROXY_HEADER = re.compile("forwarded|via|x-forwarded-.*|x-real-ip")
OWN_FILES = "; ".join(f"{kind}-src 'self'" for kind in ("script", "style", "img", "media", "connect"))
HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; {OWN_FILES}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


class Guard:
    """`locked` says that every request needs a token, so that the server may go by any name."""

    def __init__(self, app: ASGIApp, locked: bool) -> None:
        self.app, self.locked = app, locked

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        reason = self._refusal(scope)
        app = JSONResponse({"detail": reason}, 403) if reason else self.app
        is_upload = (scope["method"], scope["path"]) == UPLOAD
        return await app(scope, receive if is_upload else _limited(receive), send_with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        method, headers = scope["method"], Headers(scope=scope)
        host = headers.get("host", "").lower()
        # Another site can point its own name at 127.0.0.1, and a proxy makes everyone look local.
        if not self.locked and (not is_loopback(re.sub(r":\d+$", "", host)) or _is_proxied(scope, headers)):
            return "open this server as localhost; for another name or a proxy, serve with --require-token"
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if method in ("GET", "HEAD"):
            foreign &= headers.get("sec-fetch-mode") != "navigate"  # links from elsewhere are welcome
        elif "origin" in headers:
            foreign |= headers["origin"].lower() not in (f"http://{host}", f"https://{host}")
        return "this request comes from another site's page" if foreign else None


def _is_proxied(scope: Scope, headers: Headers) -> bool:
    """A bare `proxy_pass` in nginx adds no header, but has long spoken HTTP/1.0, which no browser does."""
    return scope["http_version"] == "1.0" or any(map(PROXY_HEADER.fullmatch, headers))


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return False


def _limited(receive: Receive) -> Receive:
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY:
            raise HTTPException(413, f"the request is larger than the limit of {MAX_BODY:,} bytes")
        return message

    return counting
