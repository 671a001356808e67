"""Takes a bot through the handshake, every kind of decision, and whole matches."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from arena.authoring.positions import KINDS, plausible_move, positions
from arena.errors import InputError
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.rules import PRESETS, SEAT_COUNTS, Rules
from arena.game.view import DealResult, MatchResult
from arena.launcher.build import BuildError
from arena.launcher.prepare import needs_build, prepare
from arena.launcher.program import Program
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import Source
from arena.protocol.limits import Limits
from arena.referee.bot_player import BotPlayer
from arena.referee.launched import LaunchedLink
from arena.referee.link import Unavailable
from arena.referee.play import Failure, Play, Player, Question
from arena.referee.venue import Venue, open_venue
from arena.text import count, duration, indent

_SETTLE_S = 0.02  # a second answer follows the first by less than this
_MANY, _DEALS = 24, 8


@dataclass(frozen=True)
class Step:
    name: str
    seconds: float
    passed: bool
    outcome: str
    evidence: str = ""


class _Failed(Exception):
    def __init__(self, outcome: str, evidence: str) -> None:
        super().__init__(outcome)
        self.outcome, self.evidence = outcome, evidence


class _Sparring:
    """An opponent in this process."""

    hears_deals = False

    def __init__(self) -> None:
        self._rng = Random(0)

    def ask(self, question: Question) -> None:
        asyncio.get_running_loop().call_soon(
            question.asker.answered, question, plausible_move(question.view, self._rng), 0
        )

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        pass


class _Examiner:
    def __init__(self, venue: Venue, program: Program, limits: Limits) -> None:
        self._program = program
        self.link = LaunchedLink(venue, program, limits.start, lambda _output: None, starts=1)
        self._player = BotPlayer(self.link, venue.clock, limits, self._unavailable, self._troubled)
        self._trouble: _Failed | None = None
        self._moves: list[Move] = []

    def steps(self) -> dict[str, Callable[[], Awaitable[str]]]:
        return {
            "handshake": self._handshake,
            **{kind: partial(self._decide, kind, 1) for kind in KINDS},
            "many decisions at once": partial(self._decide, "following with trumps", _MANY),
            **{f"{preset} matches": partial(self._matches, preset) for preset in PRESETS},
            "the last results": self._goodbye,
        }

    def answered(self, question: Question, move: Move, seconds: float) -> None:
        self._moves.append(move)

    def failed(self, question: Question, failure: Failure) -> None:
        pass  # `_troubled` has heard of it

    def _unavailable(self, error: Unavailable) -> None:
        output = indent(error.output or "(none)")
        self._trouble = self._trouble or _Failed(error.reason, f"command  {self._program}\nIts last output:\n{output}")

    def _troubled(self, failure: Failure, question: Question | None) -> None:
        position = str(question.view) if question else "No decision was open."
        evidence = (
            f"{position}\nanswer   {failure.answer or 'none'}\nIts last output:\n{indent(failure.output or '(none)')}"
        )
        self._trouble = self._trouble or _Failed(f"{failure.kind}: it {failure.detail}", evidence)

    async def _until(self, done: Callable[[], object]) -> None:
        while not self._trouble and not done():
            await asyncio.sleep(0.001)
        await asyncio.sleep(_SETTLE_S)
        while not self._trouble and self._player.recovering:
            await asyncio.sleep(0.001)
        if self._trouble:
            raise self._trouble

    async def _handshake(self) -> str:
        self.serving = asyncio.create_task(self._player.serve(eager=True))
        await self._until(lambda: self._player.stream)
        assert self._player.stream is not None
        return f"takes {count(self._player.stream.max_decisions, 'decision')} a frame"

    async def _decide(self, kind: str, number: int) -> str:
        self._moves = []
        for match, seat in islice(positions(kind), number - 1, 2 * number - 1):
            self._player.ask(Question(match.decision_id(seat), match.keys[seat], match.view(seat), self))
        await self._until(lambda: len(self._moves) == number)
        return str(self._moves[0]) if number == 1 else f"{number} answers"

    async def _matches(self, preset: str) -> str:
        finished: list[Play] = []
        for seats in SEAT_COUNTS:
            players: list[Player] = [self._player, *[_Sparring()] * (seats - 1)]
            match = Match.from_key(Rules.of(preset, target=500, deal_limit=_DEALS), seats, f"{preset} {seats}".encode())
            Play(match, players, finished.append).start()
        await self._until(lambda: len(finished) == len(SEAT_COUNTS))
        times = [play.times[0] for play in finished]
        decisions = sum(time.decisions for time in times)
        mean, longest = sum(time.seconds for time in times) / decisions, max(time.longest for time in times)
        return f"{decisions} decisions, mean {duration(mean)}, longest {duration(longest)}"

    async def _goodbye(self) -> str:
        self._player.leave()
        await self._until(self.serving.done)
        return "taken"


async def _examine(program: Program, limits: Limits, report: Callable[[Step], None]) -> bool:
    async with open_venue(cores=1) as venue:
        examiner = _Examiner(venue, program, limits)
        try:
            for name, step in examiner.steps().items():
                began = time.monotonic()
                try:
                    outcome = await step()
                except _Failed as failure:
                    report(Step(name, time.monotonic() - began, False, failure.outcome, failure.evidence))
                    return False
                report(Step(name, max(time.monotonic() - began - _SETTLE_S, 0), True, outcome))
            return True
        finally:
            examiner.serving.cancel()
            await examiner.link.close(0)


def check_bot(
    source: Source,
    limits: Limits,
    report: Callable[[Step], None],
    workshop: Path | None = None,
    sandbox: Sandbox | None = None,
) -> bool:
    """Stops at the first step that fails."""
    began = time.monotonic()
    try:
        program = prepare(source, workshop, sandbox)
    except BuildError as error:
        report(Step("build", time.monotonic() - began, False, error.reason, error.details))
        return False
    except InputError as error:
        report(Step("build", time.monotonic() - began, False, "is not a usable bot", str(error)))
        return False
    if needs_build(source):
        report(Step("build", time.monotonic() - began, True, "built"))
    return asyncio.run(_examine(program, limits, report))
