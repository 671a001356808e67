"""One launch's own socket and token.

Whatever comes in by a private door was sent by its bot, and can harm only that bot. Where a door cannot be private,
nothing that comes without the token counts against the bot.
"""

import asyncio
import contextlib
import secrets
from typing import Any

import grpc

from arena.protocol import MAX_REQUEST_BYTES, PLAY_METHOD
from arena.referee.links.admission import GuestList, read_hello, refuse
from arena.referee.links.stream import Stream
from arena.system.current import SYSTEM

MAX_CONNECTIONS = 8  # at once; a bot needs one
MAX_CALLS = 32  # in all; a bot needs one
_PROBE_S = 0.05
_OPTIONS = [
    # gRPC drops a stream whose message is over the transport's limit, which looks like a crash. So the transport
    # takes more than the protocol does, and the fault can be named.
    ("grpc.max_receive_message_length", 32 * MAX_REQUEST_BYTES),
    ("grpc.max_allowed_incoming_connections", MAX_CONNECTIONS),
    ("grpc.max_concurrent_streams", 4),
    ("grpc.http2.bdp_probe", 0),  # or gRPC takes in megabytes on a stream that nobody reads
]


class Door(grpc.GenericRpcHandler):
    def __init__(self) -> None:
        self.address = SYSTEM.local_address()
        self.arrival: asyncio.Future[Stream] = asyncio.get_running_loop().create_future()
        self.abuse: str | None = None  # what the bot did to have its door shut
        self._token = secrets.token_hex(16)
        self._guests = GuestList()
        self._guests.expect(self._token, self._on_hello)
        self._calls = 0
        # So that only one large message is held at a time. But a silent stranger must not keep the bot out.
        self._reading_hello = asyncio.Lock() if self.address.is_private else contextlib.nullcontext()
        self._server = grpc.aio.server(handlers=[self], options=_OPTIONS)
        self._stopping: asyncio.Task[None] | None = None

    @property
    def variables(self) -> dict[str, str]:
        """For the bot's environment."""
        return {"ARENA_ADDRESS": self.address.target, "ARENA_TOKEN": self._token}

    @property
    def is_closed(self) -> bool:
        return self._stopping is not None and self._stopping.done()

    async def open(self) -> None:
        self.address.listen(self._server.add_insecure_port)
        await self._server.start()

    async def close(self) -> None:
        """Ends the bot's stream at once, if it still has one."""
        await asyncio.shield(self._shut())

    def _shut(self) -> asyncio.Task[None]:
        if self._stopping is None:
            self.address.remove()
            self._stopping = asyncio.create_task(self._server.stop(None))
        return self._stopping

    async def check_crowding(self) -> None:
        """gRPC closes a connection too many without telling us, so the way to find out is to dial."""
        if not self.address.is_private:
            return
        with contextlib.suppress(OSError):  # which includes a timeout, and a socket that is gone
            async with asyncio.timeout(_PROBE_S):
                caller, _name = self.address.new_caller()
                reader, writer = await self.address.dial(caller)
                with contextlib.closing(writer):
                    greeting = await reader.read(1)
            if not greeting and not self.arrival.done():
                self.abuse = f"opened {MAX_CONNECTIONS} or more connections to the referee"

    def service(self, handler_call_details: Any) -> Any:
        """gRPC asks this for every call, also for one to an unknown method."""
        self._calls += 1
        if self._calls > MAX_CALLS and self.address.is_private:
            self.abuse = f"made more than {MAX_CALLS} calls to the referee"
            self._shut()
        if handler_call_details.method != PLAY_METHOD:
            return None
        return grpc.stream_stream_rpc_method_handler(self._play)

    async def _play(self, _requests: object, context: Any) -> None:
        async with self._reading_hello:
            if self.arrival.done():
                await refuse(context, grpc.StatusCode.UNAUTHENTICATED, "the token has been used")
            stream = await self._guests.admit(context, await read_hello(context))
        await stream.carry(context)

    def _on_hello(self, stream: Stream) -> None:
        self.address.turn_callers_away()  # the bot is in, and needs no further connection
        self.arrival.set_result(stream)


class DebuggersDoor(Door):
    """A debugger may start its bot again and again. No stranger's bot gets such a door."""

    def _on_hello(self, stream: Stream) -> None:
        self.arrival.set_result(stream)

    def expect_another(self) -> None:
        self.arrival = asyncio.get_running_loop().create_future()
        self._calls = 0
