"""Puts a stored bot's decisions to another bot, and finds where they differ and what that cost."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from arena.authoring.losses import SECOND_OPINIONS, Judgement, Losses, Values, better_move, confirmed_loss, mean_values
from arena.competition.cases import Case
from arena.errors import ArenaError
from arena.game.match import SEED_MASK, Match
from arena.game.moves import Move
from arena.game.record import FaultKind
from arena.game.replay import Replay
from arena.game.view import End, MatchResult, Phase, View
from arena.process.program import Program
from arena.referee.links.host import open_host
from arena.referee.links.observer import BotObserver
from arena.referee.play import Failure, Question, question_for
from arena.referee.players.bot_player import BotPlayer
from arena.referee.session import Session
from arena.store.reviews import keep_review
from arena.text import indent, printable

_MATCHES_AT_ONCE = 32
_EXAMPLES = 3  # for each phase
_MOST_FAILURES = 30  # each restarts the bot
_FAREWELL_S = 1.0
_FRESH_SEEDS = 0x9E3779B97F4A7C15  # any odd number would do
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
    progress: float = 0.0  # in matches, with the parts of those that are under way
    failures: int = 0  # decisions at which the bot gave no legal move
    decisions: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_PHASES, 0)))  # by phase
    differed: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_PHASES, 0)))
    losses: Losses = field(default_factory=Losses)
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
            **(self.losses.to_json(_PHASES) if self.losses.judged else {}),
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


@dataclass(frozen=True, kw_only=True)
class Commission:
    """What is to be reviewed, and where the findings go."""

    cases: Sequence[Case]
    reviewer: str  # its name
    key: str  # of the review, under which replays find it
    cores: int
    on_progress: Callable[[float], None] = lambda _matches_done: None


class _Reviewer:
    """Takes the bot through whole matches as they were played, for the sake of one that keeps state."""

    def __init__(self, player: BotPlayer, commission: Commission, review: Review) -> None:
        self._player = player
        self._commission = commission
        self.review = review

    async def go_through(self, cases: Iterator[tuple[int, Case]]) -> None:
        for order, case in cases:
            judgements = await self._replay(order, case) if case.record.deals else []
            self.review.matches += 1
            self.review.losses.add_match(case.record, case.seat, judgements)
            if judgements:
                keep_review(self._commission.key, case.record, _for_the_replay(judgements, self._commission.reviewer))
            self._advance(0 if case.record.deals else 1)

    def _advance(self, matches: float) -> None:
        self.review.progress += matches
        self._commission.on_progress(self.review.progress)

    async def _replay(self, order: int, case: Case) -> list[Judgement]:
        record = case.record
        match = Replay(record, [case.key] * len(record.seats)).match
        judgements = []
        for deal in record.deals:
            for turn in deal.turns[1:]:  # the opening bid makes itself
                if turn.seat == case.seat and (judgement := await self._examine(order, case, match, turn.move)):
                    judgements.append(judgement)
                finished = match.apply(turn.seat, turn.move)
                if finished and self._player.hears_deals:
                    self._player.tell(case.key, match.deal_result(finished, case.seat))
            self._advance(1 / len(record.deals))
        end = End.FORFEIT if record.fault else record.end
        self._player.tell(case.key, MatchResult(case.seat, record.totals, record.places, end))
        return judgements

    async def _ask(self, case: Case, match: Match, opinion: int = 0) -> tuple[Question, Move | Failure]:
        """The first opinion has the seed that the stored bot had."""
        answer = _Answer()
        question = question_for(match, case.seat, answer)
        question.view = replace(question.view, seed=(question.view.seed + opinion * _FRESH_SEEDS) & SEED_MASK)
        question.values = {}
        self._player.ask(question)
        result = await answer.arrival
        if isinstance(result, Failure):
            self._count_failure(result, f"at decision {question.number} of {case.record.id}")
        return question, result

    async def _examine(self, order: int, case: Case, match: Match, played: Move) -> Judgement | None:
        """None unless the bot gives the move that was played a value."""
        is_forced = len(match.legal(case.seat)) == 1
        if is_forced and self._player.skips_forced_moves:
            return None
        question, result = await self._ask(case, match)
        if is_forced:
            return None
        difference = Difference(
            order=order,
            match=case.record.id,
            decision=question.number,
            view=question.view,
            played=played,
            chosen=f"nothing: it {result.detail}" if isinstance(result, Failure) else str(result),
            note=question.note,
        )
        self.review.count(question.view, difference if result != played else None)
        if not question.values or played not in question.values:
            return None

        second_opinions: list[Values] = []
        loss = 0.0
        if better := better_move(question.values, played):
            for opinion in range(1, 1 + SECOND_OPINIONS):
                again, _result = await self._ask(case, match, opinion)
                second_opinions.append(again.values or {})
            loss = confirmed_loss(second_opinions, played, better)
        return Judgement(
            match=case.record.id,
            decision=question.number,
            move=len(question.view.history),
            view=question.view,
            played=played,
            best=better if better and loss else played,
            values=mean_values(second_opinions, played) or mean_values([question.values], played),
            loss=loss,
        )

    def _count_failure(self, failure: Failure, where: str) -> None:
        self.review.failures += 1
        output = indent(printable(failure.output))
        if failure.kind is FaultKind.WITHDRAWN:
            raise ArenaError(f"the bot {failure.detail}\n{output}".rstrip())
        if self.review.failures >= _MOST_FAILURES:
            raise ArenaError(f"the bot keeps failing; {where} it {failure.detail}\n{output}".rstrip())


def _for_the_replay(judgements: Sequence[Judgement], reviewer: str) -> dict[str, Any]:
    decisions = {
        each.decision: {
            "played": str(each.played),
            "best": str(each.best),
            "loss": round(each.loss, 1),
            "values": [(str(move), round(value, 1)) for move, value in each.values.items()],
        }
        for each in judgements
    }
    return {"reviewer": reviewer, "seat": judgements[0].view.seat, "decisions": decisions}


async def review(program: Program, commission: Commission) -> Review:
    """A copy of the bot runs on each core, and takes whole matches."""
    found = Review()
    cases = enumerate(commission.cases)
    copies = min(commission.cores, len(commission.cases))
    async with open_host(cores=copies) as host:
        sessions = [Session(host, program, commission.cases[0].limits, BotObserver()) for _ in range(copies)]
        reviewers = [_Reviewer(session.player, commission, found) for session in sessions]
        try:
            async with asyncio.TaskGroup() as tasks:
                for session in sessions:
                    tasks.create_task(session.player.serve())
                await asyncio.gather(*(each.go_through(cases) for each in reviewers * _MATCHES_AT_ONCE))
                for session in sessions:
                    session.player.leave()
        except* (ArenaError, OSError) as errors:
            raise errors.exceptions[0] from None
        finally:
            await asyncio.gather(*(session.link.close(wait_s=_FAREWELL_S) for session in sessions))
    return found
