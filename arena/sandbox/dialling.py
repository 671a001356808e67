"""Makes the connections that a sandboxed build asks for, if it may have them."""

import re
import socket
from ipaddress import ip_address
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from arena.sandbox.addresses import is_outside, own_networks
from arena.sandbox.registries import Registries, Server

_WEB_PORTS = (80, 443)
_CONNECT_S = 20.0
_ALWAYS_KNOWN = "example.org"  # only looked up, to tell whether names can be looked up at all
_NAME_ON_THE_INTERNET = re.compile(r".+\.(?!localhost$)[a-z][a-z0-9-]+")


class Forbidden(Exception):
    """The build may not go there. The message says why."""


class NetworkDown(OSError):
    """What has failed is the organiser's, and nothing that an entrant could have arranged."""


class Dialler:
    def __init__(self, registries: Registries) -> None:
        self._mirrors = registries.mirrors
        self._proxy = registries.proxy

    def proxy_for(self, server: Server) -> Server | None:
        """The organiser's, unless this server is to be reached without it."""
        if self._proxy is None or server.is_loopback or proxy_bypass_environment(server.host):
            return None
        return None if server in self._mirrors and _is_inside(server) else self._proxy

    def dial(self, server: Server) -> socket.socket:
        """A connection to the server, or to `proxy_for` it. Raises `Forbidden`, or OSError if nobody answers."""
        proxy = self.proxy_for(server)
        if server in self._mirrors:
            return _dial_own(proxy or server)
        addresses = _public_addresses(server, may_be_unknown=proxy is not None)
        if proxy:
            return _dial_own(proxy)
        # By address, since the name might lead elsewhere if it were looked up again.
        *others, last = addresses
        for address in others:
            try:
                return socket.create_connection((address, server.port), _CONNECT_S)
            except OSError:
                continue
        return socket.create_connection((last, server.port), _CONNECT_S)


def _dial_own(server: Server) -> socket.socket:
    try:
        return socket.create_connection(server, _CONNECT_S)
    except OSError as error:
        raise NetworkDown(error.errno, error.strerror or str(error)) from None


def _look_up(host: str) -> list[str]:
    """Empty if the name is unknown, or if no name server answers."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        return []
    return [str(address) for *_, (address, *_port_and_more) in found]


def _are_outside(addresses: list[str]) -> bool:
    networks = own_networks()
    return all(is_outside(ip_address(address), networks) for address in addresses)


def _is_inside(server: Server) -> bool:
    return not _are_outside(_look_up(server.host))


def _public_addresses(server: Server, *, may_be_unknown: bool) -> list[str]:
    """Behind a proxy, a machine often cannot look up the internet's names. Then there are none."""
    if server.port not in _WEB_PORTS:
        raise Forbidden("a build may use only the ports 80 and 443")
    host = server.host.removesuffix(".")
    addresses = _look_up(host)
    if not _are_outside(addresses):
        raise Forbidden("it is not a public address")
    if addresses or (may_be_unknown and _NAME_ON_THE_INTERNET.fullmatch(host)):
        return addresses
    if may_be_unknown or _look_up(_ALWAYS_KNOWN):
        raise Forbidden("there is no such name")
    raise NetworkDown(0, "this machine can look up no name")
