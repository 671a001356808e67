"""The settings by which this machine reaches its package registries, without the passwords.

A stranger's build can read all that it is given, and send it anywhere. Its copies of the settings name Arena's own
filter as their proxy, and the filter passes on to the organiser's.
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
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from xml.etree import ElementTree

from arena.sandbox.identity import HOME
from arena.sandbox.toolchains import installation_of

log = logging.getLogger(__name__)

_VARIABLES = re.compile(
    r"(PIP|NPM_CONFIG|SSL_CERT|NODE_EXTRA_CA|REQUESTS_CA|CARGO_HTTP|CARGO_NET|CARGO_REGISTRIES)_.*"
    r"|GOPROXY|GOSUMDB|HTTPS?_PROXY",
    re.IGNORECASE,
)
_SECRET_VARIABLE = re.compile(r"TOKEN|PASSWORD|SECRET|CREDENTIAL|_AUTH|_KEY|_OTP|CLIENT_CERT", re.IGNORECASE)
_LOGIN_IN_ADDRESS = re.compile(r"(^|(?<=//))[^/\s]+@")
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "PIP_CERT", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CARGO_HTTP_CAINFO")
_PROXY_VARIABLES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")  # in the order of preference
_URL = re.compile(r"""https?://[^\s"'<>,|]+""")
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63}){0,20}\.?|[0-9a-f:.]{2,45}")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NOWHERE = ("0.0.0.0", "::")  # Maven blocks a repository by a mirror there, but to dial it reaches this machine
_CERTIFICATES = ("/etc/ssl/cert*", "/etc/pki/ca*", "/etc/pki/tls/cert*", "/etc/pki/java")

# What is kept of each tool's settings, as paths from the top of its file.
_CARGO_KEYS = re.compile(
    r"source/[^/]+/(registry|replace-with)|registries/[^/]+/(index|protocol)|registry/default"
    r"|http/(timeout|multiplexing|check-revoke)|net/retry"
)
_MAVEN_ELEMENTS = re.compile(
    r"mirrors(/.*)?|activeProfiles(/.*)?"
    r"|profiles(/profile(/(id|activation(/activeByDefault)?|(repositories|pluginRepositories)(/.*)?))?)?"
)
_MAVENS_PROXY_PORT = "8080"  # where its settings give none
_MAVEN_SETTINGS = f"{HOME}/.m2/settings.xml"
_NO_MAVEN_SETTINGS = b"<settings/>\n"


class Server(NamedTuple):
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        return self.host in ("localhost", "127.0.0.1", "::1")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


FILTER = Server("127.0.0.1", 61080)  # on the sandbox's own loopback


def server_of(url: str) -> Server | None:
    """None unless it is a sound address for HTTP or HTTPS."""
    try:
        parts = urlsplit(url)
        server = Server(parts.hostname or "", parts.port or _DEFAULT_PORTS[parts.scheme])
    except (ValueError, KeyError):
        return None
    return server if _HOST.fullmatch(server.host) else None


@dataclass(frozen=True)
class Registries:
    variables: dict[str, str]  # for a build
    files: dict[str, bytes]  # likewise, by their paths in the sandbox
    mirrors: frozenset[Server]  # every server that those name
    proxy: Server | None  # the organiser's


def read_registries() -> Registries:
    variables = {
        name: _without_logins(value)
        for name, value in os.environ.items()
        if _VARIABLES.fullmatch(name) and not _SECRET_VARIABLE.search(name)
    }
    of_one_tool = [name for name in variables if name.upper().endswith("_PROXY")]
    removed = {name: variables.pop(name) for name in (*_PROXY_VARIABLES, *of_one_tool) if name in variables}
    proxies = [value for name, value in removed.items() if not name.upper().endswith("NO_PROXY")]
    files = _cleaned_files(proxies)
    texts = [*variables.values(), *(contents.decode() for contents in files.values())]
    named = [server_of(url) for text in texts for url in _URL.findall(text)]
    proxy_servers = [server_of(proxy if "://" in proxy else f"http://{proxy}") for proxy in proxies]
    return Registries(
        variables=variables | dict.fromkeys(_PROXY_VARIABLES, f"http://{FILTER}"),
        files=files | {_MAVEN_SETTINGS: _with_filter(files.get(_MAVEN_SETTINGS, _NO_MAVEN_SETTINGS))},
        mirrors=frozenset(server for server in named if server and server.host not in _NOWHERE),
        proxy=next(filter(None, proxy_servers), None),
    )


