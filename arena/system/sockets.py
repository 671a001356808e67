"""Where the sockets go by which a bot or a build reaches Arena."""

import itertools
import os
import re
import socket
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import StreamReader, StreamWriter

_REFEREE = "referee"
_LOOPBACK = "127.0.0.1"
_LONGEST_PARENT = 70  # bytes; a socket's whole path must fit 103 on macOS and 107 on Linux
_PLAIN_PATH = re.compile(r"[A-Za-z0-9/_.-]+")


class SocketFolder:
    """A new folder whose path is short, and plain enough to stand in a gRPC address.

    It lies within a private one. So a sandbox that is shown it can enter, whoever its user is, and nobody else can.
    """

    def __init__(self) -> None:
        parent = tempfile.gettempdir()
        if not _PLAIN_PATH.fullmatch(parent) or len(parent) > _LONGEST_PARENT:
            parent = "/tmp"
        self._private = tempfile.TemporaryDirectory(prefix="arena-", dir=parent, ignore_cleanup_errors=True)
        self.path = f"{self._private.name}/s"
        os.mkdir(self.path)
        os.chmod(self.path, 0o755)

    def let_in(self, name: str) -> None:
        """Lets a sandbox's user connect to the socket of this name."""
        os.chmod(f"{self.path}/{name}", 0o666)

    def remove(self) -> None:
        self._private.cleanup()


class LocalAddress(ABC):
    """Where a gRPC server of Arena's own listens, for this machine alone."""

    is_private: bool  # whether only those who are shown it can dial it
    target: str  # as gRPC takes it
    folders: tuple[str, ...] = ()  # all that a sandbox needs to show

    @abstractmethod
    def listen(self, add_port: Callable[[str], int]) -> None:
        """`add_port` is the server's."""

    @abstractmethod
    def new_caller(self) -> tuple[socket.socket, str]:
        """A socket that is still to `dial`, and how the server's name for that peer will end."""

    @abstractmethod
    def _connect(self, caller: socket.socket) -> None:
        """Within one machine, that succeeds or fails at once."""

    async def dial(self, caller: socket.socket) -> "tuple[StreamReader, StreamWriter]":
        import asyncio  # slow to import, and most commands need none

        try:
            self._connect(caller)
        except OSError:
            caller.close()
            raise
        return await asyncio.open_connection(sock=caller)

    @abstractmethod
    def turn_callers_away(self) -> None:
        """From now on, if it can. Those that are in stay."""

    @abstractmethod
    def remove(self) -> None: ...


class UnixAddress(LocalAddress):
    is_private = True

    def __init__(self) -> None:
        self._folder = SocketFolder()
        self._path = f"{self._folder.path}/{_REFEREE}"
        self._callers = itertools.count()
        self.target = f"unix:{self._path}"
        self.folders = (self._folder.path,)

    def listen(self, add_port: Callable[[str], int]) -> None:
        add_port(self.target)
        self._folder.let_in(_REFEREE)

    def new_caller(self) -> tuple[socket.socket, str]:
        name = str(next(self._callers))
        caller = socket.socket(socket.AF_UNIX)
        caller.setblocking(False)
        caller.bind(f"{self._folder.path}/{name}")
        os.unlink(f"{self._folder.path}/{name}")
        return caller, name

    def _connect(self, caller: socket.socket) -> None:
        caller.connect(self._path)

    def turn_callers_away(self) -> None:
        with suppress(OSError):
            os.unlink(self._path)

    def remove(self) -> None:
        self._folder.remove()


class LoopbackAddress(LocalAddress):
    """Any program on the machine can dial it, so a token is all that guards it."""

    is_private = False

    def listen(self, add_port: Callable[[str], int]) -> None:
        self._port = add_port(f"{_LOOPBACK}:0")
        self.target = f"{_LOOPBACK}:{self._port}"

    def new_caller(self) -> tuple[socket.socket, str]:
        caller = socket.socket()
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        caller.bind((_LOOPBACK, 0))
        return caller, str(caller.getsockname()[1])

    def _connect(self, caller: socket.socket) -> None:
        caller.connect((_LOOPBACK, self._port))

    def turn_callers_away(self) -> None:
        pass

    def remove(self) -> None:
        pass


def listening_socket(address: str) -> socket.socket:
    """`address` is HOST:PORT. As in gRPC, either way to say "every address" takes in both IPv4 and IPv6."""
    host, _, port = address.rpartition(":")
    host = host.strip("[]")
    if host in ("0.0.0.0", "::") and socket.has_dualstack_ipv6():
        return socket.create_server(("::", int(port)), family=socket.AF_INET6, dualstack_ipv6=True)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, int(port)), family=family)
