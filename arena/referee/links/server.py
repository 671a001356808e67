"""The ways in to a referee: a door for each launched bot, and one port for all remote bots."""

import asyncio
import errno
import functools
import os
from pathlib import Path
from typing import Any

import grpc

from arena.errors import ArenaError
from arena.protocol import MAX_REQUEST_BYTES, PLAY_METHOD
from arena.protocol.listener import Listener
from arena.referee.links.admission import GuestList, digest, read_hello, refuse
from arena.referee.links.clock import Clock
from arena.referee.links.door import Door
from arena.referee.links.gate import Gate

_FORK_SUPPORT = "GRPC_ENABLE_FORK_SUPPORT"
_REMOTE_HELLO_S = 10.0
_SERVICE, _METHOD = PLAY_METHOD.removeprefix("/").split("/")
_REMOTE_OPTIONS = [
    ("grpc.max_receive_message_length", 2 * MAX_REQUEST_BYTES),  # more than the protocol's, so the fault can be named
    ("grpc.max_concurrent_streams", 8),
    ("grpc.http2.bdp_probe", 0),  # or gRPC takes in megabytes on a stream that nobody reads
    ("grpc.max_connection_idle_ms", 30_000),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
]


@functools.cache
def _start_grpc_without_fork_support() -> None:
    """Otherwise gRPC runs inside each bot's process between fork and exec, which can kill it (grpc/grpc#43062).

    gRPC reads the variable once, as it starts. It is then put back, since bots inherit the environment.
    """
    users_value = os.environ.get(_FORK_SUPPORT)
    os.environ[_FORK_SUPPORT] = "0"
    try:
        grpc.aio.server()
    finally:
        if users_value is None:
            del os.environ[_FORK_SUPPORT]
        else:
            os.environ[_FORK_SUPPORT] = users_value


class BotServer:
    def __init__(self, clock: Clock) -> None:
        _start_grpc_without_fork_support()
        self.remote_guests = GuestList()
        self._clock = clock
        self._doors: list[Door] = []
        self._ports: list[tuple[grpc.aio.Server, Gate]] = []

    async def open_door(self, door: Door | None = None) -> Door:
        """Listen for one launch of one bot."""
        door = door or Door()
        self._doors = [each for each in self._doors if not each.is_closed]
        self._doors.append(door)
        await door.open()
        return door

    async def open_port(self, listener: Listener) -> int:
        """Listen for remote bots, and return the port."""
        credentials = _credentials(listener)
        gate = Gate()
        server = await self._remote_server(gate)
        if credentials:
            gate.inner_address.listen(lambda target: server.add_secure_port(target, credentials))
        else:
            gate.inner_address.listen(server.add_insecure_port)
        await server.start()
        self._ports.append((server, gate))
        try:
            return await gate.open(listener.address)
        except OSError as error:
            cause = "is it in use?" if error.errno == errno.EADDRINUSE else f"{error.strerror}."
            raise ArenaError(f"cannot listen on {listener.address}: {cause} Choose another with --listen") from None

    async def close(self, grace_s: float | None = None) -> None:
        await asyncio.gather(*(door.close() for door in self._doors))
        for server, gate in self._ports:
            await server.stop(grace_s)
            await gate.close()
        self._ports.clear()

    async def _remote_server(self, gate: Gate) -> grpc.aio.Server:
        from grpc_health.v1 import health, health_pb2, health_pb2_grpc
        from grpc_reflection.v1alpha import reflection

        play: Any = grpc.stream_stream_rpc_method_handler(functools.partial(self._play_remote, gate))
        handler = grpc.method_handlers_generic_handler(_SERVICE, {_METHOD: play})
        server = grpc.aio.server(handlers=[handler], options=_REMOTE_OPTIONS)
        checks = health.aio.HealthServicer()
        await checks.set(_SERVICE, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        reflection.enable_server_reflection([_SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        return server

    async def _play_remote(self, gate: Gate, _requests: object, context: Any) -> None:
        try:
            async with self._clock.limit(_REMOTE_HELLO_S):
                hello = await read_hello(context)
        except TimeoutError:
            await refuse(context, grpc.StatusCode.DEADLINE_EXCEEDED, f"no Hello came within {_REMOTE_HELLO_S:g} s")
        stream = await self.remote_guests.admit(context, hello)
        gate.trust(context.peer(), digest(hello.token))
        await stream.carry(context)


def _credentials(listener: Listener) -> grpc.ServerCredentials | None:
    if not (listener.certificate and listener.key):
        return None
    try:
        key = Path(listener.key).read_bytes()
        certificate = Path(listener.certificate).read_bytes()
    except OSError as error:
        raise ArenaError(f"cannot read {error.filename}: {error.strerror}") from None
    return grpc.ssl_server_credentials([(key, certificate)])
