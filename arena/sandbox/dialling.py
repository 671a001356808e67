"""Makes the connections that a sandboxed build asks for, if it may have them."""

import socket
from ipaddress import ip_address
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from arena.sandbox.addresses import is_outside, own_networks
from arena.sandbox.registries import Registries, Server

_WEB_PORTS = (80, 443)
_CONNECT_S = 20.0


class Forbidden(Exception):
    """The build may not go there. The message says why."""


class Dialler:
    def __init__(self, registries: Registries) -> None:
        self._mirrors = registries.mirrors
        self._proxy = registries.proxy

    def proxy_for(self, server: Server) -> Server | None:
        """The organiser's, unless this server is to be reached without it."""
        is_exempt = server.is_loopback or proxy_bypass_environment(server.host)
        return None if is_exempt else self._proxy

    def dial(self, server: Server) -> socket.socket:
        """A connection to the server, or to `proxy_for` it. Raises `Forbidden`, or OSError if nobody answers."""
        proxy = self.proxy_for(server)
        if server in self._mirrors:
            return socket.create_connection(proxy or server, _CONNECT_S)
        addresses = _public_addresses(server, may_be_unknown=proxy is not None)
        if proxy:
            return socket.create_connection(proxy, _CONNECT_S)
        # By address, since the name might lead elsewhere if it were looked up again.
        *others, last = addresses
        for address in others:
            try:
                return socket.create_connection((address, server.port), _CONNECT_S)
            except OSError:
                continue
        return socket.create_connection((last, server.port), _CONNECT_S)


def _public_addresses(server: Server, *, may_be_unknown: bool) -> list[str]:
    """Behind a proxy, a machine often cannot look up the internet's names. Then there are none."""
    if server.port not in _WEB_PORTS:
        raise Forbidden("a build may use only the ports 80 and 443")
    try:
        found = socket.getaddrinfo(server.host, server.port, type=socket.SOCK_STREAM)
    except socket.gaierror as error:
        if may_be_unknown and "." in server.host.strip("."):
            return []
        if error.errno == socket.EAI_AGAIN:  # no name server answered
            raise
        raise Forbidden("there is no such name") from None
    addresses = [str(address) for *_, (address, *_port_and_more) in found]
    networks = own_networks()
    if not all(is_outside(ip_address(address), networks) for address in addresses):
        raise Forbidden("it is not a public address")
    return addresses
