"""A bot's accepted stream. Its reads and writes run in their own tasks, so a blocked one never stops a clock."""

import asyncio
from collections.abc import Callable
from typing import Any

import grpc

from arena.protocol import MAX_REQUEST_BYTES
from arena.protocol.v1.referee_pb2 import Hello


class Stream:
    def __init__(self, hello: Hello) -> None:
        self.max_decisions = max(1, hello.max_decisions)
        self.skip_deal_results = hello.skip_deal_results
        self.skip_forced_moves = hello.skip_forced_moves
        self.quick_votes = hello.quick_votes
        self.frames_sent = 0
        # Small, so that a flood of messages is held back by flow control. None marks the end of the stream.
        self.inbox: asyncio.Queue[bytes | None] = asyncio.Queue(maxsize=2)
        self.on_message: Callable[[], None] = lambda: None
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._status_code = grpc.StatusCode.OK
        self._status_details = ""
        self._closed = False

    def send(self, frame: bytes) -> None:
        self.frames_sent += 1
        self._outbox.put_nowait(frame)

    def close(self, code: grpc.StatusCode = grpc.StatusCode.OK, details: str = "") -> None:
        if not self._closed:
            self._closed = True
            self._status_code = code
            self._status_details = details
            self._outbox.put_nowait(None)

    async def carry(self, context: Any) -> None:
        """Run the call until either side ends it."""
        reader = asyncio.create_task(self._read(context))
        try:
            while (frame := await self._outbox.get()) is not None:
                await context.write(frame)
            context.set_code(self._status_code)
            context.set_details(self._status_details)
        except grpc.aio.BaseError:
            pass  # the bot went away during a write
        finally:
            reader.cancel()
            if not self.inbox.full():
                self.inbox.put_nowait(None)
            self.on_message()

    async def _read(self, context: Any) -> None:
        while isinstance(message := await context.read(), bytes):
            await self.inbox.put(message)
            self.on_message()
            if len(message) > MAX_REQUEST_BYTES:
                return  # that fault ends the stream, so there is no need to hold another such message
        await self.inbox.put(None)
        self.on_message()
