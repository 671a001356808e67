"""Makes the pages that only read in other processes. In a thread they would hold the GIL, and so hold up the tables."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http import HTTPStatus
from typing import TypeVar

from starlette.responses import PlainTextResponse
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.process.errands import ChildDied, Errands

_PROCESSES = 2  # so that one slow page does not hold up all others; the second starts when it is first needed
MOST_PAGES_WAITING = 200

Made = TypeVar("Made")

_site: ASGIApp  # in a worker process


@dataclass(frozen=True)
class _Address:
    """All that a worker is told of a request, so its reply suits every visitor."""

    path: str
    query: bytes


class Readers:
    """The worker processes. Visitors who wait for the same page at once share one making of it."""

    def __init__(self, make_site: Callable[[], ASGIApp]) -> None:
        """Each worker calls `make_site`, which must be picklable. This waits for the first, so that no visitor does."""
        self._make_site = make_site
        self._threads = ThreadPoolExecutor(_PROCESSES)
        self._workers: list[Errands] = []  # the idle ones
        self._waiting: dict[_Address, asyncio.Task[list[Message]]] = {}
        self._call(os.getpid)

    async def respond(self, scope: Scope, receive: Receive, send: Send) -> None:
        messages = await self._reply_to(_Address(scope["path"], scope["query_string"]))
        if messages is None:
            busy = "The server cannot make this page just now. Try again in a moment."
            await PlainTextResponse(busy, HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "2"})(scope, receive, send)
            return
        for message in messages:
            await send(dict(message))  # a copy, since middleware adds to it

    async def _reply_to(self, address: _Address) -> list[Message] | None:
        if address not in self._waiting:
            if len(self._waiting) >= MOST_PAGES_WAITING:
                return None
            self._waiting[address] = asyncio.create_task(self._make(address))
        try:
            return await asyncio.shield(self._waiting[address])
        except ChildDied:
            return None

    async def _make(self, address: _Address) -> list[Message]:
        try:
            return await self.run(_make_page, address)
        finally:
            del self._waiting[address]

    async def run(self, make: Callable[..., Made], *arguments: object) -> Made:
        """Has a worker call `make`. It and its arguments must be picklable."""
        return await asyncio.wrap_future(self._threads.submit(self._call, make, *arguments))

    def _call(self, make: Callable[..., Made], *arguments: object) -> Made:
        try:
            worker = self._workers.pop()
        except IndexError:
            worker = Errands("a reader")
            worker.call(_set_up, self._make_site)
        try:
            return worker.call(make, *arguments)
        finally:
            if worker.takes_messages:  # else it was killed, and the next request starts another
                self._workers.append(worker)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()


class ToReaders:
    """Hands over each request for one of these routes. They get its path and query, but no header and no lobby."""

    def __init__(self, app: ASGIApp, readers: Readers, routes: Sequence[BaseRoute]) -> None:
        self._app = app
        self._readers = readers
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        only_reads = any(route.matches(scope)[0] is Match.FULL for route in self._routes)
        respond = self._readers.respond if only_reads else self._app
        await respond(scope, receive, send)


def _set_up(make_site: Callable[[], ASGIApp]) -> None:
    global _site
    _site = make_site()


def _make_page(address: _Address) -> list[Message]:
    scope = {"type": "http", "method": "GET", "path": address.path, "query_string": address.query, "headers": []}
    messages: list[Message] = []

    async def receive() -> Message:
        return await asyncio.Future[Message]()  # there is no body, and nobody hangs up

    async def send(message: Message) -> None:
        messages.append(message)

    async def respond() -> None:
        await _site(scope, receive, send)

    asyncio.run(respond())
    return messages
