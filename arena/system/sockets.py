"""Where the sockets go by which a bot or a build reaches Arena."""

import os
import re
import socket
import tempfile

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


def listening_socket(address: str) -> socket.socket:
    """`address` is HOST:PORT. As in gRPC, either way to say "every address" takes in both IPv4 and IPv6."""
    host, _, port = address.rpartition(":")
    host = host.strip("[]")
    if host in ("0.0.0.0", "::") and socket.has_dualstack_ipv6():
        return socket.create_server(("::", int(port)), family=socket.AF_INET6, dualstack_ipv6=True)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, int(port)), family=family)
