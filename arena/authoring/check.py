"""Takes a bot through the handshake, every kind of decision, and whole matches."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from arena.authoring.positions import ANY_CONTEST, DECISION_KINDS, Contest, decision_kinds, plausible_move, positions
from arena.build.advice import with_advice
from arena.build.cache import Caching, Holds
from arena.build.entry import UNUSABLE
from arena.build.prepare import allowances, copy_as_entered, needs_build, origins, prepare
from arena.build.steps import BuildError
from arena.errors import InputError
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.rules import Rules
from arena.game.view import DealResult, MatchResult
from arena.intake.snapshot import packing_allowances
from arena.intake.source import Source
from arena.process.program import Program
from arena.protocol.limits import Limits
from arena.referee.links.link import Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.play import Failure, Play, Player, Question, question_for
from arena.referee.players.bot_player import BotPlayer
from arena.referee.session import lone_session
from arena.sandbox.sandbox import Sandbox
from arena.text import count, duration, indent

_SETTLE_S = 0.02  # a second answer follows the first by less than this
_POLL_S = 0.001
_MANY_DECISIONS = 24
_TARGET = 500  # points: the matches are kept short
_DEAL_LIMIT = 8


class Stage(Enum):
    FILES = auto()
    BUILD = auto()
    START = auto()
    PLAY = auto()


@dataclass(frozen=True)
class Step:
    name: str
    stage: Stage
    seconds: float
    passed: bool
    outcome: str
    evidence: str = ""
    allowances: tuple[str, ...] = ()  # what Arena put right by itself, in words
    connections: tuple[str, ...] = ()  # the log of those that a sandboxed build made
    network_was_down: bool = False  # so that the failure says nothing of the bot
    decision_s: float = 0.0  # the bot's mean, over all the steps so far


class _Task(NamedTuple):
    """A step that is still to be taken."""

    name: str
    run: Callable[[], Awaitable[str]]
    only_for: Rules | None = None  # a preset that nobody asked for: a failure then gives only a note
    stage: Stage = Stage.PLAY


class _StepFailed(Exception):
    def __init__(self, outcome: str, evidence: str) -> None:
        super().__init__(outcome)
        self.outcome = outcome
        self.evidence = evidence


class _Opponent:
    """A player in this process."""

    hears_deals = False
    skips_forced_moves = False

    def __init__(self) -> None:
        self._rng = Random(0)

    def ask(self, question: Question) -> None:
        move = plausible_move(question.view, self._rng)
        asyncio.get_running_loop().call_soon(question.asker.answered, question, move, 0.0)

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        pass


class _MoveCollector:
    """The asker of decisions that belong to no running match."""

    def __init__(self) -> None:
        self.moves: list[Move] = []

    def answered(self, question: Question, move: Move, seconds: float) -> None:
        self.moves.append(move)

    def failed(self, question: Question, failure: Failure) -> None:
        pass  # `_FirstFailure` has heard of it


class _FirstFailure(BotObserver):
    """Keeps the first thing that goes wrong, also if it would cost no match."""

    def __init__(self, program: Program) -> None:
        self.error: _StepFailed | None = None
        self._program = program

    def bot_withdrawn(self, error: Unavailable) -> None:
        self._keep(error.reason, evidence=f"command  {self._program}", output=error.output)

    def bot_failed(self, failure: Failure, question: Question | None) -> None:
        position = str(question.view) if question else "No decision was open."
        evidence = f"{position}\nanswer   {failure.answer or 'none'}"
        self._keep(f"{failure.kind}: it {failure.detail}", evidence=evidence, output=failure.output)

    def _keep(self, outcome: str, *, evidence: str, output: str) -> None:
        if self.error is None:
            shown = indent(output or "(none)")
            self.error = _StepFailed(outcome, f"{evidence}\nIts last output:\n{shown}")


class _Checker:
    """Each step returns its outcome in words, or raises `_StepFailed`."""

    def __init__(self, player: BotPlayer, first_failure: _FirstFailure, contest: Contest) -> None:
        self._contest = contest
        self._first_failure = first_failure
        self._player = player
        self._serving = asyncio.create_task(player.serve(eager=True))

    def tasks(self) -> list[_Task]:
        """Those that the bot may fail come after the others, since any failure ends the check."""
        contest = self._contest

        def under(rules: Rules, name: str, run: Callable[[], Awaitable[str]]) -> _Task:
            return _Task(name, run, only_for=None if contest.insists_on(rules) else rules)

        play = [
            under(DECISION_KINDS[kind].rules, kind, partial(self._decide_one, kind)) for kind in decision_kinds(contest)
        ]
        play.append(_Task("many decisions at once", self._decide_many))
        for rules in contest.rule_sets:
            play.append(under(rules, f"{rules.preset} matches", partial(self._play_matches, rules)))
        play.sort(key=lambda task: task.only_for is not None)
        return [
            _Task("handshake", self._handshake, stage=Stage.START),
            *play,
            _Task("the last results", self._deliver_last_results),
        ]

    def close(self) -> None:
        self._serving.cancel()

    async def _wait_until(self, done: Callable[[], bool]) -> None:
        while not self._first_failure.error and not done():
            await asyncio.sleep(_POLL_S)
        await asyncio.sleep(_SETTLE_S)
        while not self._first_failure.error and self._player.recovering:
            await asyncio.sleep(_POLL_S)
        if self._first_failure.error:
            raise self._first_failure.error

    async def _handshake(self) -> str:
        await self._wait_until(lambda: self._player.stream is not None)
        assert self._player.stream is not None
        return f"takes {count(self._player.stream.max_decisions, 'decision')} a frame"

    async def _decide_one(self, kind: str) -> str:
        (move,) = await self._ask([next(positions(kind, self._contest))])
        return str(move)

    async def _decide_many(self) -> str:
        # The first position of this kind has been asked already, and no decision may come twice.
        later_positions = islice(positions("following with trumps", self._contest), _MANY_DECISIONS - 1, None)
        moves = await self._ask(list(islice(later_positions, _MANY_DECISIONS)))
        return f"{len(moves)} answers"

    async def _ask(self, decisions: list[tuple[Match, int]]) -> list[Move]:
        collector = _MoveCollector()
        for match, seat in decisions:
            self._player.ask(question_for(match, seat, collector))
        await self._wait_until(lambda: len(collector.moves) == len(decisions))
        return collector.moves

    async def _play_matches(self, rules: Rules) -> str:
        rules = replace(rules, target=min(rules.target, _TARGET), deal_limit=min(rules.deal_limit, _DEAL_LIMIT))
        seat_counts = self._contest.seat_counts
        finished: list[Play] = []
        for seats in seat_counts:
            opponent = _Opponent()
            players: list[Player] = [self._player, *(opponent for _ in range(seats - 1))]
            match = Match.from_key(rules, seats, f"{rules.preset} {seats}".encode())
            Play(match, players, on_finished=finished.append).start()
        await self._wait_until(lambda: len(finished) == len(seat_counts))
        think_times = [play.times[0] for play in finished]
        decisions = sum(each.decisions for each in think_times)
        mean_s = sum(each.seconds for each in think_times) / decisions
        longest_s = max(each.longest for each in think_times)
        return f"{decisions} decisions, mean {duration(mean_s)}, longest {duration(longest_s)}"

    async def _deliver_last_results(self) -> str:
        self._player.leave()
        await self._wait_until(self._serving.done)
        return "taken"


def _failed_build(began: float, *, outcome: str, evidence: str, network_was_down: bool = False) -> Step:
    seconds = time.monotonic() - began
    return Step("build", Stage.BUILD, seconds, False, outcome, evidence, network_was_down=network_was_down)


async def _take(task: _Task) -> Step:
    began = time.monotonic()
    try:
        outcome = await task.run()
    except _StepFailed as failure:
        seconds = time.monotonic() - began
        if rules := task.only_for:
            note = f"it is not ready for the {rules.preset} rules; to see why, add --rules {rules.preset}"
            return Step(task.name, task.stage, seconds, passed=True, outcome="not required", allowances=(note,))
        return Step(task.name, task.stage, seconds, passed=False, outcome=failure.outcome, evidence=failure.evidence)
    return Step(task.name, task.stage, max(time.monotonic() - began - _SETTLE_S, 0), passed=True, outcome=outcome)


async def _run_steps(program: Program, limits: Limits, contest: Contest, report: Callable[[Step], None]) -> None:
    first_failure = _FirstFailure(program)
    async with lone_session(program, limits, first_failure, max_starts=1) as session:
        with closing(_Checker(session.player, first_failure, contest)) as checker:
            for task in checker.tasks():
                step = await _take(task)
                player = session.player
                report(replace(step, decision_s=player.seconds_taken / max(player.decisions_answered, 1)))
                if first_failure.error:
                    return


def check_bot(
    source: Source,
    limits: Limits,
    on_step: Callable[[Step], None] = lambda step: None,
    *,
    contest: Contest = ANY_CONTEST,
    sandbox: Sandbox | None = None,
    incremental: bool = False,
) -> list[Step]:
    """The steps that the bot took, copied and built as a tournament would. Only the last can have failed.

    An `incremental` check may build on the last check of the same folder, unless it is sandboxed.
    """
    steps: list[Step] = []

    def report(step: Step) -> None:
        if not step.passed:
            step = replace(step, evidence=with_advice(step.evidence, Path(home, "bot")))
        steps.append(step)
        on_step(step)

    if sandbox and source.is_copied:
        sandbox = replace(sandbox, hidden=(*sandbox.hidden, source.location))
    with tempfile.TemporaryDirectory(prefix="arena-") as home, closing(Holds()) as holds:
        caching = Caching(holds=holds, draft_of=source.location if incremental else None)
        began = time.monotonic()
        try:
            program = _get_ready(source, Path(home), sandbox, caching, report)
        except BuildError as error:
            down = error.network_was_down
            report(_failed_build(began, outcome=error.reason, evidence=error.details, network_was_down=down))
        except InputError as error:
            evidence = str(error).replace(str(Path(home, "bot")), source.location)
            report(_failed_build(began, outcome=UNUSABLE, evidence=evidence))
        else:
            asyncio.run(_run_steps(program, limits, contest, report))
    return steps


def _get_ready(
    source: Source, home: Path, sandbox: Sandbox | None, caching: Caching, report: Callable[[Step], None]
) -> Program:
    began = time.monotonic()
    copy = copy_as_entered(source, home / "bot")
    made = allowances(copy, sandboxed=sandbox is not None)
    if source.kind == "folder":
        made = [*packing_allowances(Path(source.location)), *made]
    if made:
        outcome = f"copied, with {count(len(made), 'allowance')}"
        report(
            Step("files", Stage.FILES, time.monotonic() - began, passed=True, outcome=outcome, allowances=tuple(made))
        )
    began = time.monotonic()
    program = prepare(copy, home / "build", sandbox, caching)
    if needs_build(copy):
        connections = tuple(line for origin in origins(program) for line in origin.connections)
        report(
            Step("build", Stage.BUILD, time.monotonic() - began, passed=True, outcome="built", connections=connections)
        )
    return program
