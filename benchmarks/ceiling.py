"""The decisions a second that Python gRPC carries with no game at all.

One referee on each of two cores, each with four bot processes and 256 matches in flight. Each decision is a message of
about 140 bytes, built afresh; a bot answers with a random legal index.
"""

import asyncio
import os
import random
import subprocess
import sys
import time
from queue import SimpleQueue
from typing import Any

import grpc

from arena.protocol import CHANNEL_OPTIONS
from arena.protocol.v1.referee_pb2 import Frame, Reply

IN_FLIGHT = 256  # matches
SEATS = 4
WARM_UP_S = 0.5
MEASURED_S = 15.0
_SELF = [sys.executable, "-m", "benchmarks.ceiling"]


class IdleReferee:
    """Passes each match round the table, and never looks at an answer."""

    def __init__(self) -> None:
        self.answered = 0
        self.seated = 0
        self.over = False
        self._frames = [Frame() for _ in range(SEATS)]
        self._work = [asyncio.Event() for _ in range(SEATS)]

    def ask(self, seat: int, match: int) -> None:
        view: Any = self._frames[seat].decisions.add(id=match, match_id=match, seed=self.answered).view
        view.seat, view.contract, view.trump = seat, 120, 2
        view.hand.extend([1, 4, 7, 9, 12, 15, 20, 23])
        view.shown.extend([2, 3, 5, 6, 8, 10, 11, 13, 14, 16, 17, 18])
        view.points.extend([340, 120, 610, 880])
        view.sheet.rules.preset = "x" * 54
        for card in (1, 4, 7):
            view.legal.add(kind=8, card=card)
        self._work[seat].set()

    def stop(self) -> None:
        self.over = True
        for work in self._work:
            work.set()

    async def play(self, _requests: object, call: Any) -> None:
        seat = self.seated
        self.seated += 1
        while await self._work[seat].wait() and not self.over:
            self._work[seat].clear()
            frame, self._frames[seat] = self._frames[seat], Frame()
            await call.write(frame.SerializeToString())
            for answer in Reply.FromString(await call.read()).answers:
                self.answered += 1
                self.ask((seat + 1) % SEATS, answer.decision_id)


async def _referee() -> float:
    referee = IdleReferee()
    method: Any = {"Play": grpc.stream_stream_rpc_method_handler(referee.play)}
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler("Idle", method)])
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    bots = [subprocess.Popen([*_SELF, "bot", address]) for _ in range(SEATS)]
    async with asyncio.timeout(30):
        while referee.seated < SEATS:
            await asyncio.sleep(0.05)
    for match in range(IN_FLIGHT):
        referee.ask(match % SEATS, match)
    await asyncio.sleep(WARM_UP_S)
    answered = referee.answered
    began = time.perf_counter()
    await asyncio.sleep(MEASURED_S)
    rate = (referee.answered - answered) / (time.perf_counter() - began)
    referee.stop()
    await server.stop(2)
    for bot in bots:
        bot.wait()
    return rate


def _bot(address: str) -> None:
    outbox: SimpleQueue[bytes | None] = SimpleQueue()
    play: Any = grpc.insecure_channel(address, CHANNEL_OPTIONS).stream_stream("/Idle/Play")
    for frame in play(iter(outbox.get, None)):
        reply = Reply()
        for decision in Frame.FromString(frame).decisions:
            reply.answers.add(decision_id=decision.id, move_index=random.randrange(len(decision.view.legal)))
        outbox.put(reply.SerializeToString())


def ceiling() -> float:
    referees = [subprocess.Popen([*_SELF, "referee", str(core)], stdout=subprocess.PIPE) for core in range(2)]
    return sum(float(referee.communicate()[0]) for referee in referees)


if __name__ == "__main__":
    role, argument = sys.argv[1:] or ("", "")
    if role == "bot":
        _bot(argument)
    elif role == "referee":
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[int(argument)]])
        print(asyncio.run(_referee()))
    else:
        print(f"{ceiling():,.0f} decisions/s")
