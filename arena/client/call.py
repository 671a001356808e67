"""A bot's one call to the referee: it sends a Hello, and then a reply to each frame."""

import os
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NamedTuple

import grpc

from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD

Answer = Callable[[bytes], bytes]  # from a frame to its reply

_NO_FLAGS = 0
_EXPERIMENTS = "GRPC_EXPERIMENTS"
_CODES = {code.value[0]: code for code in grpc.StatusCode}


class Status(NamedTuple):
    code: grpc.StatusCode
    details: str

    @property
    def is_ok(self) -> bool:
        return self.code is grpc.StatusCode.OK


def play(address: str, hello: bytes, answer: Answer) -> Status:
    """Returns when the referee ends the call."""
    channel = _open_channel(address)
    try:
        call = _DirectCall(channel, hello)
    except (ImportError, AttributeError, TypeError):  # a later grpcio may change what it does not publish
        return _play_through_threads(channel, hello, answer)
    return call.play(answer)


def _open_channel(address: str) -> grpc.Channel:
    """A launched bot reads its socket in its own thread, which spares two switches of thread for each frame.
    Without that, the demo took 1.05 times as long.

    A remote one leaves that to gRPC's threads, which answer the referee's pings while it thinks.
    """
    if not address.startswith("unix:") or _EXPERIMENTS in os.environ:
        return grpc.insecure_channel(address, CHANNEL_OPTIONS)
    os.environ[_EXPERIMENTS] = "-event_engine_client"  # gRPC reads it once, as it starts
    try:
        return grpc.insecure_channel(address, CHANNEL_OPTIONS)
    finally:
        del os.environ[_EXPERIMENTS]


class _DirectCall:
    """Drives the call from this thread, with the layer that lies under grpcio's public interface.

    The public one passes each message through two more threads, which nearly doubles the cost of a small frame.
    """

    def __init__(self, channel: Any, hello: bytes) -> None:
        from grpc._cython import cygrpc  # type: ignore[attr-defined]

        self._send = cygrpc.SendMessageOperation
        self._receive = cygrpc.ReceiveMessageOperation
        self._hang_up = cygrpc.SendCloseFromClientOperation(_NO_FLAGS)
        opening = (
            cygrpc.SendInitialMetadataOperation((), _NO_FLAGS),
            cygrpc.ReceiveInitialMetadataOperation(_NO_FLAGS),
            *self._turn(hello),
        )
        self._ending = cygrpc.ReceiveStatusOnClientOperation(_NO_FLAGS)
        batches = [(opening, "frame"), ((self._ending,), "end")]  # each is reported, by its tag, when all of it is done
        host = deadline = metadata = credentials = None
        self._call = channel._channel.segregated_call(
            _NO_FLAGS, PLAY_METHOD.encode(), host, deadline, metadata, credentials, batches
        )

    def _turn(self, message: bytes) -> tuple[Any, Any]:
        return self._send(message, _NO_FLAGS), self._receive(_NO_FLAGS)

    def play(self, answer: Answer) -> Status:
        while (event := self._call.next_event()).tag != "end":
            frame = event.batch_operations[-1].message()
            if frame is None:  # the status comes next
                continue
            try:
                reply = answer(frame)
            except BaseException:
                self._call.operate((self._hang_up,), "hung up")
                raise
            self._call.operate(self._turn(reply), "frame")
        return Status(_CODES.get(self._ending.code(), grpc.StatusCode.UNKNOWN), self._ending.details())


def _play_through_threads(channel: grpc.Channel, hello: bytes, answer: Answer) -> Status:
    requests: SimpleQueue[bytes | None] = SimpleQueue()
    requests.put(hello)
    method: Any = channel.stream_stream(PLAY_METHOD)
    try:
        for frame in method(iter(requests.get, None)):
            requests.put(answer(frame))
    except grpc.RpcError as error:
        return Status(error.code(), error.details() or "")
    finally:
        requests.put(None)
    return Status(grpc.StatusCode.OK, "")
