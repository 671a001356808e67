"""A bot that runs elsewhere and dials in by itself."""

import asyncio
import contextlib
import logging

import grpc

from arena.protocol.limits import Limits
from arena.referee.links.host import BotHost
from arena.referee.links.link import Link, Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.links.stream import Stream
from arena.referee.play import Failure
from arena.text import duration

log = logging.getLogger(__name__)


class RemoteLink(Link):
    outlives_failures = True

    def __init__(self, host: BotHost, token: str, *, limits: Limits, observer: BotObserver, name: str) -> None:
        self.name = name
        self.core = contextlib.nullcontext()  # it thinks on its own machine
        self.present = False
        self._guests = host.server.remote_guests
        self._clock = host.clock
        self._token = token
        self._limits = limits
        self._observer = observer
        self._stream: Stream | None = None
        self._new_stream = asyncio.Event()
        self._presence_changed_at = host.clock.now()
        self._guests.expect(token, self._on_hello)

    def _on_hello(self, stream: Stream) -> None:
        if self._stream:  # perhaps a dead connection that nobody has noticed yet
            self._stream.close(grpc.StatusCode.ALREADY_EXISTS, "another connection with this token took over")
        self._stream = stream
        self._new_stream.set()
        self._set_present(True)

    def _set_present(self, present: bool) -> None:
        if present == self.present:
            return
        log.debug("%s is %s", self.name, "connected" if present else "away")
        self.present = present
        self._presence_changed_at = self._clock.now()
        self._observer.presence_changed(present)

    async def _returns_within(self, seconds: float) -> bool:
        """The time counts from when the bot left."""
        seconds_left = self._presence_changed_at + seconds - self._clock.now()
        with contextlib.suppress(TimeoutError):
            async with self._clock.limit(seconds_left):
                await self._new_stream.wait()
        return self._new_stream.is_set()

    async def connect(self, *, last_unused: bool = False) -> Stream:
        if not await self._returns_within(self._limits.absence):
            self._guests.forget(self._token)
            raise Unavailable(f"was away for {duration(self._limits.absence)}")
        assert self._stream is not None
        self._new_stream.clear()
        return self._stream

    async def drop(self, stream: Stream, failure: Failure) -> Failure:
        stream.close(grpc.StatusCode.ABORTED, f"{failure.kind}: {failure.detail}")
        if stream is self._stream:
            self._stream = None
            self._set_present(False)
        return failure

    async def comes_back(self, within_s: float) -> bool:
        return await self._returns_within(within_s)

    async def close(self, wait_s: float) -> None:
        # With no time to wait, the heat was stopped. An OK would tell the bot that the tournament is over.
        if self._stream and wait_s:
            self._stream.close()
