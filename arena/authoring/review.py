"""Puts a stored bot's decisions to another bot, and finds where they differ."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from arena.competition.cases import Case
from arena.errors import ArenaError
from arena.game.moves import Move, Turn
from arena.game.record import FaultKind
from arena.game.replay import Replay
from arena.game.view import End, MatchResult, Phase, View
from arena.process.program import Program
from arena.protocol.limits import Limits
from arena.referee.links.observer import BotObserver
from arena.referee.play import Failure, Question, question_for
from arena.referee.players.bot_player import BotPlayer
from arena.referee.session import lone_session
from arena.text import indent, printable

_MATCHES_AT_ONCE = 32
_EXAMPLES = 3  # for each phase
_MOST_FAILURES = 30  # each restarts the bot
_FAREWELL_S = 1.0
_PHASES = [phase.name.lower() for phase in Phase if phase not in (Phase.UNKNOWN, Phase.OVER)]


@dataclass(frozen=True)
class Difference:
    order: int  # of its match, among those reviewed
    match: str
    decision: int
    view: View
    played: Move
    chosen: str  # a move, or how the bot failed
    note: str

    def to_json(self) -> dict[str, Any]:
        data = {"match": self.match, "decision": self.decision, "played": str(self.played), "chosen": self.chosen}
        return data | {"note": self.note} if self.note else data


@dataclass
class Review:
    """Decisions with only one legal move are not counted."""

    matches: int = 0
    failures: int = 0  # decisions at which the bot gave no legal move
    decisions: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_PHASES, 0)))  # by phase
    differed: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_PHASES, 0)))
    _examples: dict[str, list[Difference]] = field(default_factory=dict)

    @property
    def examples(self) -> list[Difference]:
        """The first few of each phase."""
        return [example for phase in _PHASES for example in self._examples.get(phase, [])]

    def count(self, view: View, difference: Difference | None) -> None:
        phase = view.phase.name.lower()
        self.decisions[phase] += 1
        if difference:
            self.differed[phase] += 1
            found = [*self._examples.get(phase, []), difference]
            self._examples[phase] = sorted(found, key=lambda each: (each.order, each.decision))[:_EXAMPLES]

    def to_json(self) -> dict[str, Any]:
        return {
            "matches": self.matches,
            "decisions": self.decisions.total(),
            "differed": self.differed.total(),
            "failures": self.failures,
            "by_phase": dict(self.differed),
            "examples": [example.to_json() for example in self.examples],
        }


class _Answer:
    """The asker of one decision."""

    def __init__(self) -> None:
        self.arrival: asyncio.Future[Move | Failure] = asyncio.Future()

    def answered(self, question: Question, move: Move, seconds: float) -> None:
        self._settle(move)

    def failed(self, question: Question, failure: Failure) -> None:
        self._settle(failure)

    def _settle(self, result: Move | Failure) -> None:
        if not self.arrival.done():
            self.arrival.set_result(result)


class _Reviewer:
    """Takes the bot through whole matches as they were played, for the sake of one that keeps state."""

    def __init__(self, player: BotPlayer) -> None:
        self._player = player
        self.review = Review()

    async def go_through(self, cases: Iterator[tuple[int, Case]]) -> None:
        for order, case in cases:
            if case.record.deals:
                await self._replay(order, case)
            self.review.matches += 1

    async def _replay(self, order: int, case: Case) -> None:
        record = case.record
        replay = Replay(record, [case.key] * len(record.seats))
        match = replay.match
        for deal in record.deals:
            for turn in deal.turns[1:]:  # the opening bid makes itself
                if turn.seat == case.seat:
                    await self._ask(order, case, replay, turn)
                finished = match.apply(turn.seat, turn.move)
                if finished and self._player.hears_deals:
                    self._player.tell(case.key, match.deal_result(finished, case.seat))
        end = End.FORFEIT if record.fault else record.end
        self._player.tell(case.key, MatchResult(case.seat, record.totals, record.places, end))

    async def _ask(self, order: int, case: Case, replay: Replay, turn: Turn) -> None:
        is_forced = len(replay.match.legal(case.seat)) == 1
        if is_forced and self._player.skips_forced_moves:
            return
        answer = _Answer()
        question = question_for(replay.match, case.seat, answer)
        self._player.ask(question)
        result = await answer.arrival
        if isinstance(result, Failure):
            self._count_failure(result, f"at decision {question.number} of {case.record.id}")
        if is_forced:
            return
        difference = None
        if result != turn.move:
            difference = Difference(
                order=order,
                match=case.record.id,
                decision=question.number,
                view=question.view,
                played=turn.move,
                chosen=f"nothing: it {result.detail}" if isinstance(result, Failure) else str(result),
                note=question.note,
            )
        self.review.count(question.view, difference)

    def _count_failure(self, failure: Failure, where: str) -> None:
        self.review.failures += 1
        output = indent(printable(failure.output))
        if failure.kind is FaultKind.WITHDRAWN:
            raise ArenaError(f"the bot {failure.detail}\n{output}".rstrip())
        if self.review.failures >= _MOST_FAILURES:
            raise ArenaError(f"the bot keeps failing; {where} it {failure.detail}\n{output}".rstrip())


def review(program: Program, cases: Iterable[Case], limits: Limits) -> Review:
    return asyncio.run(_review(program, enumerate(cases), limits))


async def _review(program: Program, cases: Iterator[tuple[int, Case]], limits: Limits) -> Review:
    async with lone_session(program, limits, BotObserver()) as session:
        player = session.player
        reviewer = _Reviewer(player)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(player.serve())
                await asyncio.gather(*(reviewer.go_through(cases) for _ in range(_MATCHES_AT_ONCE)))
                player.leave()
        except* ArenaError as errors:
            raise errors.exceptions[0] from None
        finally:
            await session.link.close(wait_s=_FAREWELL_S)
    return reviewer.review
