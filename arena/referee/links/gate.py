"""Stands between the network and the gRPC server for remote bots, and bounds what strangers can make it hold.

gRPC can only limit all connections together, so strangers could take every place and shut the real bots out.
"""

import asyncio
import contextlib
import re
import socket
from collections import Counter
from dataclasses import dataclass

from arena.system.current import SYSTEM
from arena.system.sockets import listening_socket

MAX_STRANGERS = 64  # connections that have shown no token
STRANGER_BYTES = 2**16  # that such a connection may send; a TLS handshake and a Hello take under 4 kB
_CHUNK_BYTES = 2**18
_LAST_WORDS_S = 1.0  # for what the server said last to reach the bots


@dataclass(eq=False)
class _Connection:
    host: str
    outside: asyncio.StreamWriter
    bytes_as_stranger: int = 0


class Gate:
    def __init__(self) -> None:
        self.inner_address = SYSTEM.local_address()  # where the gRPC server must listen
        self._connections: dict[str, _Connection] = {}  # oldest first, by the name that the server knows each by
        self._trusted: dict[bytes, _Connection] = {}  # one for each token
        self._carrying: set[asyncio.Task[None]] = set()
        self._listening: asyncio.Server | None = None

    async def open(self, address: str) -> int:
        """Returns the port."""
        listening = listening_socket(address)
        self._listening = await asyncio.start_server(self._on_connection, sock=listening)
        return int(listening.getsockname()[1])

    def trust(self, peer: str, token_digest: bytes) -> None:
        """`peer` is gRPC's name for the connection. The one that held this token before is a stranger again."""
        if connection := self._connections.get(re.split("[/:]", peer)[-1]):
            connection.bytes_as_stranger = 0
            self._trusted[token_digest] = connection

    async def close(self) -> None:
        """Call it after the server has stopped."""
        if self._listening:
            self._listening.close()
        if self._carrying:
            await asyncio.wait(self._carrying, timeout=_LAST_WORDS_S)
        for connection in self._connections.values():
            connection.outside.transport.abort()
        self.inner_address.remove()

    def _on_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = writer.get_extra_info("peername")
        if peer is None:  # it has gone already
            writer.transport.abort()
            return
        self._make_room()
        caller, name = self.inner_address.new_caller()
        self._connections[name] = _Connection(host=peer[0], outside=writer)
        task = asyncio.create_task(self._carry(name, caller, self._connections[name], reader))
        self._carrying.add(task)
        task.add_done_callback(self._carrying.discard)

    def _make_room(self) -> None:
        """A newcomer always gets in. The host with the most strangers loses its oldest."""
        trusted = set(self._trusted.values())
        strangers = {name: each for name, each in self._connections.items() if each not in trusted}
        while len(strangers) >= MAX_STRANGERS:
            ((busiest_host, _),) = Counter(each.host for each in strangers.values()).most_common(1)
            oldest = next(name for name, each in strangers.items() if each.host == busiest_host)
            del strangers[oldest]
            self._connections.pop(oldest).outside.transport.abort()

    async def _carry(
        self, name: str, caller: socket.socket, connection: _Connection, from_outside: asyncio.StreamReader
    ) -> None:
        outside = connection.outside
        try:
            if outside.is_closing():
                caller.close()
                return
            # asyncio does this only for sockets that it made itself. Without it, a small frame waits for 40 ms.
            outside.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            from_inside, inside = await self.inner_address.dial(caller)
            inward = asyncio.create_task(self._pass_inward(connection, from_outside, inside))
            try:
                while data := await from_inside.read(_CHUNK_BYTES):
                    outside.write(data)
                    await outside.drain()
            finally:
                inward.cancel()
                inside.transport.abort()
        except OSError:
            pass  # either end went away
        finally:
            outside.transport.abort()
            self._connections.pop(name, None)

    async def _pass_inward(
        self, connection: _Connection, from_outside: asyncio.StreamReader, inside: asyncio.StreamWriter
    ) -> None:
        with contextlib.suppress(OSError):
            while data := await from_outside.read(_CHUNK_BYTES):
                if connection not in self._trusted.values():
                    connection.bytes_as_stranger += len(data)
                    if connection.bytes_as_stranger > STRANGER_BYTES:
                        break
                inside.write(data)
                await inside.drain()
        inside.transport.abort()
        connection.outside.transport.abort()
