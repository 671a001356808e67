"""A sandboxed build's only way to the network: an HTTP proxy, which `bridge.py` joins to the sandbox's own loopback.

It follows no redirect. The build does, and so asks again.
"""

import re
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple, Self

from arena.sandbox.dialling import Dialler, Forbidden, NetworkDown
from arena.sandbox.registries import FILTER, Registries, Server, server_of
from arena.system.bridge import pass_on
from arena.system.sockets import SocketFolder

MOST_SERVERS = 100  # that one step of a build may ask for
_MOST_CONNECTIONS = 128  # at once; others wait
_MAX_HEAD_BYTES = 65536
_HEAD_S = 30.0
_END_OF_HEAD = b"\r\n\r\n"
_REQUEST_LINE = re.compile(r"(?P<method>[A-Z]+) (?P<target>[!-~]+) HTTP/1\.[01]")
_PLAIN_URL = re.compile(r"http://[^/?#]+(?P<path>.*)", re.IGNORECASE)
_ONLY_FOR_THE_FILTER = ("connection:", "keep-alive:", "proxy-")


class _Request(NamedTuple):
    server: Server
    method: str
    path: str
    headers: list[str]

    def head_for(self, *, proxy: bool) -> bytes:
        """As it is sent on. It names only the server that was allowed, and is the connection's last request."""
        if self.method == "CONNECT":
            return _tunnel_request(self.server) if proxy else b""
        target = f"http://{self.server}{self.path}" if proxy else self.path
        headers = [header for header in self.headers if not header.lower().startswith(_ONLY_FOR_THE_FILTER)]
        lines = [f"{self.method} {target} HTTP/1.1", *headers, "Connection: close"]
        return "\r\n".join(lines).encode("latin-1") + _END_OF_HEAD

    @property
    def body_bytes(self) -> int:
        lengths = (re.fullmatch(r"content-length:\s*(\d{1,12})\s*", header.lower()) for header in self.headers)
        return next((int(length[1]) for length in lengths if length), 0)


class NetworkFilter:
    """It serves within a `with` block. Each socket in `folder` is named after the port that leads to it."""

    def __init__(self, registries: Registries) -> None:
        self._dialler = Dialler(registries)
        self._local_mirrors = [mirror for mirror in registries.mirrors if mirror.is_loopback]
        self._outcomes: dict[Server, str] = {}
        self._reached: set[Server] = set()
        self.network_was_down = False
        self._room = threading.Semaphore(_MOST_CONNECTIONS)
        self._stack = ExitStack()
        self._sockets = SocketFolder()
        self.folder = self._sockets.path

    def __enter__(self) -> Self:
        self._stack.callback(self._sockets.remove)
        self._listen(FILTER.port, self._serve_request)
        for port, mirror in {mirror.port: mirror for mirror in self._local_mirrors}.items():
            self._listen(port, partial(self._serve_mirror, mirror))  # Go never uses a proxy for loopback
        return self

    def __exit__(self, *_error: object) -> None:
        self._stack.close()

    @property
    def log(self) -> list[str]:
        """A line for each server that the build asked for."""
        return [f"the build asked for {server}: {outcome}" for server, outcome in self._outcomes.copy().items()]

    def _listen(self, port: int, serve: Callable[[socket.socket], None]) -> None:
        listening = self._stack.enter_context(socket.socket(socket.AF_UNIX))
        listening.bind(f"{self.folder}/{port}")
        listening.listen()
        self._sockets.let_in(str(port))
        self._stack.callback(listening.shutdown, socket.SHUT_RDWR)  # which wakes `accept`
        threading.Thread(target=self._accept, args=[listening, serve], daemon=True).start()

    def _accept(self, listening: socket.socket, serve: Callable[[socket.socket], None]) -> None:
        def serve_and_leave(build: socket.socket) -> None:
            with build, suppress(OSError):
                serve(build)
            self._room.release()

        with suppress(OSError):
            while self._room.acquire():
                build, _ = listening.accept()
                threading.Thread(target=serve_and_leave, args=[build], daemon=True).start()

    def _serve_mirror(self, mirror: Server, build: socket.socket) -> None:
        with suppress(Forbidden), self._dial(mirror) as far:
            _join(build, far)

    def _serve_request(self, build: socket.socket) -> None:
        try:
            request = _read_request(build)
            far = self._dial(request.server)
        except Forbidden as reason:
            build.sendall(_answer("403 Forbidden", f"Arena refuses this: {reason}"))
            return
        except OSError:
            build.sendall(_answer("502 Bad Gateway", "nobody answers there"))
            return
        with far:
            has_proxy = self._dialler.proxy_for(request.server) is not None
            far.sendall(request.head_for(proxy=has_proxy))
            if request.method != "CONNECT":
                _pass_body(build, far, request.body_bytes)  # and no more: a second request could name another server
                pass_on(far, build)
            elif not has_proxy or _has_opened_tunnel(far):
                build.sendall(b"HTTP/1.1 200 Connection established" + _END_OF_HEAD)
                _join(build, far)
            else:
                self._outcomes[request.server] = "refused by the organiser's proxy"
                build.sendall(_answer("403 Forbidden", "the organiser's proxy refuses this"))

    def _dial(self, server: Server) -> socket.socket:
        if server not in self._outcomes and len(self._outcomes) >= MOST_SERVERS:
            raise Forbidden(f"a build may ask for at most {MOST_SERVERS} servers")
        self._outcomes.setdefault(server, "not answered in time")
        try:
            far = self._dialler.dial(server)
        except Forbidden as reason:
            self._note_failure(server, f"refused, since {reason}")
            raise
        except OSError as error:
            self.network_was_down |= isinstance(error, NetworkDown)
            self._note_failure(server, f"not reached ({error.strerror or error})")
            raise
        self._reached.add(server)
        self._outcomes[server] = "reached"
        far.settimeout(None)
        return far

    def _note_failure(self, server: Server, outcome: str) -> None:
        if server not in self._reached:
            self._outcomes[server] = outcome


