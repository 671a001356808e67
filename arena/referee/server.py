"""The gRPC server: lets in the bots that hold a token, and nobody else."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from arena.errors import ArenaError
from arena.protocol import MAX_REQUEST_BYTES, PLAY_METHOD, VERSION
from arena.protocol.listener import Listener
from arena.protocol.v1.referee_pb2 import Hello, PlayRequest
from arena.referee.clock import Clock
from arena.referee.stream import Stream

log = logging.getLogger(__name__)

_REMOTE_HELLO_S = 10.0
_LAUNCHED_HELLO_S = 86_400.0  # no limit here, in effect: a launched bot has its start limit
_SERVICE, _METHOD = PLAY_METHOD.removeprefix("/").split("/")
# gRPC drops a stream whose message is over the transport's limit, which looks like a crash. So the transport takes
# more than the protocol does, and the fault can be named.
_LAUNCHED_OPTIONS = [("grpc.max_receive_message_length", 256 * MAX_REQUEST_BYTES)]
_REMOTE_OPTIONS = [
    ("grpc.max_receive_message_length", 2 * MAX_REQUEST_BYTES),
    ("grpc.so_reuseport", 0),  # or two referees would share a port without a word
    ("grpc.max_concurrent_streams", 8),
    ("grpc.max_connection_idle_ms", 30_000),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
]


class BotServer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._expected: dict[bytes, Callable[[Stream], None]] = {}  # by the token's digest
        self._servers: list[grpc.aio.Server] = []

    def expect(self, token: str, on_hello: Callable[[Stream], None]) -> None:
        """`on_hello` gets the stream of each bot that comes with this token."""
        self._expected[_digest(token)] = on_hello

    def forget(self, token: str) -> None:
        self._expected.pop(_digest(token), None)

    async def open_socket(self, folder: str) -> str:
        """Listen for launched bots, and return the address."""
        address = f"unix:{folder}/referee"
        server = self._new_server(_LAUNCHED_OPTIONS, hello_s=_LAUNCHED_HELLO_S)
        server.add_insecure_port(address)
        await self._start(server)
        return address

    async def open_port(self, listener: Listener) -> int:
        """Listen for remote bots, and return the port."""
        from grpc_health.v1 import health, health_pb2, health_pb2_grpc
        from grpc_reflection.v1alpha import reflection

        server = self._new_server(_REMOTE_OPTIONS, hello_s=_REMOTE_HELLO_S)
        checks = health.aio.HealthServicer()
        await checks.set(_SERVICE, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        reflection.enable_server_reflection([_SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        try:
            if listener.certificate and listener.key:
                key = Path(listener.key).read_bytes()
                certificate = Path(listener.certificate).read_bytes()
                credentials = grpc.ssl_server_credentials([(key, certificate)])
                port = server.add_secure_port(listener.address, credentials)
            else:
                port = server.add_insecure_port(listener.address)
        except OSError as error:
            raise ArenaError(f"cannot read {error.filename}: {error.strerror}") from None
        except RuntimeError:
            raise ArenaError(
                f"cannot listen on {listener.address}: is it in use? Choose another with --listen"
            ) from None
        await self._start(server)
        return port

    async def close(self, grace_s: float | None = None) -> None:
        await asyncio.gather(*(server.stop(grace_s) for server in self._servers))

    async def _start(self, server: grpc.aio.Server) -> None:
        await server.start()
        self._servers.append(server)

    def _new_server(self, options: list[tuple[str, int]], hello_s: float) -> grpc.aio.Server:
        async def play(_requests: object, context: Any) -> None:
            stream = await self._admit(context, hello_s)
            await stream.carry(context)

        handler = grpc.method_handlers_generic_handler(_SERVICE, {_METHOD: grpc.stream_stream_rpc_method_handler(play)})
        return grpc.aio.server(handlers=[handler], options=options)

    async def _admit(self, context: Any, hello_s: float) -> Stream:
        hello = await self._read_hello(context, hello_s)
        if hello.protocol_version != VERSION:
            message = f"this referee speaks protocol version {VERSION}, not {hello.protocol_version}"
            await _refuse(context, grpc.StatusCode.FAILED_PRECONDITION, message)
        digest = _digest(hello.token)
        if digest not in self._expected:
            await _refuse(context, grpc.StatusCode.UNAUTHENTICATED, "the token is wrong, or its bot has been withdrawn")
        # This tells a bot that it is in, before there is a frame for it.
        await context.send_initial_metadata([("arena-protocol-version", str(VERSION))])
        stream = Stream(hello)
        if on_hello := self._expected.get(digest):  # another call may have used the token meanwhile
            on_hello(stream)
        else:
            stream.close(grpc.StatusCode.UNAUTHENTICATED, "the token has just been used")
        return stream

    async def _read_hello(self, context: Any, hello_s: float) -> Hello:
        request = PlayRequest()
        try:
            async with self._clock.limit(hello_s):
                request.ParseFromString(await context.read())
        except TimeoutError:
            await _refuse(context, grpc.StatusCode.DEADLINE_EXCEEDED, f"no Hello came within {hello_s:g} s")
        except (DecodeError, TypeError):  # a TypeError is the stream's end
            request.Clear()
        if not request.HasField("hello"):
            message = "the first message must be a PlayRequest with a Hello"
            await _refuse(context, grpc.StatusCode.INVALID_ARGUMENT, message)
        return request.hello


async def _refuse(context: Any, code: grpc.StatusCode, message: str) -> None:
    """Ends the call by raising."""
    log.debug("refused a connection: %s", message)
    await context.abort(code, message)


def _digest(token: str) -> bytes:
    """Tokens are looked up by hash, so that the time of a look-up says nothing about them."""
    return hashlib.sha256(token.encode()).digest()
