"""Sends two messages of 250 MiB at once without its token, and gives up."""

import os
import sys

import grpc

from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD

ADDRESS = os.environ["ARENA_ADDRESS"]
CALLS = 2

message = bytes(250 * 2**20)
channel = grpc.insecure_channel(ADDRESS, CHANNEL_OPTIONS)
calls = [channel.stream_stream(PLAY_METHOD)(iter([message]), timeout=20) for _ in range(CALLS)]
sys.exit(", ".join(call.code().name for call in calls))
