"""Which addresses lie outside this machine and its network, so that a stranger's build may reach them."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import psutil

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

# Python counts these as global, in some versions or in all. Clouds serve a machine's own secrets from the last two.
_ALSO_INSIDE = (ip_network("224.0.0.0/4"), ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
# RFC 5737 keeps these free of any network's hosts, so a caching gateway can answer from them for public names.
_FOR_EXAMPLES = (ip_network("192.0.2.0/24"), ip_network("198.51.100.0/24"), ip_network("203.0.113.0/24"))
_IPV6_INTERNET = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


def is_outside(address: Address, own_networks: Sequence[Network]) -> bool:
    address = _unwrapped(address)
    if any(address in network for network in (*own_networks, *_ALSO_INSIDE)):
        return False
    if isinstance(address, IPv6Address):
        return address in _IPV6_INTERNET and address.is_global
    return address.is_global or any(address in network for network in _FOR_EXAMPLES)


def _unwrapped(address: Address) -> Address:
    """Some IPv6 addresses only stand for an IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def own_networks() -> list[Network]:
    """Those that this machine is attached to. At a university they are often public ones."""
    attachments = [each for of_interface in psutil.net_if_addrs().values() for each in of_interface]
    return [
        _network_of(each.address, each.netmask)
        for each in attachments
        if each.family in (socket.AF_INET, socket.AF_INET6)
    ]


def _network_of(address: str, netmask: str | None) -> Network:
    host, _, _zone = address.partition("%")
    if netmask is None:
        return ip_network(host)
    prefix_length = int(ip_address(netmask)).bit_count()
    return ip_network((host, prefix_length), strict=False)
