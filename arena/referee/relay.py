"""Connects any bot to a distant referee. The bot dials a local socket; TLS, redialling and restarts happen here."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import grpc

from arena.errors import ArenaError
from arena.game.record import FaultKind
from arena.launcher.program import Program
from arena.protocol import CHANNEL_OPTIONS, MAX_REQUEST_BYTES, PLAY_METHOD, VERSION
from arena.protocol.v1.referee_pb2 import Hello, PlayRequest
from arena.referee.launched import LaunchedLink
from arena.referee.link import Unavailable
from arena.referee.play import Failure
from arena.referee.stream import Stream
from arena.referee.venue import open_venue
from arena.text import duration

_REDIAL_S = 0.5
_OPTIONS = [
    *CHANNEL_OPTIONS,
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),  # or a new channel would inherit the last one's growing back-off
]
_Code = grpc.StatusCode
_REFUSALS = (_Code.UNAUTHENTICATED, _Code.FAILED_PRECONDITION, _Code.ALREADY_EXISTS, _Code.UNIMPLEMENTED)
_TLS_WORDS = ("ssl", "tls", "certificate", "peer name", "hostname")


@dataclass(frozen=True)
class Destination:
    address: str
    token: str
    tls: bool
    authority: bytes | None  # PEM certificates to trust instead of the usual ones
    patience_s: float  # how long to keep dialling

    def channel(self) -> grpc.aio.Channel:
        if self.tls:
            return grpc.aio.secure_channel(self.address, grpc.ssl_channel_credentials(self.authority), _OPTIONS)
        return grpc.aio.insecure_channel(self.address, _OPTIONS)


class _Relay:
    def __init__(self, link: LaunchedLink, to: Destination, say: Callable[[str], None]) -> None:
        self._link, self._to, self._say = link, to, say
        self._asked = False  # whether this process of the bot has been sent a frame

    async def run(self) -> None:
        idle = False
        while True:
            stream = await self._link.connect(idle)
            self._asked = False
            failure = await self._stay_connected(stream)
            if failure is None:
                stream.close()
                return
            failure, idle = await self._link.drop(stream, failure), not self._asked
            self._say(f"Restarting the bot: it {failure.detail}.")

    async def _stay_connected(self, stream: Stream) -> Failure | None:
        """Returns None when the tournament is over, or else why the bot must be restarted."""
        address, since, told = self._to.address, time.monotonic(), False
        while True:
            try:
                async with self._to.channel() as channel:
                    return await self._carry(channel, stream)
            except grpc.aio.AioRpcError as error:
                code, details = error.code(), error.details() or ""
            if code in _REFUSALS or (
                self._to.tls and not self._asked and any(w in details.lower() for w in _TLS_WORDS)
            ):
                hint = (
                    "" if code in _REFUSALS else "\nTLS failed: is --ca its certificate, and does that name this host?"
                )
                raise ArenaError(f"the referee at {address} cannot be joined: {code.name}: {details}{hint}")
            if code is _Code.ABORTED:
                return Failure(FaultKind.PROTOCOL, f"was sent away by the referee ({details})")
            if self._asked:  # its answer to the last frame must not reach the next connection
                return Failure(FaultKind.PROTOCOL, "lost its connection to the referee")
            if time.monotonic() > since + self._to.patience_s:
                raise ArenaError(f"no referee answered at {address} for {duration(self._to.patience_s)}: {details}")
            if not told:
                hint = "" if self._to.tls else " (if it uses TLS, give --ca or --tls)"
                self._say(f"No referee answers at {address}{hint}; trying for {duration(self._to.patience_s)}.")
            told = True
            await asyncio.sleep(_REDIAL_S)

    async def _carry(self, channel: grpc.aio.Channel, stream: Stream) -> Failure | None:
        hello = Hello(protocol_version=VERSION, token=self._to.token, max_decisions=stream.max_decisions)
        hello.skip_deal_results = stream.skip_deal_results
        call: Any = channel.stream_stream(PLAY_METHOD)()

        async def upward() -> None:
            with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError):  # `downward` gets the status
                await call.write(PlayRequest(hello=hello).SerializeToString())
                while (reply := await stream.inbox.get()) is not None:
                    await call.write(reply[: MAX_REQUEST_BYTES + 1])  # still too long, but the referee can say so
                return
            await asyncio.Future()

        async def downward() -> None:
            if await call.initial_metadata():
                self._say(f"Connected to {self._to.address}.")
            async for frame in call:
                self._asked = True
                stream.send(frame)

        up, down = asyncio.create_task(upward()), asyncio.create_task(downward())
        try:
            await asyncio.wait([up, down], return_when=asyncio.FIRST_COMPLETED)
            return down.result() if down.done() else Failure(FaultKind.CRASH, "closed its stream")
        finally:
            up.cancel()
            down.cancel()


async def relay(
    program: Program, to: Destination, start_s: float, say: Callable[[str], None], show: Callable[[str], None]
) -> None:
    """Returns when the tournament is over. `show` gets the bot's output."""
    async with open_venue(cores=1) as venue:
        link = LaunchedLink(venue, program, start_s, show)
        playing = asyncio.create_task(_Relay(link, to, say).run())
        try:
            while not playing.done():
                await asyncio.wait([playing], timeout=0.2)
                link.flush_log()
            playing.result()
            await link.close(2)
        except Unavailable as error:
            raise ArenaError(f"the bot {error.reason}\n    command: {program}") from None
        finally:
            playing.cancel()
            await link.close(0)