def certificates() -> Iterator[str]:
    """Those that this machine trusts, which are shown as they are."""
    for pattern in _CERTIFICATES:
        yield from sorted(glob.glob(pattern))
    for name in _CERTIFICATE_VARIABLES:
        if os.path.isfile(path := os.environ.get(name, "")):
            yield path


def private_files() -> list[str]:
    """They stay hidden even if they lie within a toolchain's folder."""
    cargo = [_cargo_home() / name for name in ("credentials", "credentials.toml", "config", "config.toml")]
    maven = [Path.home() / ".m2" / name for name in ("settings.xml", "settings-security.xml")]
    return [str(path) for path in (*cargo, *maven)]


def blank_files() -> dict[str, bytes]:
    """For a sandbox with no network: they cover the settings that lie within a toolchain's folder."""
    return {str(path): _NO_MAVEN_SETTINGS for path in _shared_maven_settings()}


def _cleaned_files(proxies: list[str]) -> dict[str, bytes]:
    """The proxies that they name are taken out, and added to `proxies`."""
    copies = [
        (Path("/etc/pip.conf"), "/etc/pip.conf", _pip_settings),
        (_cargo_home() / "config.toml", f"{HOME}/.cargo/config.toml", _cargo_settings),
        (_cargo_home() / "config", f"{HOME}/.cargo/config.toml", _cargo_settings),  # cargo prefers this older name
        (Path.home() / ".m2" / "settings.xml", _MAVEN_SETTINGS, _maven_settings),
        *((path, str(path), _maven_settings) for path in _shared_maven_settings()),
    ]
    return {target: _cleaned(source, clean, proxies) for source, target, clean in copies if os.path.isfile(source)}


def _cleaned(source: Path, clean: Callable[[bytes, list[str]], str], proxies: list[str]) -> bytes:
    try:
        return clean(source.read_bytes(), proxies).encode()
    except (OSError, ValueError, configparser.Error, ElementTree.ParseError) as error:
        log.warning("Sandboxed builds go without the settings in %s, which cannot be read: %s", source, error)
        return _NO_MAVEN_SETTINGS if clean is _maven_settings else b""


def _without_logins(text: str) -> str:
    return _LOGIN_IN_ADDRESS.sub("", text)


def _pip_settings(data: bytes, proxies: list[str]) -> str:
    settings = configparser.RawConfigParser()
    settings.read_string(data.decode())
    for section in settings.values():
        proxies.append(section.pop("proxy", ""))
        for key, value in section.items():
            section[key] = _without_logins(value)
    text = io.StringIO()
    settings.write(text)
    return text.getvalue()


def _cargo_home() -> Path:
    return Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")


def _cargo_settings(data: bytes, proxies: list[str]) -> str:
    lines = []
    for keys, value in _leaves(tomllib.loads(data.decode())):
        if keys == ("http", "proxy"):
            proxies.append(str(value))
        elif _CARGO_KEYS.fullmatch("/".join(keys)):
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


def _maven_settings(data: bytes, proxies: list[str]) -> str:
    written = ElementTree.fromstring(data)
    for proxy in written.iterfind("{*}proxies/{*}proxy"):
        if proxy.findtext("{*}active", "true").strip() != "false":
            host = proxy.findtext("{*}host", "").strip()
            port = proxy.findtext("{*}port", _MAVENS_PROXY_PORT).strip()
            proxies.append(f"{host}:{port}")
    settings = ElementTree.Element("settings")
    _copy_kept_elements(written, settings, above="")
    return ElementTree.tostring(settings, encoding="unicode")


def _with_filter(maven_settings: bytes) -> bytes:
    """Maven ignores the variables that name a proxy."""
    settings = ElementTree.fromstring(maven_settings)
    proxies = ElementTree.SubElement(settings, "proxies")
    for protocol in _DEFAULT_PORTS:
        proxy = ElementTree.SubElement(proxies, "proxy")
        for key, value in {"id": f"arena-{protocol}", "protocol": protocol, **FILTER._asdict()}.items():
            ElementTree.SubElement(proxy, key).text = str(value)
    return ElementTree.tostring(settings, encoding="unicode").encode()


def _copy_kept_elements(source: ElementTree.Element, target: ElementTree.Element, above: str) -> None:
    for element in source:
        name = element.tag.rpartition("}")[2]  # without its namespace
        if _MAVEN_ELEMENTS.fullmatch(above + name):
            copy = ElementTree.SubElement(target, name)
            copy.text = _without_logins((element.text or "").strip())
            _copy_kept_elements(element, copy, above=f"{above}{name}/")
