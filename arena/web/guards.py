"""What the server refuses before any route sees it, and the headers on all that it sends."""

from collections.abc import Collection
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import SplitResult, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.errors import InputError

MAX_BODY = 2048  # bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


@dataclass(frozen=True)
class PublicHost:
    """A name by which visitors reach a proxy in front."""

    name: str
    port: int | None  # None stands for any

    @staticmethod
    def parse(text: str) -> "PublicHost":
        """From NAME, NAME:PORT or a whole address."""
        if "[" not in text and "/" not in text and text.count(":") > 1:  # a bare IPv6 address
            return PublicHost(text.lower(), port=None)
        try:
            address = urlsplit(text if "://" in text else f"//{text}")
            if address.hostname:
                return PublicHost(address.hostname, address.port)
        except ValueError:
            pass
        raise InputError(f"--allow-host: {text!r} is not a host name, such as example.org or example.org:8443")

    def matches(self, origin: SplitResult) -> bool:
        return origin.hostname == self.name and self.port in (None, _port_of(origin))


def _port_of(origin: SplitResult) -> int:
    return origin.port or (443 if origin.scheme == "https" else 80)


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        names: Collection[str] | None,
        public_hosts: Collection[PublicHost],
        uploads: Collection[str],
    ) -> None:
        """`names` are the only host names to answer to, so that another site cannot point its own at loopback.

        `uploads` are the paths whose routes have their own limit on a body's size.
        """
        self._uploads = uploads
        self._app = app
        self._names = names
        self._public_hosts = public_hosts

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
        try:
            host = urlsplit(f"//{headers.get('host', '')}")
            has_own_origin = self._has_own_origin(headers, host)
        except ValueError:
            return _error(HTTPStatus.BAD_REQUEST, "the request is malformed")
        if self._names is not None and host.hostname not in self._names:
            message = "this server does not answer to that name; its host can allow it with --allow-host"
            return _error(HTTPStatus.FORBIDDEN, message)
        if not has_own_origin or _sent_by_another_site(scope["method"], headers):
            return _error(HTTPStatus.FORBIDDEN, "requests from other origins are refused")
        length = _body_length(headers)
        if scope["path"] in self._uploads:
            return _error(HTTPStatus.LENGTH_REQUIRED, "an upload must state its length") if length is None else None
        if length is None or length > MAX_BODY:
            message = f"a request must state its length, of at most {MAX_BODY} bytes"
            return _error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        return None

    def _has_own_origin(self, headers: Headers, host: SplitResult) -> bool:
        """A proxy may have cut the port from `Host`, or have put this server's own address there."""
        if not headers.get("origin") or headers.get("sec-fetch-site") == "same-origin":
            return True  # no page can forge these two headers
        origin = urlsplit(headers["origin"])
        if origin.netloc == host.netloc:
            return True
        if origin.hostname != host.hostname:
            return any(public.matches(origin) for public in self._public_hosts)
        named_ports = {public.port for public in self._public_hosts if public.name == origin.hostname and public.port}
        if named_ports:
            return _port_of(origin) in named_ports
        return host.port is None


def _sent_by_another_site(method: str, headers: Headers) -> bool:
    """A person who follows a link from another site does not count."""
    follows_a_link = method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    return not follows_a_link and headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _body_length(headers: Headers) -> int | None:
    """None if it is not known ahead."""
    length = headers.get("content-length", "0")
    return int(length) if length.isdecimal() and "transfer-encoding" not in headers else None


def _error(status: HTTPStatus, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status_code=status)
