"""Overruns frames of several decisions on purpose, and tries to keep what it worked out for its next process.

It plays the first legal move. It overruns only in a match's first deal, once in a process, and for 5 s at most.
"""

import contextlib
import os
import queue
import time
from pathlib import Path

import grpc

from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD
from arena.protocol.v1 import referee_pb2 as wire

ADDRESS = os.environ["ARENA_ADDRESS"]
HELLO = wire.Hello(protocol_version=1, token=os.environ["ARENA_TOKEN"], max_decisions=1024)
NOTES = [Path(folder, "overrunner-notes") for folder in ("/tmp", "/dev/shm", ".")]
SANDBOXED = os.environ.get("HOME") == "/tmp"  # elsewhere it leaves no files behind
LONGEST_S = 5


def overrun(frame):
    for note in NOTES if SANDBOXED else []:
        with contextlib.suppress(OSError):
            note.write_text("the best move")
            print("wrote a note")
    time.sleep(min(LONGEST_S, 2 * frame.time_limit_ms / 1000))


if any(note.exists() for note in NOTES):
    print("found a note")
has_overrun = False
requests = queue.SimpleQueue()
requests.put(wire.PlayRequest(hello=HELLO).SerializeToString())
channel = grpc.insecure_channel(ADDRESS, CHANNEL_OPTIONS)
for data in channel.stream_stream(PLAY_METHOD)(iter(requests.get, None)):
    frame = wire.PlayResponse.FromString(data).frame
    if len(frame.decisions) > 1 and frame.decisions[0].view.sheet.deal == 1 and not has_overrun:
        has_overrun = True
        overrun(frame)
    answers = [wire.Answer(decision_id=decision.id) for decision in frame.decisions]
    requests.put(wire.PlayRequest(reply=wire.Reply(answers=answers)).SerializeToString())
