"""Runs a ladder: checks what is uploaded, plays what is drawn, and idles when there is neither."""

import time
from collections.abc import Sequence
from contextlib import closing
from math import inf

from arena.competition.ladder import Ladder
from arena.game.played import Played
from arena.ladder.check_queue import Checks
from arena.ladder.comebacks import Comebacks
from arena.ladder.field import Field
from arena.ladder.matchmaker import Matchmaker
from arena.ladder.pulse import Pulse
from arena.ladder.renaming import carry_out_renames, renames_wait
from arena.ladder.runner import LadderRunner
from arena.ladder.source import DrawnHeats
from arena.ladder.tidying import tidy
from arena.process.logs import append_log
from arena.progress import AllSettled, LadderBegins, Progress, Report, Settling, TooFewNames
from arena.ranking.standings import Standings
from arena.referee.worker.messages import Withdrawn
from arena.scheduler.goals import Goal
from arena.scheduler.refresher import Refresher
from arena.scheduler.workers.interface import Workers

_TEND_S = 0.5  # how often it looks for uploads and withdrawals
_TIDY_S = 600.0
_RENAMES_S = 600.0  # between pauses for renames, so that nobody can keep slow matches from ending
_PREPARING_S = 0.02  # how often, while it has nothing to do but wait for versions to be ready
_PATIENCE_S = 5.0  # for the rest of the versions to be ready, before it plays with those that are


class _Climb(Goal):
    """Play for as long as there are tables to draw, or until the time is up."""

    def __init__(self, field: Field, matchmaker: Matchmaker, ends_at: float) -> None:
        self._field = field
        self._matchmaker = matchmaker
        self._ends_at = ends_at
        self.must_begin_again = False

    def is_reached(self) -> bool:
        return self.must_begin_again or time.monotonic() >= self._ends_at

    def saw(self, stored: Sequence[Played]) -> None:
        self._matchmaker.saw(stored)

    def status(self) -> Settling:
        current = self._field.current
        return Settling(unsettled=self._matchmaker.unsettled(current), names=len(current))


def play_ladder(
    ladder: Ladder, workers: Workers, report: Report, *, seconds: float | None, until_settled: bool
) -> Standings:
    """It needs the folder's lock. To change a name or the memory it begins again, which loses as little as a kill."""
    if sandbox := ladder.sandbox:
        sandbox.check()
    ladder.folder.make_private()
    ladder.store.reload()  # another run may have ended just before the lock was taken
    pulse = Pulse(ladder.folder, jobs=workers.capacity)
    report(LadderBegins(name=ladder.name, summary=ladder.describe(ladder.store.count())))
    ends_at = time.monotonic() + (seconds or inf)
    renames_at = 0.0
    while True:
        carry_out_renames(ladder)
        run = _Run(
            ladder, workers, report, ends_at=ends_at, renames_at=renames_at, until_settled=until_settled, pulse=pulse
        )
        try:
            if standings := run.play():
                return standings
        except KeyboardInterrupt:
            carry_out_renames(ladder)  # or a final or a report would show a name that was given up
            raise
        renames_at = time.monotonic() + _RENAMES_S


