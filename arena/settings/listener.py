"""Checks where and how a tournament listens for remote bots."""

import ssl
from dataclasses import asdict

from arena.errors import InputError
from arena.protocol.listener import Listener, is_loopback
from arena.settings.flags import Flags
from arena.settings.model import Settings


def check_listener(listener: Listener) -> None:
    if listener.certificate and listener.key:
        _check_pair(listener.certificate, listener.key)
    elif listener.certificate or listener.key:
        raise InputError("TLS needs both a certificate and its key: give --tls-cert and --tls-key")
    elif not is_loopback(listener.host) and not listener.insecure:
        raise InputError(
            f"listening on {listener.address} without TLS would show tokens and cards to the network; "
            "give --tls-cert and --tls-key, or --insecure on a network that you trust"
        )


def _check_pair(certificate: str, key: str) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InputError(
            f"cannot use {certificate} and {key} for TLS: they must be a matching PEM pair, with no password"
        ) from None
    except OSError as error:
        raise InputError(f"cannot use {certificate} and {key} for TLS: {error.strerror}") from None


def listener_after(flags: Flags, stored: Listener) -> Listener:
    """A resumed tournament listens as it did, except where the flags say otherwise."""
    if not flags.settings().listener:
        return stored
    as_written = {key: value for key, value in asdict(stored).items() if value is not None}
    listener = Settings.from_user(flags.over({"listen": as_written})).listener
    assert listener is not None
    check_listener(listener)
    return listener
