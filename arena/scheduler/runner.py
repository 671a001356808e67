"""Hands heats to workers, and stores what comes back."""

import contextlib
import logging
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from arena.competition.stored import Stored
from arena.competition.tournament import Tournament
from arena.competition.withdrawal import take_requests
from arena.errors import ArenaError
from arena.game.fixture import Fixture
from arena.game.played import Played
from arena.pairing.schedule import Pairing
from arena.process.logs import append_log
from arena.progress import Advanced, BotWithdrawn, Forfeited, LostItsState, RefereeDied, Report
from arena.referee.worker.forfeits import forfeited
from arena.referee.worker.messages import Ended, Event, Heat, Logged, Paused, Refused, Restarted, TimeUsed, Withdrawn
from arena.scheduler.goals import Goal
from arena.scheduler.source import HeatSource, rest_of_schedule
from arena.scheduler.time_shares import TimeShares
from arena.scheduler.workers.interface import Listen, Stoppable, Workers
from arena.store.states import Withdrawal

_log = logging.getLogger(__name__)

_BACKLOG = 4096  # events; beyond it referees wait for the store, with their clocks stopped
_MOST_DEATHS = 3  # referees in a row that die without finishing a match, before the run gives up
_WIND_UP_S = 1.2  # for stopped referees to hand in what they had finished; they are killed after one second


@dataclass(eq=False)
class Job:
    """A heat that is being played."""

    unplayed: dict[int, Pairing] = field(default_factory=dict)  # by number
    started_at: float = field(default_factory=time.monotonic)
    played: int = 0
    running: Stoppable | None = None
    stopped: bool = False

    def seats(self, bot: str) -> bool:
        return any(bot in pairing.seats for pairing in self.unplayed.values())

    def stop(self) -> None:
        self.stopped = True
        if self.running:
            self.running.stop()


