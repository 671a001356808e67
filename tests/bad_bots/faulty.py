"""Plays the first legal move, but misbehaves at its first card in every EVERY-th match.

Usage: faulty.py FAULT [EVERY]. It speaks the protocol itself, as a bot in another language would.
"""

import os
import queue
import signal
import sys
import time

import grpc

from arena.protocol import PLAY_METHOD
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as wire

FAULT = sys.argv[1]
EVERY = int(sys.argv[2]) if len(sys.argv) > 2 else 1
requests = queue.SimpleQueue()


def misbehave(reply, answer, limit_s):
    """Returns the messages to send instead of the reply."""
    print(f"about to be bad: {FAULT}", file=sys.stderr)
    match FAULT:
        case "crash":
            raise RuntimeError("the cards are on fire")
        case "segfault":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "hang":
            time.sleep(1000)
        case "freeze":  # stops reading, at the level of the socket
            os.kill(os.getpid(), signal.SIGSTOP)
        case "late":
            time.sleep(limit_s * 1.3)
        case "illegal":
            answer.move_index = 99
        case "stranger":
            answer.decision_id = 12345
        case "echo":
            reply.answers.append(answer)
        case "silent":
            del reply.answers[-1]
        case "garbage":
            return [b"\xff\xfe not protobuf"]
        case "huge":
            return [bytes(20 * 2**20)]
    message = wire.PlayRequest(reply=reply).SerializeToString()
    return [message, message] if FAULT == "twice" else [message]


def respond(frame):
    reply = wire.Reply()
    for decision in frame.decisions:
        view = decision.view
        full_hand = 12 if len(view.sheet.seats) == 2 else 8
        first_card = view.phase == game.PHASE_TRICKS and len(view.hand) == full_hand
        due = first_card and decision.match_id % EVERY == 0
        if due and reply.answers and FAULT in ("twice", "silent"):
            break  # these concern a whole reply, so they wait until the decision heads a frame
        answer = reply.answers.add(decision_id=decision.id)
        if due:
            return misbehave(reply, answer, frame.time_limit_ms / 1000)
    return [wire.PlayRequest(reply=reply).SerializeToString()]


hello = wire.Hello(protocol_version=1, token=os.environ["ARENA_TOKEN"], max_decisions=1024)
requests.put(wire.PlayRequest(hello=hello).SerializeToString())
channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"])
for data in channel.stream_stream(PLAY_METHOD)(iter(requests.get, None)):
    for message in respond(wire.PlayResponse.FromString(data).frame):
        requests.put(message)
