"""The settings by which this machine reaches its package registries, without the passwords.

A stranger's build can read all that it is given, and send it anywhere.
"""

import configparser
import glob
import io
import json
import logging
import os
import re
import shutil
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from arena.launcher.identity import HOME
from arena.launcher.toolchains import installation_of

log = logging.getLogger(__name__)

_VARIABLES = re.compile(
    r"(PIP|NPM_CONFIG|SSL_CERT|NODE_EXTRA_CA|REQUESTS_CA|CARGO_HTTP|CARGO_NET|CARGO_REGISTRIES)_.*"
    r"|GOPROXY|GOSUMDB|(HTTP|HTTPS|NO)_PROXY",
    re.IGNORECASE,
)
_SECRET_VARIABLE = re.compile(r"TOKEN|PASSWORD|SECRET|CREDENTIAL|_AUTH|_KEY|_OTP|CLIENT_CERT", re.IGNORECASE)
_LOGIN_IN_ADDRESS = re.compile(r"(^|(?<=//))[^/\s]+@")
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "PIP_CERT", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CARGO_HTTP_CAINFO")
_NETWORK_FILES = ("/etc/resolv.conf", "/etc/ssl/cert*", "/etc/pki/ca*", "/etc/pki/tls/cert*", "/etc/pki/java")

# What is kept of each tool's settings, as paths from the top of its file.
_CARGO_KEYS = re.compile(
    r"source/[^/]+/(registry|replace-with)|registries/[^/]+/(index|protocol)|registry/default"
    r"|http/(proxy|timeout|multiplexing|check-revoke)|net/retry"
)
_MAVEN_ELEMENTS = re.compile(
    r"mirrors(/.*)?|activeProfiles(/.*)?"
    r"|proxies(/proxy(/(id|active|protocol|host|port|nonProxyHosts))?)?"
    r"|profiles(/profile(/(id|activation(/activeByDefault)?|(repositories|pluginRepositories)(/.*)?))?)?"
)
_NO_MAVEN_SETTINGS = b"<settings/>\n"


def variables() -> dict[str, str]:
    return {
        name: _without_logins(value)
        for name, value in os.environ.items()
        if _VARIABLES.fullmatch(name) and not _SECRET_VARIABLE.search(name)
    }


def network_files() -> Iterator[str]:
    """The name servers and the trusted certificates, which are shown as they are."""
    for pattern in _NETWORK_FILES:
        yield from sorted(glob.glob(pattern))
    for name in _CERTIFICATE_VARIABLES:
        if os.path.isfile(path := os.environ.get(name, "")):
            yield path


def private_files() -> list[str]:
    """They stay hidden even if they lie within a toolchain's folder."""
    cargo = [_cargo_home() / name for name in ("credentials", "credentials.toml", "config", "config.toml")]
    maven = [Path.home() / ".m2" / name for name in ("settings.xml", "settings-security.xml")]
    return [str(path) for path in (*cargo, *maven)]


def files(*, online: bool) -> dict[str, bytes]:
    """By their paths in the sandbox."""
    shared_maven = _shared_maven_settings()
    if not online:
        return {str(path): _NO_MAVEN_SETTINGS for path in shared_maven}
    copies = [
        (Path("/etc/pip.conf"), "/etc/pip.conf", _pip_settings),
        (_cargo_home() / "config.toml", f"{HOME}/.cargo/config.toml", _cargo_settings),
        (_cargo_home() / "config", f"{HOME}/.cargo/config.toml", _cargo_settings),  # cargo prefers this older name
        (Path.home() / ".m2" / "settings.xml", f"{HOME}/.m2/settings.xml", _maven_settings),
        *((path, str(path), _maven_settings) for path in shared_maven),
    ]
    return {target: _cleaned(source, clean) for source, target, clean in copies if os.path.isfile(source)}


def _cleaned(source: Path, clean: Callable[[bytes], str]) -> bytes:
    try:
        return clean(source.read_bytes()).encode()
    except (OSError, ValueError, configparser.Error, ElementTree.ParseError) as error:
        log.warning("Sandboxed builds go without the settings in %s, which cannot be read: %s", source, error)
        return _NO_MAVEN_SETTINGS if clean is _maven_settings else b""


def _without_logins(text: str) -> str:
    return _LOGIN_IN_ADDRESS.sub("", text)


def _pip_settings(data: bytes) -> str:
    settings = configparser.RawConfigParser()
    settings.read_string(data.decode())
    for section in settings.values():
        for key, value in section.items():
            section[key] = _without_logins(value)
    text = io.StringIO()
    settings.write(text)
    return text.getvalue()


def _cargo_home() -> Path:
    return Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")


def _cargo_settings(data: bytes) -> str:
    lines = []
    for keys, value in _leaves(tomllib.loads(data.decode())):
        if _CARGO_KEYS.fullmatch("/".join(keys)):
            kept = _without_logins(value) if isinstance(value, str) else value
            dotted_key = ".".join(map(json.dumps, keys))
            lines.append(f"{dotted_key} = {json.dumps(kept)}\n")
    return "".join(lines)


def _leaves(table: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _shared_maven_settings() -> list[Path]:
    """The file in Maven's own folder, if there is one."""
    maven = shutil.which("mvn")
    if not maven:
        return []
    settings = installation_of(maven) / "conf" / "settings.xml"
    return [settings.resolve()] if os.path.isfile(settings) else []


def _maven_settings(data: bytes) -> str:
    settings = ElementTree.Element("settings")
    _copy_kept_elements(ElementTree.fromstring(data), settings, above="")
    return ElementTree.tostring(settings, encoding="unicode")


def _copy_kept_elements(source: ElementTree.Element, target: ElementTree.Element, above: str) -> None:
    for element in source:
        name = element.tag.rpartition("}")[2]  # without its namespace
        if _MAVEN_ELEMENTS.fullmatch(above + name):
            copy = ElementTree.SubElement(target, name)
            copy.text = _without_logins((element.text or "").strip())
            _copy_kept_elements(element, copy, above=f"{above}{name}/")
