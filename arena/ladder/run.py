"""Runs a ladder: checks what is uploaded, plays what is drawn, and idles when there is neither."""

import time
from collections.abc import Sequence
from contextlib import closing
from math import inf

from arena.game.played import Played
from arena.ladder.checks import Checks
from arena.ladder.field import Field
from arena.ladder.ladder import Ladder
from arena.ladder.matchmaker import Matchmaker
from arena.ladder.source import DrawnHeats
from arena.ladder.tidying import tidy
from arena.launcher.logs import append_log
from arena.progress import AllSettled, LadderBegins, Progress, Report, Settling, TooFewNames
from arena.ranking.standings import Standings
from arena.referee.messages import Withdrawn
from arena.scheduler.goals import Goal
from arena.scheduler.refresher import Refresher
from arena.scheduler.runner import Runner
from arena.scheduler.workers.interface import Workers
from arena.store.folder import write_whole

_TEND_S = 0.5  # how often it looks for uploads and withdrawals
_TIDY_S = 600.0
_PREPARING_S = 0.02  # how often, while it has nothing to do but wait for versions to be ready
_PATIENCE_S = 5.0  # for the rest of the versions to be ready, before it plays with those that are


class _Climb(Goal):
    """Play for as long as there are tables to draw, or until the time is up."""

    def __init__(self, field: Field, matchmaker: Matchmaker, seconds: float | None) -> None:
        self._field = field
        self._matchmaker = matchmaker
        self._ends_at = time.monotonic() + (seconds or inf)

    def is_reached(self) -> bool:
        return time.monotonic() >= self._ends_at

    def saw(self, stored: Sequence[Played]) -> None:
        self._matchmaker.saw(stored)

    def status(self) -> Settling:
        current = self._field.current
        return Settling(unsettled=self._matchmaker.unsettled(current), names=len(current))


class LadderRun:
    """Whoever makes one must hold the folder's lock."""

    def __init__(self, ladder: Ladder, workers: Workers, report: Report, *, seconds: float | None) -> None:
        ladder.store.reload()  # another run may have ended just before the lock was taken
        self._ladder = ladder
        self._workers = workers
        self._report = report
        self._field = Field(ladder, workers, report)
        matchmaker = Matchmaker(ladder)
        self._heats = DrawnHeats(ladder, self._field, matchmaker)
        self._goal = _Climb(self._field, matchmaker, seconds)
        self._runner = Runner(ladder.tournament, workers, report, self._goal, source=self._heats)
        self._checks = Checks(ladder, report, cores=workers.spare_cores)
        self._refresher = Refresher(ladder.store)
        self._tend_at = 0.0
        self._tidy_at = 0.0
        self._preparing_since: float | None = None
        self._last_rest: object = None

    def play(self, *, until_settled: bool) -> Standings:
        tournament = self._ladder.tournament
        if sandbox := self._ladder.sandbox:
            sandbox.check()
        self._ladder.folder.make_private()
        self._report(LadderBegins(name=tournament.name, summary=tournament.describe(tournament.store.count())))
        with closing(self._checks):
            while not self._goal.is_reached():
                # In this order, so that a version which is accepted meanwhile is not overlooked.
                was_checking = not self._checks.is_idle
                self._tend()
                if self._is_starting():
                    time.sleep(_PREPARING_S)
                    continue
                stored_before = tournament.store.count()
                self._runner.run(after_each_batch=self._tend_if_due)
                if tournament.store.count() > stored_before:
                    continue
                if not was_checking and not self._field.is_preparing:
                    self._rest()
                    if until_settled:
                        break
                self._refresher.refresh_if_due()
                time.sleep(_TEND_S)
        return self._write_ranking()

    def _is_starting(self) -> bool:
        """Versions that are ready at once must not be left out of the first draws by those that were a moment ahead."""
        if not self._field.is_preparing:
            self._preparing_since = None
            return False
        self._preparing_since = self._preparing_since or time.monotonic()
        return time.monotonic() - self._preparing_since < _PATIENCE_S

    def _tend_if_due(self) -> None:
        self._refresher.refresh_if_due()
        if time.monotonic() >= self._tend_at or self._field.is_preparing:
            self._tend()

    def _tend(self) -> None:
        self._tend_at = time.monotonic() + _TEND_S
        self._ladder.tournament.follow_settings()
        self._tend_checks()
        seated = self._heats.seated() | self._runner.seated()
        for bot in self._field.follow(seated):
            append_log(self._ladder.folder.log(bot.name), f"{bot}\n")
            self._runner.withdraw(Withdrawn(bot.name, reason=bot.reason, output=bot.details))
        if time.monotonic() >= self._tidy_at:
            tidy(self._ladder, seated | {version.label for version in self._field.current})
            self._tidy_at = time.monotonic() + _TIDY_S

    def _tend_checks(self) -> None:
        """Play leaves some cores to the checks, so that a stranger's build takes no time from a bot on the clock."""
        if in_the_way := self._workers.spare(wanted=not self._checks.is_idle):
            self._runner.call_off(in_the_way)
        self._checks.tend()

    def _rest(self) -> None:
        """Bring the ranking up to date, and say why nothing is played. Both happen once for each pause."""
        rest = (self._ladder.store.count(), self._field.current)
        if rest == self._last_rest:
            return
        self._last_rest = rest
        self._write_ranking()
        names = len(self._field.current)
        seats = self._ladder.tournament.settings.seats
        reason: Progress = TooFewNames(names=names, seats=seats) if names < seats else AllSettled(names=names)
        self._report(reason)

    def _write_ranking(self) -> Standings:
        tournament = self._ladder.tournament
        self._refresher.finish()
        self._refresher = Refresher(tournament.store)
        standings = tournament.refresh_standings()
        write_whole(tournament.folder.ranking, tournament.markdown(standings).encode())
        return standings
