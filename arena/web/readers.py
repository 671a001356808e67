"""Makes the pages that only read in other processes. In a thread they would hold the GIL, and so hold up the tables."""

import asyncio
import inspect
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from http import HTTPStatus
from typing import TypeVar

from fastapi.routing import APIRoute
from starlette.responses import PlainTextResponse
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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
        """Each worker calls `make_site`, which must be picklable."""
        self._make_site = make_site
        self._pool = self._new_pool()
        self._waiting: dict[_Address, asyncio.Task[list[Message]]] = {}

    def _new_pool(self) -> ProcessPoolExecutor:
        fresh_python = multiprocessing.get_context("spawn")  # a process that runs gRPC cannot be forked
        return ProcessPoolExecutor(_PROCESSES, fresh_python, _start_worker, (self._make_site,))

    def warm_up(self) -> None:
        """Waits until a worker is ready, so that the first visitor does not."""
        self._pool.submit(os.getpid).result()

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
        except BrokenExecutor:
            return None

    async def _make(self, address: _Address) -> list[Message]:
        try:
            return await self.run(_make_page, address)
        finally:
            del self._waiting[address]

    async def run(self, make: Callable[..., Made], *arguments: object) -> Made:
        """Has a worker call `make`. It and its arguments must be picklable."""
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(make, *arguments))
        except BrokenExecutor:  # a worker was killed; the next request starts new ones
            if self._pool is pool:
                self._pool = self._new_pool()
            raise

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class ToReaders:
    """Hands over each GET whose route is a plain function. A route that needs the lobby is async, and stays here."""

    def __init__(self, app: ASGIApp, readers: Readers, routes: Iterable[BaseRoute]) -> None:
        self._app = app
        self._readers = readers
        self._routes = [route for route in routes if isinstance(route, APIRoute)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = self._readers.respond if self._only_reads(scope) else self._app
        await respond(scope, receive, send)

    def _only_reads(self, scope: Scope) -> bool:
        if scope.get("method") != "GET":
            return False
        for route in self._routes:
            match, _ = route.matches(scope)
            if match is Match.FULL:
                return not inspect.iscoroutinefunction(route.endpoint)
        return False


def _start_worker(make_site: Callable[[], ASGIApp]) -> None:
    global _site
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then closes the pool
    threading.Thread(target=_end_with_server, daemon=True).start()
    _site = make_site()


def _end_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(1)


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
