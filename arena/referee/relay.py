"""Connects any bot to a distant referee. The bot dials a local socket; TLS, redialling and restarts happen here."""

import asyncio
import logging
import time
from dataclasses import dataclass
from typing import Any

import grpc

from arena.errors import ArenaError
from arena.game.record import FaultKind
from arena.process.program import Program
from arena.progress import Connected, Redialling, Report, Restarting
from arena.protocol import CHANNEL_OPTIONS, MAX_REQUEST_BYTES, PLAY_METHOD, VERSION
from arena.protocol.limits import Limits
from arena.protocol.v1.referee_pb2 import Hello, PlayRequest
from arena.referee.links.launched import LaunchedLink
from arena.referee.links.link import Unavailable
from arena.referee.links.output_reporter import OutputReporter
from arena.referee.links.stream import Stream
from arena.referee.play import Failure
from arena.referee.session import lone_session
from arena.text import duration

log = logging.getLogger(__name__)

_REDIAL_S = 0.5
_OUTPUT_EVERY_S = 0.2
_FAREWELL_S = 2.0  # for the bot to save its work and exit
_OPTIONS = [
    *CHANNEL_OPTIONS,
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),  # or a new channel would inherit the last one's growing back-off
]
_REFUSALS = (
    grpc.StatusCode.UNAUTHENTICATED,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.ALREADY_EXISTS,
    grpc.StatusCode.UNIMPLEMENTED,
)
_TLS_WORDS = ("ssl", "tls", "certificate", "peer name", "hostname")  # gRPC has no status code for a failed handshake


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
    def __init__(self, link: LaunchedLink, destination: Destination, report: Report) -> None:
        self._link = link
        self._destination = destination
        self._report = report

    async def run(self) -> None:
        stream = await self._link.connect()
        while failure := await self._stay_connected(stream):
            failure = await self._link.drop(stream, failure)
            self._report(Restarting(failure.detail))
            stream = await self._link.connect(last_unused=stream.frames_sent == 0)
        stream.close()

    async def _stay_connected(self, stream: Stream) -> Failure | None:
        """Returns None when the tournament is over, or else why the bot must be restarted."""
        destination = self._destination
        give_up_at = time.monotonic() + destination.patience_s
        reported = False
        while True:
            try:
                async with destination.channel() as channel:
                    return await self._carry(channel, stream)
            except grpc.aio.AioRpcError as error:
                code = error.code()
                details = error.details() or ""
            log.debug("the call to %s ended with %s", destination.address, code.name)
            self._raise_if_refused(code, details, stream)
            if code is grpc.StatusCode.ABORTED:
                return Failure(FaultKind.PROTOCOL, f"was sent away by the referee ({details})")
            if stream.frames_sent:  # its answer to the last frame must not reach the next connection
                return Failure(FaultKind.PROTOCOL, "lost its connection to the referee")
            if time.monotonic() > give_up_at:
                waited = duration(destination.patience_s)
                raise ArenaError(f"no referee answered at {destination.address} for {waited}: {details}")
            if not reported:
                self._report(Redialling(destination.address, tls=destination.tls, patience_s=destination.patience_s))
                reported = True
            await asyncio.sleep(_REDIAL_S)

    def _raise_if_refused(self, code: grpc.StatusCode, details: str, stream: Stream) -> None:
        """Dialling again would not help with these."""
        message = f"the referee at {self._destination.address} cannot be joined: {code.name}: {details}"
        if code in _REFUSALS:
            raise ArenaError(message)
        # Only an attempt to connect has a "last error". A failed DNS look-up has none, and may well pass.
        _, _, connection_error = details.lower().partition("last error:")
        mentions_tls = any(word in connection_error for word in _TLS_WORDS)
        if self._destination.tls and mentions_tls and not stream.frames_sent:
            raise ArenaError(f"{message}\nTLS failed: is --ca its certificate, and does that name this host?")

    async def _carry(self, channel: grpc.aio.Channel, stream: Stream) -> Failure | None:
        """Pass messages both ways until the referee or the bot ends the call."""
        call: Any = channel.stream_stream(PLAY_METHOD)()
        replies = asyncio.create_task(self._pass_replies(stream, call))
        frames = asyncio.create_task(self._pass_frames(call, stream))
        try:
            await asyncio.wait([replies, frames], return_when=asyncio.FIRST_COMPLETED)
            if not frames.done():
                return Failure(FaultKind.CRASH, "closed its stream")
            frames.result()  # raises, unless the referee ended the call with OK
            return None
        finally:
            replies.cancel()
            frames.cancel()

    async def _pass_replies(self, stream: Stream, call: Any) -> None:
        """Returns only if the bot closes its stream."""
        hello = Hello(
            protocol_version=VERSION,
            token=self._destination.token,
            max_decisions=stream.max_decisions,
            skip_deal_results=stream.skip_deal_results,
            skip_forced_moves=stream.skip_forced_moves,
            quick_votes=stream.quick_votes,
        )
        try:
            await call.write(PlayRequest(hello=hello).SerializeToString())
            while (reply := await stream.inbox.get()) is not None:
                await call.write(reply[: MAX_REQUEST_BYTES + 1])  # still too long, but the referee can say so
        except (grpc.RpcError, asyncio.InvalidStateError):
            await asyncio.Future()  # wait to be cancelled: `_pass_frames` gets the call's status

    async def _pass_frames(self, call: Any, stream: Stream) -> None:
        if await call.initial_metadata():
            self._report(Connected(self._destination.address))
        async for frame in call:
            stream.send(frame)


async def relay(program: Program, destination: Destination, start_s: float, report: Report) -> None:
    """Returns when the tournament is over."""
    async with lone_session(program, Limits(start=start_s), OutputReporter(report)) as session:
        link = session.link
        playing = asyncio.create_task(_Relay(link, destination, report).run())
        try:
            while not playing.done():
                await asyncio.wait([playing], timeout=_OUTPUT_EVERY_S)
                link.flush_output()
            playing.result()
            await link.close(wait_s=_FAREWELL_S)
        except Unavailable as error:
            raise ArenaError(f"the bot {error.reason}\n    command: {program}") from None
        finally:
            playing.cancel()
