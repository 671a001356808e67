"""Where remote bots dial in."""

import ipaddress
from dataclasses import dataclass


@dataclass(frozen=True)
class Listener:
    address: str = "127.0.0.1:0"  # port 0 takes a free one, which is then kept for a resume
    certificate: str | None = None  # the path of a PEM file, like the key
    key: str | None = None
    insecure: bool = False  # whether the organiser allows listening beyond loopback without TLS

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
