"""Sends a bot to a ladder, and follows its check there."""

import io
import json
import re
import ssl
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import truststore

from arena.errors import ArenaError, InputError
from arena.intake.packing import as_zip
from arena.intake.samples import sample_folder
from arena.intake.source import Source
from arena.protocol.listener import is_loopback

_ANSWER_S = 120.0
_POLL_S = 0.5
_PATIENCE_S = 120.0  # for a server that has gone while the check is awaited
_MOST_REPLY_BYTES = 2**20
_MOST_DOWNLOAD_BYTES = 2**28
_PAGE_OF_THE_SITE = re.compile(r"(/me|/t/[^/]+(/[^/]*\.html)?)?/?$")


class Unanswered(ArenaError):
    """The ladder gave no verdict on a request, so asking again may help."""


@dataclass(frozen=True)
class Progress:
    """How far an upload is."""

    id: int
    state: str  # queued, building, checking, playing, accepted (and since replaced), tried or rejected
    outcome: str
    evidence: str
    running: bool  # whether the ladder's run is there to check it

    @property
    def has_ended(self) -> bool:
        return self.state in ("playing", "accepted", "tried", "rejected")


def packed(source: Source) -> tuple[str, bytes]:
    """A file's name and bytes. A folder is zipped, without what a tournament would not copy."""
    if source.kind in ("command", "remote"):
        raise InputError("a ladder takes a .py file, a bot's folder or a .zip, and no bare command")
    path = sample_folder(source.location) if source.kind == "sample" else Path(source.location)
    if not path.is_dir():
        return path.name, path.read_bytes()
    return f"{path.name}.zip", as_zip(path)


def _trusting(authority: Path | None) -> ssl.SSLContext:
    """Python's default context has no roots in python.org's macOS builds, and refuses many home-made authorities."""
    if authority is None:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(authority)
    return context


class LadderClient:
    def __init__(self, url: str, token: str, *, authority: Path | None = None, insecure: bool = False) -> None:
        """`url` is the site's address, or that of one of its pages."""
        try:
            address = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
        except ValueError:
            address = urlsplit("")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise InputError("expected the ladder's address, such as https://example.org/thousand")
        is_here = is_loopback(address.hostname)
        if address.scheme == "http" and not is_here and not insecure:
            raise InputError("over http, others on the network could read the token; use https, or --insecure")
        self.site = f"{address.scheme}://{address.netloc}{_PAGE_OF_THE_SITE.sub('', address.path, count=1)}"
        self._token = token
        try:
            tls = HTTPSHandler(context=_trusting(authority))
        except OSError as error:
            raise InputError(f"--ca: cannot use {authority}: {error}") from None
        self._opener = build_opener(tls, ProxyHandler({} if is_here else None))

    def send(self, file_name: str, data: bytes, *, is_trial: bool = False) -> Progress:
        route = "trials" if is_trial else "uploads"  # apart, so that an older server cannot take one for the other
        self._ask(f"{route}?size={len(data)}")
        return _progress_from(self._ask(f"{route}?{urlencode({'file': file_name})}", data))

    def download(self, version: int | None) -> bytes:
        packed = self._exchange(
            f"download?version={version}" if version else "download", most_bytes=_MOST_DOWNLOAD_BYTES
        )
        if not zipfile.is_zipfile(io.BytesIO(packed)):
            raise self._no_ladder()
        return packed

    def follow(self, progress: Progress) -> Iterator[Progress]:
        """It, and then each change, up to the verdict."""
        yield progress
        heard_at = time.monotonic()
        while not progress.has_ended:
            time.sleep(_POLL_S)
            try:
                latest = _progress_from(self._ask(f"uploads/{progress.id}"))
            except Unanswered as error:
                if time.monotonic() - heard_at > _PATIENCE_S:
                    raise ArenaError(f"{error}. The upload is safe; your page will show its verdict.") from None
                continue
            heard_at = time.monotonic()
            if latest != progress:
                progress = latest
                yield progress

    def _no_ladder(self) -> ArenaError:
        return ArenaError(f"{self.site} does not answer as a ladder does; check the address")

    def _ask(self, path: str, data: bytes | None = None) -> dict[str, Any]:
        reply = _json_object(self._exchange(path, data, most_bytes=_MOST_REPLY_BYTES))
        if not reply:
            raise self._no_ladder()
        return reply

    def _exchange(self, path: str, data: bytes | None = None, *, most_bytes: int) -> bytes:
        request = Request(f"{self.site}/api/{path}", data, {"Content-Type": "application/octet-stream"})
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with self._opener.open(request, timeout=_ANSWER_S) as response:
                return bytes(response.read(most_bytes))
        except HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise Unanswered(f"cannot reach {self.site}: {cause}") from None

    def _refusal(self, error: HTTPError) -> ArenaError:
        reason = _json_object(error.read(_MOST_REPLY_BYTES)).get("error")
        may_pass = error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code == HTTPStatus.TOO_MANY_REQUESTS
        kind = Unanswered if may_pass else ArenaError
        if reason:
            return kind(f"the ladder refused: {reason}")
        advice = "; check the address" if error.code == HTTPStatus.NOT_FOUND else ""
        return kind(f"{self.site} answered {error.code} {error.reason}{advice}")


def _json_object(body: bytes) -> dict[str, Any]:
    """Empty for anything else, such as a proxy's error page."""
    try:
        reply = json.loads(body)
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}


def _progress_from(reply: dict[str, Any]) -> Progress:
    return Progress(reply["id"], reply["state"], reply["outcome"], reply["evidence"], reply["running"])