class Runner:
    def __init__(self, tournament: Stored, workers: Workers, report: Report, goal: Goal, heats: HeatSource) -> None:
        self._tournament = tournament
        self._workers = workers
        self._report = report
        self._goal = goal
        self._heats = heats
        self._withdrawn = tournament.withdrawn
        self._attempt = 0  # each number deals other cards
        self._events: queue.Queue[tuple[Job, Event]] = queue.Queue(_BACKLOG)
        self._jobs: list[Job] = []
        self._unstored: list[Played] = []
        self._deaths = 0
        self._time_shares = TimeShares()

    def run(self, after_each_batch: Callable[[Sequence[Played]], None]) -> None:
        """Play until the source has no more heats, or until the goal is reached."""
        try:
            while not self._goal.is_reached():
                self._follow_withdrawals()
                self._hand_out_heats()
                if not self._jobs and not self._unstored:
                    return
                for job, event in self._gather(self._goal.batch_s if self._jobs else 0):
                    self._handle(job, event)
                after_each_batch(self._store_batch())
        finally:
            self._wind_up()

    def seated(self) -> set[str]:
        """The bots that have matches in the heats being played."""
        return {bot for job in self._jobs for pairing in job.unplayed.values() for bot in pairing.seats}

    def _follow_withdrawals(self) -> None:
        """Others can withdraw a bot too. On a ladder, they can also bring one back."""
        for bot in take_requests(self._tournament):
            self.withdraw(Withdrawn(bot, reason=Withdrawal.BY_THE_ORGANISER, output=""))
        stored = self._tournament.withdrawn
        for bot in stored.keys() - self._withdrawn.keys():
            self._take_out(Withdrawn(bot, reason=stored[bot], output=""), finder=None)
        self._withdrawn = stored

    # Handing out

    def _hand_out_heats(self) -> None:
        while len(self._jobs) < self._workers.capacity and len(self._unstored) < _BACKLOG:
            pairings = self._heats.take()
            if not pairings:
                return
            self._start(Job(), pairings)

    def _start(self, job: Job, pairings: list[Pairing]) -> None:
        if fixtures := self._assign(job, pairings):
            _log.debug("starting a heat of %d matches, from %s", len(fixtures), fixtures[0].id)
            job.running = self._workers.start(self._bare_heat(), fixtures, self._listener_for(job))
            self._jobs.append(job)

    def _bare_heat(self) -> Heat:
        """A referee's orders, before the workers have added the programs."""
        settings = self._tournament.settings
        return Heat(rules=settings.rules, limits=settings.limits, programs={})

    def _listener_for(self, job: Job) -> Listen:
        return lambda event: self._events.put((job, event))

    def _assign(self, job: Job, pairings: list[Pairing]) -> list[Fixture]:
        """Give the job these matches, except those of withdrawn bots, which are forfeited here."""
        settings = self._tournament.settings
        fixtures = []
        for pairing in pairings:
            fixture = pairing.fixture(settings.seed, fresh=settings.deals == "fresh", attempt=self._attempt)
            if forfeit := forfeited(fixture, settings.rules, self._withdrawn):
                self._unstored.append(forfeit)
            else:
                job.unplayed[pairing.number] = pairing
                fixtures.append(fixture)
        return fixtures

    # Taking in

    def _gather(self, seconds: float) -> Iterator[tuple[Job, Event]]:
        """Events for a while, or until a worker is free."""
        until = time.monotonic() + seconds
        with contextlib.suppress(queue.Empty):
            while (seconds_left := until - time.monotonic()) > 0:
                job, event = self._events.get(timeout=seconds_left)
                yield job, event
                if isinstance(event, Paused | Ended):
                    return

    def _handle(self, job: Job, event: Event) -> None:
        match event:
            case Played() if event.number in job.unplayed:  # a cluster may play a heat twice
                self._played(job, event)
            case Logged(bot, text):
                append_log(self._tournament.folder.log(bot), text)
            case TimeUsed() if event.bot not in self._withdrawn:
                self._time_shares.add(event)
            case Restarted(bot):
                self._report(LostItsState(bot))
            case Withdrawn():
                self.withdraw(event, finder=job)
            case Refused(reason):
                raise ArenaError(reason)
            case Ended(error):
                self._ended(job, error)

    def _played(self, job: Job, played: Played) -> None:
        del job.unplayed[played.number]
        job.played += 1
        self._unstored.append(played)
        if fault := played.record.fault:
            bot = played.record.seats[fault.seat]
            if bot not in self._withdrawn:
                self._report(Forfeited(bot=bot, match=played.record.id, kind=fault.kind, detail=fault.detail))

    def withdraw(self, event: Withdrawn, finder: Job | None = None) -> None:
        if event.bot not in self._withdrawn:
            self._keep_withdrawal(event)
            self._take_out(event, finder)

    def _keep_withdrawal(self, event: Withdrawn) -> None:
        self._tournament.withdraw(event.bot, event.reason)

    def _tell_withdrawal(self, event: Withdrawn) -> None:
        self._report(BotWithdrawn(bot=event.bot, reason=event.reason, output=event.output))

    def _take_out(self, event: Withdrawn, finder: Job | None) -> None:
        """The `finder` forfeits the bot's matches by itself. Other heats are handed out again without them."""
        self._withdrawn[event.bot] = event.reason
        self._time_shares.forget(event.bot)
        self._tell_withdrawal(event)
        for job in self._jobs:
            if job is not finder and job.seats(event.bot):
                job.stop()

    def _ended(self, job: Job, error: str | None) -> None:
        seconds = time.monotonic() - job.started_at
        _log.debug("a heat ended after %.2f s: %d matches played, %d left", seconds, job.played, len(job.unplayed))
        self._jobs.remove(job)
        self._heats.put_back(list(job.unplayed.values()))
        if job.stopped:
            return
        if not job.unplayed:
            self._deaths = 0
            self._heats.timed(job.played, seconds)
            return
        self._deaths = 1 if job.played else self._deaths + 1
        if self._deaths > _MOST_DEATHS:
            raise ArenaError(f"referees keep dying; the last time, {error}")
        _log.debug("its referee died: %s", error)
        self._report(RefereeDied(matches_left=len(job.unplayed)))

    def _store_batch(self) -> list[Played]:
        tournament = self._tournament
        batch = self._unstored
        tournament.store.add(batch)
        self._goal.saw(batch)
        self._unstored = []
        progress = Advanced(
            stored=tournament.store.count(),
            planned=tournament.planned,
            goal=self._goal.status(),
            slowest=self._time_shares.largest(),
        )
        self._report(progress)
        return batch

    def _wind_up(self) -> None:
        """Stop every referee, and keep what they had finished."""
        for job in self._jobs:
            job.stop()
        until = time.monotonic() + _WIND_UP_S
        while self._jobs and time.monotonic() < until:
            for job, event in self._gather(until - time.monotonic()):
                if isinstance(event, Played | Ended):
                    self._handle(job, event)
        if self._unstored:
            self._store_batch()


class ScheduleRunner(Runner):
    """Plays what is left of a tournament's schedule."""

    _tournament: Tournament

    def __init__(self, tournament: Tournament, workers: Workers, report: Report, goal: Goal) -> None:
        heats = rest_of_schedule(tournament, jobs=workers.capacity, pace=goal.pace, series_wanted=self._series_wanted)
        super().__init__(tournament, workers, report, goal, heats)

    def _series_wanted(self) -> int | None:
        """Beyond those that are being played."""
        to_go = self._goal.series_to_go()
        if to_go is None:
            return None
        being_played = {pairing.id.series for job in self._jobs for pairing in job.unplayed.values()}
        return to_go - len(being_played)
