"""What the server refuses before any route sees it, and the headers on all that it sends."""

from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 2048  # bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str] | None) -> None:
        """`names` are the only host names to answer to, so that another site cannot point its own at loopback."""
        self._app = app
        self._names = names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        respond = refusal or self._app
        await respond(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        origin = headers.get("origin")
        try:
            host_name = urlsplit(f"//{host}").hostname
            origin_host = urlsplit(origin).netloc if origin else host
        except ValueError:
            return _error(HTTPStatus.BAD_REQUEST, "the request is malformed")
        if self._names is not None and host_name not in self._names:
            message = "this server does not answer to that name; its host can allow it with --allow-host"
            return _error(HTTPStatus.FORBIDDEN, message)
        if origin_host != host or _sent_by_another_site(scope["method"], headers):
            return _error(HTTPStatus.FORBIDDEN, "requests from other origins are refused")
        if not _body_is_small(headers):
            message = f"a request must state its length, of at most {MAX_BODY} bytes"
            return _error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        return None


def _sent_by_another_site(method: str, headers: Headers) -> bool:
    """A person who follows a link from another site does not count."""
    follows_a_link = method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    return not follows_a_link and headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _body_is_small(headers: Headers) -> bool:
    if "transfer-encoding" in headers:  # its length is not known ahead
        return False
    length = headers.get("content-length", "0")
    return length.isdecimal() and int(length) <= MAX_BODY


def _error(status: HTTPStatus, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status_code=status)
