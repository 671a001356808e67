"""Says Hello, and answers its first frame with three messages of 20 MiB."""

import os
import queue

import grpc

from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD
from arena.protocol.v1 import referee_pb2 as wire

ADDRESS = os.environ["ARENA_ADDRESS"]
HELLO = wire.Hello(protocol_version=1, token=os.environ["ARENA_TOKEN"], max_decisions=1024)

requests = queue.SimpleQueue()
requests.put(wire.PlayRequest(hello=HELLO).SerializeToString())
channel = grpc.insecure_channel(ADDRESS, CHANNEL_OPTIONS)
frames = channel.stream_stream(PLAY_METHOD)(iter(requests.get, None))
next(frames)
for _ in range(3):
    requests.put(bytes(20 * 2**20))
next(frames, None)
