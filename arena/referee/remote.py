"""A bot that runs elsewhere and dials in by itself."""

import asyncio
import contextlib
from collections.abc import Callable

import grpc

from arena.game.record import FaultKind
from arena.protocol.limits import Limits
from arena.referee.clock import Clock
from arena.referee.gate import Gate
from arena.referee.link import Link, Unavailable
from arena.referee.play import Failure
from arena.referee.stream import Stream
from arena.text import duration


class RemoteLink(Link):
    def __init__(self, gate: Gate, clock: Clock, token: str, limits: Limits, moved: Callable[[bool], None]) -> None:
        self.core, self.present = contextlib.nullcontext(), False
        self._gate, self._clock, self._token, self._limits, self._moved = gate, clock, token, limits, moved
        self._stream: Stream | None = None
        self._arrived = asyncio.Event()
        self._left = clock.now()
        gate.expect(token, self._enter)

    def _enter(self, stream: Stream) -> None:
        if self._stream:  # perhaps a dead connection that nobody has noticed yet
            self._stream.close(grpc.StatusCode.ALREADY_EXISTS, "another connection with this token took over")
        self._stream = stream
        self._arrived.set()
        self._set_present(True)

    def _set_present(self, present: bool) -> None:
        if present != self.present:
            self.present, self._left = present, self._clock.now()
            self._moved(present)

    async def _returns_within(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with self._clock.limit(self._left + seconds - self._clock.now()):
                await self._arrived.wait()
        return self._arrived.is_set()

    async def connect(self, idle: bool) -> Stream:
        if not await self._returns_within(self._limits.absence):
            self._gate.forget(self._token)
            raise Unavailable(f"was away for {duration(self._limits.absence)}")
        assert self._stream is not None
        self._arrived.clear()
        return self._stream

    async def drop(self, stream: Stream, failure: Failure) -> Failure:
        stream.close(grpc.StatusCode.ABORTED, f"{failure.kind}: {failure.detail}")
        if stream is self._stream:
            self._stream = None
            self._set_present(False)
        return failure

    async def excuses(self, failure: Failure) -> bool:
        return failure.kind is FaultKind.CRASH and await self._returns_within(self._limits.grace)

    async def close(self, wait_s: float) -> None:
        if self._stream and wait_s:
            self._stream.close()
