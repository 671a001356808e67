"""Checks where and how a tournament listens for remote bots."""

import ssl
from dataclasses import asdict
from pathlib import Path

from arena.errors import InputError
from arena.protocol.listener import Listener, is_loopback
from arena.settings.flags import Flags
from arena.settings.model import Settings

_USABLE_KEYS = ("RSA", "P-256", "P-384")
_CURVES = {"secp256r1": "P-256", "secp384r1": "P-384", "secp521r1": "P-521"}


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
    kind = _kind_of_key(certificate)
    if kind not in _USABLE_KEYS:
        raise InputError(
            f"cannot use {certificate} for TLS: gRPC cannot use its {kind} key; "
            f"make one with a key of one of these kinds: {', '.join(_USABLE_KEYS)}"
        )


def _kind_of_key(certificate: str) -> str:
    from cryptography import x509  # slow to import, and few tournaments listen
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePublicKey

    try:
        own, *_authorities = x509.load_pem_x509_certificates(Path(certificate).read_bytes())
    except ValueError:
        raise InputError(f"cannot use {certificate} for TLS: it has no line -----BEGIN CERTIFICATE-----") from None
    key = own.public_key()
    if isinstance(key, EllipticCurvePublicKey):
        return _CURVES.get(key.curve.name, key.curve.name)
    algorithms = x509.PublicKeyAlgorithmOID
    names = {
        algorithms.RSAES_PKCS1_v1_5: "RSA",
        algorithms.RSASSA_PSS: "RSA-PSS",
        algorithms.DSA: "DSA",
        algorithms.ED25519: "Ed25519",
        algorithms.ED448: "Ed448",
    }
    return names.get(own.public_key_algorithm_oid, "kind of")


def listener_after(flags: Flags, stored: Listener) -> Listener:
    """A resumed tournament listens as it did, except where the flags say otherwise."""
    if not flags.settings().listener:
        return stored
    as_written = {key: value for key, value in asdict(stored).items() if value is not None}
    listener = Settings.from_user(flags.over({"listen": as_written})).listener
    assert listener is not None
    check_listener(listener)
    return listener
