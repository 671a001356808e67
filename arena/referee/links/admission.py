"""Lets in the calls that come with a token, and no others."""

import hashlib
import logging
from collections.abc import Callable
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from arena.protocol import MAX_REQUEST_BYTES, VERSION
from arena.protocol.v1.referee_pb2 import Hello, PlayRequest
from arena.referee.links.stream import Stream

log = logging.getLogger(__name__)


class GuestList:
    def __init__(self) -> None:
        self._expected: dict[bytes, Callable[[Stream], None]] = {}  # by the token's digest

    def expect(self, token: str, on_hello: Callable[[Stream], None]) -> None:
        """`on_hello` gets the stream of each bot that comes with this token."""
        self._expected[digest(token)] = on_hello

    def forget(self, token: str) -> None:
        self._expected.pop(digest(token), None)

    async def admit(self, context: Any, hello: Hello) -> Stream:
        """Raises, and so ends the call, unless the Hello is in order."""
        if hello.protocol_version != VERSION:
            message = f"this referee speaks protocol version {VERSION}, not {hello.protocol_version}"
            await refuse(context, grpc.StatusCode.FAILED_PRECONDITION, message)
        token_digest = digest(hello.token)
        if token_digest not in self._expected:
            await refuse(context, grpc.StatusCode.UNAUTHENTICATED, "the token is wrong, or its bot has been withdrawn")
        # This tells a bot that it is in, before there is a frame for it.
        await context.send_initial_metadata([("arena-protocol-version", str(VERSION))])
        stream = Stream(hello)
        if on_hello := self._expected.get(token_digest):  # it may have been forgotten meanwhile
            on_hello(stream)
        else:
            stream.close(grpc.StatusCode.UNAUTHENTICATED, "the token is no longer valid")
        return stream


async def read_hello(context: Any) -> Hello:
    hello = _hello_in(await context.read())
    if hello is None:
        message = "the first message must be a PlayRequest with a Hello"
        await refuse(context, grpc.StatusCode.INVALID_ARGUMENT, message)
    assert hello is not None
    return hello


def _hello_in(message: object) -> Hello | None:
    if not isinstance(message, bytes) or len(message) > MAX_REQUEST_BYTES:
        return None
    try:
        request = PlayRequest.FromString(message)
    except DecodeError:
        return None
    return request.hello if request.HasField("hello") else None


async def refuse(context: Any, code: grpc.StatusCode, message: str) -> None:
    """Ends the call by raising."""
    log.debug("refused a connection: %s", message)
    await context.abort(code, message)


def digest(token: str) -> bytes:
    """Tokens are looked up by hash, so that the time of a look-up says nothing about them."""
    return hashlib.sha256(token.encode()).digest()