def _read_head(source: socket.socket) -> list[str]:
    """A byte at a time, so that what follows it stays unread."""
    source.settimeout(_HEAD_S)
    head = bytearray()
    while not head.endswith(_END_OF_HEAD):
        byte = source.recv(1)
        if not byte or len(head) >= _MAX_HEAD_BYTES:
            raise ConnectionError("no whole head came")
        head += byte
    source.settimeout(None)
    return re.split(r"[\r\n]+", head.decode("latin-1").strip())


def _read_request(build: socket.socket) -> _Request:
    first_line, *headers = _read_head(build)
    if asked := _REQUEST_LINE.fullmatch(first_line):
        method, target = asked["method"], asked["target"]
        if method == "CONNECT" and (server := server_of(f"https://{target}")):
            return _Request(server, method, path="", headers=[])
        if (url := _PLAIN_URL.fullmatch(target)) and (server := server_of(target)):
            return _Request(server, method, path="/" + url["path"].removeprefix("/"), headers=headers)
    raise Forbidden("it is no request for an HTTP proxy")


def _tunnel_request(server: Server) -> bytes:
    return f"CONNECT {server} HTTP/1.1\r\nHost: {server}".encode() + _END_OF_HEAD


def _has_opened_tunnel(proxy: socket.socket) -> bool:
    status_line, *_headers = _read_head(proxy)
    return re.match(r"HTTP/1\.[01] 2", status_line) is not None


def _answer(status: str, text: str) -> bytes:
    body = f"{text}\n".encode()
    return f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close".encode() + _END_OF_HEAD + body


def _pass_body(build: socket.socket, far: socket.socket, size: int) -> None:
    while size and (data := build.recv(min(size, _MAX_HEAD_BYTES))):
        far.sendall(data)
        size -= len(data)


def _join(build: socket.socket, far: socket.socket) -> None:
    """Until either side closes."""
    upwards = threading.Thread(target=pass_on, args=[build, far], daemon=True)
    upwards.start()
    pass_on(far, build)
    upwards.join()
