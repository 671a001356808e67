"""Hands heats to workers, and stores what comes back."""

import contextlib
import queue
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import Protocol

from arena.errors import ArenaError
from arena.game.fixture import Fixture
from arena.game.played import Played
from arena.launcher.logs import append_log
from arena.pairing.heats import Heats, Slot, unplayed
from arena.referee.heat import forfeited
from arena.referee.messages import Ended, Event, Heat, Logged, Refused, Withdrawn
from arena.scheduler.goal import Goal
from arena.scheduler.workers.local import RunningHeat, Workers
from arena.store.store import Store
from arena.text import indent
from arena.tournament.stored import settings_of, stored_schedule

_BATCH_S = 0.2  # results wait this long at most, to be stored in one transaction
_BACKLOG = 4096  # events; beyond it referees wait for the store, with their clocks stopped
_DEATHS = 3  # referees in a row that die without finishing a match, before the run gives up
_FAULTS_TOLD = 3  # for each bot; the rest are counted in the ranking


class Observer(Protocol):
    def say(self, message: str) -> None: ...

    def advance(self, stored: int, planned: int, remark: str) -> None: ...


@dataclass(eq=False)
class Job:
    """A heat that is being played."""

    slots: dict[int, Slot]  # still to be played, by number
    started: float = field(default_factory=time.monotonic)
    played: int = 0
    running: RunningHeat | None = None
    stopped: bool = False

    def stop(self) -> None:
        self.stopped = True
        if self.running:
            self.running.stop()


class Runner:
    def __init__(self, store: Store, workers: Workers, observer: Observer, goal: Goal) -> None:
        self._store, self._workers, self._observer = store, workers, observer
        self._settings = settings = settings_of(store)
        schedule = stored_schedule(store)
        self._heat = Heat(settings.rules, settings.limits, {})
        self._goal = goal
        left = unplayed(schedule.series(settings.rounds), store.numbers())
        series_left = ceil((store.tournament.planned - store.count()) / schedule.series_size)
        self._heats = Heats(left, series_left, ceil(workers.capacity / schedule.series_size), goal.pace)
        self._withdrawn = {entrant.name: entrant.withdrawn for entrant in store.entrants if entrant.withdrawn}
        self._events: queue.Queue[tuple[Job, Event]] = queue.Queue(_BACKLOG)
        self._jobs: list[Job] = []
        self._unstored: list[Played] = []
        self._faults: dict[str, int] = {}
        self._deaths = 0

    def run(self, stored: Callable[[], None]) -> None:
        """Play to the end. `stored` is called after each batch."""
        try:
            while not self._goal.reached and (self._dispatch() or self._jobs):
                for job, event in self._gather(_BATCH_S if self._jobs else 0):
                    self._handle(job, event)
                self._flush()
                stored()
        finally:
            self._wind_up()

    def _dispatch(self) -> bool:
        """Keep the workers busy. Returns whether there was anything to hand out."""
        while (
            len(self._jobs) < self._workers.capacity
            and len(self._unstored) < _BACKLOG
            and (slots := self._heats.take())
        ):
            job = Job({})
            if fixtures := self._fixtures(job, slots):
                job.running = self._workers.start(self._heat, fixtures, self._reporter(job))
                self._jobs.append(job)
        return bool(self._unstored)

    def _reporter(self, job: Job) -> Callable[[Event], None]:
        return lambda event: self._events.put((job, event))

    def _fixtures(self, job: Job, slots: list[Slot], attempt: int = 0) -> list[Fixture]:
        """Give the job these matches, except those of withdrawn bots, which are forfeited here."""
        fixtures, seed, fresh = [], self._store.tournament.seed, self._settings.deals == "fresh"
        for slot in slots:
            fixture = slot.series.fixture(slot.lineup, seed, fresh, attempt)
            if played := forfeited(fixture, self._settings.rules, self._withdrawn):
                self._unstored.append(played)
            else:
                job.slots[slot.number] = slot
                fixtures.append(fixture)
        return fixtures

    def _gather(self, seconds: float) -> Iterator[tuple[Job, Event]]:
        """Events for a while, or until a heat ends and a worker is free."""
        until = time.monotonic() + seconds
        with contextlib.suppress(queue.Empty):
            while (left := until - time.monotonic()) > 0:
                job, event = self._events.get(timeout=left)
                yield job, event
                if isinstance(event, Ended):
                    return

    def _handle(self, job: Job, event: Event) -> None:
        match event:
            case Played() if event.number in job.slots:  # a cluster may play a heat twice
                del job.slots[event.number]
                job.played += 1
                self._unstored.append(event)
                self._tell_fault(event)
            case Logged(bot, text):
                append_log(self._store.folder.log(bot), text)
            case Withdrawn():
                self._withdraw(job, event)
            case Refused(reason):
                raise ArenaError(reason)
            case Ended(error):
                self._ended(job, error)

    def _tell_fault(self, played: Played) -> None:
        record = played.record
        if record.fault and (bot := record.seats[record.fault.seat]) not in self._withdrawn:
            self._faults[bot] = told = self._faults.get(bot, 0) + 1
            if told <= _FAULTS_TOLD:
                more = " Its further forfeits are only counted." if told == _FAULTS_TOLD else ""
                self._observer.say(f"{bot} forfeits {record.id} ({record.fault.kind}): it {record.fault.detail}.{more}")

    def _withdraw(self, reporter: Job, event: Withdrawn) -> None:
        if event.bot in self._withdrawn:
            return
        self._withdrawn[event.bot] = event.reason
        self._store.update_entrant(event.bot, withdrawn=event.reason)
        message = f"{event.bot} is withdrawn and forfeits the rest of its matches: it {event.reason}."
        self._observer.say(f"{message}\n{indent(event.output)}".rstrip())
        for job in self._jobs:
            if job is not reporter and any(
                event.bot in slot.series.lineups[slot.lineup] for slot in job.slots.values()
            ):
                job.stop()  # what it has not finished is handed out again, without that bot's matches

    def _ended(self, job: Job, error: str | None) -> None:
        self._jobs.remove(job)
        self._heats.put_back(list(job.slots.values()))
        if job.stopped:
            return
        if not job.slots:
            self._deaths = 0
            self._heats.timed(job.played, time.monotonic() - job.started)
            return
        self._deaths = 1 if job.played else self._deaths + 1
        if self._deaths > _DEATHS:
            raise ArenaError(f"referees keep dying; the last time, {error}")
        self._observer.say(f"A referee died; the {len(job.slots):,} matches left of its heat are played again.")

    def _flush(self) -> None:
        self._store.add(self._unstored)
        self._goal.saw(self._unstored)
        self._unstored = []
        self._observer.advance(self._store.count(), self._store.tournament.planned, self._goal.remark())

    def _wind_up(self) -> None:
        """Stop every referee, and keep what they had finished."""
        for job in self._jobs:
            job.stop()
        until = time.monotonic() + 1.2
        while self._jobs and time.monotonic() < until:
            for job, event in self._gather(until - time.monotonic()):
                if isinstance(event, Played | Ended):
                    self._handle(job, event)
        if self._unstored:
            self._flush()
