"""Where heats are played: the narrow interface, and its local form."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from arena.game.fixture import Fixture
from arena.launcher.entry import Broken, Entry
from arena.launcher.process import cores, usable_cores
from arena.launcher.program import Program
from arena.protocol.limits import Limits
from arena.referee.messages import Ended, Event, Heat
from arena.referee.process import RefereeProcess
from arena.referee.roll_call import make_ready


class RunningHeat(Protocol):
    def stop(self) -> None:
        """Ask it to end now. Its last event is still `Ended`."""


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many heats can be played at once."""

    def make_ready(self, entries: Sequence[Entry], limits: Limits, say: Callable[[str], None]) -> list[Broken]:
        """Build the bots wherever they will run, and see that they start."""

    def start(self, heat: Heat, fixtures: Sequence[Fixture], report: Callable[[Event], None]) -> RunningHeat:
        """Play a heat with those bots' programs, calling `report` from any thread, and last for `Ended`."""


def watch(process: RefereeProcess, orders: list[Sequence[Fixture] | None], report: Callable[[Event], None]) -> None:
    def pump() -> None:
        for order in orders:
            process.add(order)
        for event in process.events():
            report(event)

    threading.Thread(target=pump, daemon=True).start()


class LocalWorkers:
    """Referee processes on this machine. Each has its own cores, so there are never more of them than cores.

    A referee and its bots take turns. Left to roam, each wakes the next on an idle core, which is slow.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self.capacity = min(jobs or cores(), cores())
        usable, share = usable_cores(), cores() // self.capacity
        self._free = [tuple(usable[job * share : (job + 1) * share]) for job in range(self.capacity)]
        self.programs: dict[str, Program] = {}

    def make_ready(self, entries: Sequence[Entry], limits: Limits, say: Callable[[str], None]) -> list[Broken]:
        self.programs, broken = make_ready(entries, limits, lambda progress: say(str(progress)))
        return broken

    def start(self, heat: Heat, fixtures: Sequence[Fixture], report: Callable[[Event], None]) -> RunningHeat:
        programs = {name: self.programs[name] for fixture in fixtures for name in fixture.seats}
        own = self._free.pop()

        def hear(event: Event) -> None:
            if isinstance(event, Ended):
                self._free.append(own)
            report(event)

        process = RefereeProcess(replace(heat, programs=programs, cores=len(own), pinned=own))
        watch(process, [fixtures, None], hear)
        return process
