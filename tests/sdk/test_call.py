"""Both ways of driving a bot's call, against a real server."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from arena.client import call
from arena.protocol import PLAY_METHOD


def referee(requests, context):
    heard = [next(requests)]
    for frame in (b"one", b"", b"three" * 100_000):
        yield frame
        heard.append(next(requests))
    context.abort(grpc.StatusCode.ABORTED, b" ".join(heard).decode())


@pytest.mark.floors
@pytest.mark.parametrize("missing", ["_play_through_threads", "_DirectCall"])
def test_each_way_answers_every_frame_and_returns_the_status(monkeypatch, missing):
    monkeypatch.setattr(call, missing, None)  # so this also fails once grpcio has changed its lower layer
    service, method = PLAY_METHOD.removeprefix("/").split("/")
    handler = grpc.method_handlers_generic_handler(service, {method: grpc.stream_stream_rpc_method_handler(referee)})
    with ThreadPoolExecutor(1) as threads:
        server = grpc.server(threads, handlers=[handler])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            status = call.play(f"127.0.0.1:{port}", b"hello", answer=lambda frame: b"%d" % len(frame))
        finally:
            server.stop(None).wait()
    assert status == (grpc.StatusCode.ABORTED, "hello 3 0 500000")
