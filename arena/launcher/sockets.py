"""Where a referee's sockets go."""

import re
import socket
import tempfile

_LONGEST_PARENT = 70  # bytes; a socket's whole path must fit 103 on macOS and 107 on Linux
_PLAIN_PATH = re.compile(r"[A-Za-z0-9/_.-]+")


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A new private folder whose path is short, and plain enough to stand in a gRPC address."""
    parent = tempfile.gettempdir()
    if not _PLAIN_PATH.fullmatch(parent) or len(parent) > _LONGEST_PARENT:
        parent = "/tmp"
    return tempfile.TemporaryDirectory(prefix="arena-", dir=parent, ignore_cleanup_errors=True)


def listening_socket(address: str) -> socket.socket:
    """`address` is HOST:PORT. As in gRPC, either way to say "every address" takes in both IPv4 and IPv6."""
    host, _, port = address.rpartition(":")
    host = host.strip("[]")
    if host in ("0.0.0.0", "::") and socket.has_dualstack_ipv6():
        return socket.create_server(("::", int(port)), family=socket.AF_INET6, dualstack_ipv6=True)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, int(port)), family=family)
