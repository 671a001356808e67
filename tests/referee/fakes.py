"""Stand-ins for a match, the clock and a bot's connection, so that a real BotPlayer runs with no process or waiting."""

import asyncio
import contextlib
import functools

from arena.authoring.positions import positions
from arena.protocol.limits import Limits
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee.links.clock import TICK_S, Clock
from arena.referee.links.link import Link, Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.links.stream import Stream
from arena.referee.play import Question
from arena.referee.players.bot_player import BotPlayer

LIMITS = Limits(move=1.0, claim=3.0)


@functools.cache
def _view(kind):
    match, seat = next(positions(kind))
    return match.view(seat)


def question(number, *, vote=False, asker=None):
    """A decision whose id is `number`, in a match of its own whose id is 100 more."""
    view = _view("a vote on a claim" if vote else "a bid")
    return Question(id=number, match_id=100 + number, view=view, asker=asker)


def reply(*decision_ids, move_index=0):
    answers = [wire.Answer(decision_id=each, move_index=move_index) for each in decision_ids]
    return wire.PlayRequest(reply=wire.Reply(answers=answers)).SerializeToString()


async def settle():
    """Let every task run until it waits for the test. None needs nearly so many turns of the loop."""
    for _ in range(30):
        await asyncio.sleep(0)


class FakeCall:
    """The part of a gRPC call that a Stream uses."""

    def __init__(self):
        self.frames = []
        self.requests = asyncio.Queue()

    async def read(self):
        return await self.requests.get()

    async def write(self, data):
        self.frames.append(wire.PlayResponse.FromString(data).frame)

    def set_code(self, code):
        pass

    def set_details(self, details):
        pass


class FakeLink(Link):
    name = "fake"
    core = contextlib.nullcontext()

    def __init__(self, remote):
        self.quick_votes = False
        self.outlives_failures = remote
        self.reachable = asyncio.Event()  # a test clears it to keep the bot away
        self.reachable.set()
        self.calls = []
        self.unused_streams = 0
        self.can_connect = True
        self.returns_in_grace = False
        self._tasks = []

    async def connect(self, *, last_unused=False):
        if last_unused:
            self.unused_streams += 1
        await self.reachable.wait()
        if not self.can_connect:
            raise Unavailable("is gone")
        stream = Stream(wire.Hello(max_decisions=1024, quick_votes=self.quick_votes))
        self.calls.append(FakeCall())
        self._tasks.append(asyncio.create_task(stream.carry(self.calls[-1])))
        return stream

    async def drop(self, stream, failure):
        stream.close()
        return failure

    async def comes_back(self, within_s):
        return self.returns_in_grace

    async def close(self, wait_s):
        pass


class Rig(BotObserver):
    """A BotPlayer, with the test as its bot, its matches and its clock."""

    def __init__(self, limits=LIMITS, remote=False):
        self.moves = {}  # by decision id
        self.seconds = {}
        self.grace = {}
        self.forfeits = {}
        self.failures = []  # also those that cost no match
        self.link = FakeLink(remote)
        self._now = 0.0
        self._clock = Clock(lambda: self._now)
        self.player = BotPlayer(self.link, self._clock, limits, observer=self)
        self.serving = asyncio.create_task(self.player.serve())

    def answered(self, question, move, seconds):
        assert question.id not in self.moves
        self.moves[question.id] = move
        self.seconds[question.id] = seconds
        self.grace[question.id] = question.grace_s

    def failed(self, question, failure):
        assert question.id not in self.forfeits
        self.forfeits[question.id] = failure

    def bot_failed(self, failure, question):
        self.failures.append(failure)

    @property
    def frame(self):
        """The last one on the newest connection."""
        return self.link.calls[-1].frames[-1]

    @property
    def asked(self):
        return [decision.id for decision in self.frame.decisions]

    async def ask(self, *numbers, vote=False):
        for number in numbers:
            self.player.ask(question(number, vote=vote, asker=self))
        await settle()

    async def send(self, message):
        self.link.calls[-1].requests.put_nowait(message)
        await settle()

    async def answer(self, *decision_ids, move_index=0):
        await self.send(reply(*decision_ids, move_index=move_index))

    async def hang_up(self):
        await self.send(None)

    async def pass_time(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            self._now += TICK_S
            self._clock.tick()
        await settle()

    async def open_frame(self, *numbers):
        """A first frame holds one decision. After a quick answer to it, up to four share a frame."""
        await self.ask(99, *numbers)
        await self.answer(99)
        assert self.asked == list(numbers)
        del self.moves[99]
