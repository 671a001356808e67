"""Where remote bots dial in."""

import ipaddress
from dataclasses import dataclass


@dataclass(frozen=True)
class Listener:
    address: str  # HOST:PORT
    certificate: str | None = None  # the path of a PEM file, like the key
    key: str | None = None

    @property
    def host(self) -> str:
        return host_of(self.address)


def host_of(address: str) -> str:
    host, _, _port = address.rpartition(":")
    return host


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