class _Run:
    def __init__(
        self,
        ladder: Ladder,
        workers: Workers,
        report: Report,
        *,
        ends_at: float,
        renames_at: float,
        until_settled: bool,
        pulse: Pulse,
    ) -> None:
        self._renames_at = renames_at
        self._ladder = ladder
        self._workers = workers
        self._report = report
        self._until_settled = until_settled
        self._field = Field(ladder, workers, report)
        matchmaker = Matchmaker(ladder)
        self._heats = DrawnHeats(ladder, self._field, matchmaker, plays_while_idle=not until_settled)
        self._goal = _Climb(self._field, matchmaker, ends_at)
        self._runner = LadderRunner(ladder, workers, report, self._goal, self._heats, matchmaker)
        self._checks = Checks(ladder, report, cores=workers.spare_cores)
        self._comebacks = Comebacks(ladder)
        self._refresher = Refresher(ladder.folder)
        self._memory_mb = ladder.settings.memory_mb
        self._pulse = pulse
        self._tend_at = 0.0
        self._tidy_at = 0.0
        self._preparing_since: float | None = None
        self._last_rest: object = None

    def play(self) -> Standings | None:
        """None if it must begin again."""
        ladder = self._ladder
        is_over = False
        with closing(self._checks), closing(self._refresher):
            while not is_over and not self._goal.is_reached():
                # In this order, so that a version which is accepted meanwhile is not overlooked.
                was_checking = not self._checks.is_idle
                self._tend()
                if self._is_starting():
                    time.sleep(_PREPARING_S)
                    continue
                stored_before = ladder.store.count()
                self._runner.run(after_each_batch=self._after_batch)
                if ladder.store.count() > stored_before:
                    continue
                if was_checking or self._field.is_preparing or self._comebacks.is_trying:
                    self._refresher.tend(self._results(), idle=False)
                elif self._until_settled:
                    is_over = True
                    continue
                else:
                    self._rest()
                time.sleep(_TEND_S)
        if self._goal.must_begin_again:
            return None
        carry_out_renames(ladder)
        standings = self._ladder.write_ranking(self._refresher.styles)
        if is_over:
            self._checks.check_none_waits()
            self._report(self._reason_to_rest())
        return standings

    def _is_starting(self) -> bool:
        """Versions that are ready at once must not be left out of the first draws by those that were a moment ahead."""
        if not self._field.is_preparing:
            self._preparing_since = None
            return False
        self._preparing_since = self._preparing_since or time.monotonic()
        return time.monotonic() - self._preparing_since < _PATIENCE_S

    def _after_batch(self, stored: Sequence[Played]) -> None:
        self._refresher.saw(stored)
        self._refresher.tend(self._results(), idle=False)
        if time.monotonic() >= self._tend_at or self._field.is_preparing:
            self._tend()

    def _tend(self) -> None:
        self._tend_at = time.monotonic() + _TEND_S
        self._ladder.follow_settings()
        self._tend_checks()
        self._comebacks.tend()
        if time.monotonic() >= self._renames_at and self._checks.is_idle and renames_wait(self._ladder):
            self._goal.must_begin_again = True
        if self._ladder.settings.memory_mb != self._memory_mb:  # each program was given it when it was made ready
            self._goal.must_begin_again = True
        self._pulse.beat()
        seated = self._heats.seated() | self._runner.seated()
        for bot in self._field.follow(seated):
            append_log(self._ladder.folder.log(bot.name), f"{bot}\n")
            self._runner.withdraw(Withdrawn(bot.name, reason=bot.reason, output=bot.details))
        if time.monotonic() >= self._tidy_at:
            tidy(self._ladder, seated | {version.label for version in self._field.current})
            self._tidy_at = time.monotonic() + _TIDY_S

    def _tend_checks(self) -> None:
        """Play leaves some cores to the checks, so that a stranger's build takes no time from a bot on the clock."""
        if in_the_way := self._workers.free_spare_cores(wanted=not self._checks.is_idle):
            self._runner.clear_away(in_the_way)
        else:
            self._checks.tend()

    def _results(self) -> object:
        """It changes whenever the ranking would."""
        return (self._ladder.store.count(), self._field.current)

    def _rest(self) -> None:
        """Once the ranking is up to date, say why nothing is played. That is said once for each pause."""
        self._renames_at = 0.0  # nothing would be cut short
        results = self._results()
        self._refresher.tend(results, idle=True)
        if self._refresher.covered == results and results != self._last_rest:
            self._last_rest = results
            self._report(self._reason_to_rest())

    def _reason_to_rest(self) -> Progress:
        names = len(self._field.current)
        seats = self._ladder.settings.seats
        return TooFewNames(names=names, seats=seats) if names < seats else AllSettled(names=names)
