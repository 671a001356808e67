"""Checks where and how a tournament listens for remote bots."""

import ipaddress
import os
import re
import ssl
from typing import Any

from arena.errors import InputError
from arena.protocol.listener import Listener

LOOPBACK = "127.0.0.1:0"  # port 0 takes a free one, which is then kept for a resume


def address(value: object) -> str:
    found = re.fullmatch(r"(?:(\[[0-9a-f:.]+\]|[\w.-]+):)?(\d{1,5})", str(value).strip().lower())
    if not found or int(found[2]) > 65535:
        raise InputError(f'expected HOST:PORT, such as "127.0.0.1:7100", not {value!r:.80}')
    return f"{found[1] or '127.0.0.1'}:{found[2]}"


def is_loopback(host_and_port: str) -> bool:
    host = host_and_port.rpartition(":")[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def listener_from(options: dict[str, Any]) -> Listener:
    """`options` are the keys of [listen]."""
    where, certificate, key = options.get("address", LOOPBACK), options.get("certificate"), options.get("key")
    if bool(certificate) != bool(key):
        raise InputError("TLS needs both a certificate and its key: give --tls-cert and --tls-key")
    if certificate and key:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        except OSError as error:
            cause = (
                "they must be a matching PEM pair, with no password"
                if isinstance(error, ssl.SSLError)
                else error.strerror
            )
            raise InputError(f"cannot use {certificate} and {key} for TLS: {cause}") from None
        return Listener(where, os.path.abspath(certificate), os.path.abspath(key))
    if not is_loopback(where) and not options.get("insecure"):
        mend = "give --tls-cert and --tls-key, or --insecure on a network that you trust"
        raise InputError(f"listening on {where} without TLS would show tokens and cards to the network; {mend}")
    return Listener(where)
