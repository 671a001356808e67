"""Checks where and how a tournament listens for remote bots."""

import re
import ssl
from dataclasses import asdict
from pathlib import Path

from arena.errors import InputError
from arena.protocol.listener import Listener, is_loopback
from arena.settings.flags import Flags
from arena.settings.model import Settings

# A certificate names its kind of key by one of these object identifiers, in DER (RFC 3279, 4055, 5480 and 8410).
_USABLE_KEYS = {"RSA": "06092a864886f70d010101", "P-256": "06082a8648ce3d030107", "P-384": "06052b81040022"}
_UNUSABLE_KEYS = {
    "a P-521 key": "06052b81040023",
    "a secp256k1 key": "06052b8104000a",
    "a DSA key": "06072a8648ce380401",
    "an Ed25519 key": "06032b6570",
    "an Ed448 key": "06032b6571",
    "an RSA-PSS key": "06092a864886f70d01010a",
}
_PEM_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", re.DOTALL)


def check_listener(listener: Listener) -> None:
    if listener.certificate and listener.key:
        _check_pair(listener.certificate, listener.key)
        _check_kind_of_key(listener.certificate)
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


def _check_kind_of_key(certificate: str) -> None:
    """With any other kind, gRPC either cannot listen or never completes a handshake, and does not say why."""
    own_certificate = _PEM_CERTIFICATE.search(Path(certificate).read_bytes())  # those of its authorities follow it
    if not own_certificate:
        raise InputError(f"cannot use {certificate} for TLS: it has no line -----BEGIN CERTIFICATE-----")
    encoded = ssl.PEM_cert_to_DER_cert(own_certificate[0].decode())
    if any(bytes.fromhex(identifier) in encoded for identifier in _USABLE_KEYS.values()):
        return
    kinds = (kind for kind, identifier in _UNUSABLE_KEYS.items() if bytes.fromhex(identifier) in encoded)
    raise InputError(
        f"cannot use {certificate} for TLS: it has {next(kinds, 'a kind of key')}, which gRPC cannot use; "
        f"make one with a key of one of these kinds: {', '.join(_USABLE_KEYS)}"
    )


def listener_after(flags: Flags, stored: Listener) -> Listener:
    """A resumed tournament listens as it did, except where the flags say otherwise."""
    if not flags.settings().listener:
        return stored
    as_written = {key: value for key, value in asdict(stored).items() if value is not None}
    listener = Settings.from_user(flags.over({"listen": as_written})).listener
    assert listener is not None
    check_listener(listener)
    return listener
