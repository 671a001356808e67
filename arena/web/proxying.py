"""What the site needs to stand behind a proxy: a path of its own, and answers to the proxy's HEAD requests."""

import re
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.errors import InputError

_PATH_PART = re.compile(r"[A-Za-z0-9_~-][A-Za-z0-9_.~-]*")  # none needs escaping, and none is `.` or `..`


def tidy_root_path(text: str) -> str:
    """With a slash before it and none after it. Empty for the top of a host."""
    parts = [part for part in text.split("/") if part]
    if not all(_PATH_PART.fullmatch(part) for part in parts):
        raise InputError(f"--root-path: {text!r} is not a path such as /thousand, of Latin letters, digits and -_.~")
    return "".join(f"/{part}" for part in parts)


class UnderPath:
    """Takes the root path off each request, if the proxy has not. Pages have relative links, so no route needs it."""

    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self._app = app
        self._root_path = root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_public_location(message: Message) -> None:
            if message.get("status") == HTTPStatus.TEMPORARY_REDIRECT:
                headers = MutableHeaders(scope=message)
                headers["location"] = self._public(headers["location"])
            await send(message)

        if scope["type"] == "http" and f"{scope['path']}/".startswith(f"{self._root_path}/"):
            scope = {**scope, "path": scope["path"].removeprefix(self._root_path)}
        await self._app(scope, receive, send_with_public_location)

    def _public(self, location: str) -> str:
        """The router adds a missing slash with a whole address, whose scheme and port may not be the visitor's."""
        address = urlsplit(location)
        if not address.netloc:
            return location
        return address._replace(scheme="", netloc="", path=self._root_path + address.path).geturl()


class HeadAsGet:
    """Answers HEAD with the status and headers of GET."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_only_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body"})  # an event stream takes this end for a hang-up, and stops

        if scope.get("method") == "HEAD":
            await self._app({**scope, "method": "GET"}, receive, send_only_headers)
        else:
            await self._app(scope, receive, send)
