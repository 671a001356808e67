"""Plays heats on this machine."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from arena.game.fixture import Fixture
from arena.launcher.cores import cores, usable_cores
from arena.launcher.entry import Broken, Entry
from arena.launcher.program import Program
from arena.progress import Report
from arena.protocol.limits import Limits
from arena.referee.messages import Ended, Event, Heat
from arena.referee.process import RefereeProcess
from arena.referee.roll_call import make_ready
from arena.scheduler.workers.interface import Listen, RunningHeat


def watch(referee: RefereeProcess, orders: list[Sequence[Fixture] | None], listen: Listen) -> None:
    """Send the orders and pass the events on, in a thread, since both can block."""

    def carry() -> None:
        for order in orders:
            referee.add(order)
        for event in referee.events():
            listen(event)

    threading.Thread(target=carry, daemon=True).start()


class LocalWorkers:
    """Referee processes on this machine. Each has its own cores, so there are never more of them than cores.

    A referee and its bots take turns. Left to roam, each wakes the next on an idle core, which is slow.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self.capacity = min(jobs or cores(), cores())
        self.programs: dict[str, Program] = {}
        usable = usable_cores()
        share = len(usable) // self.capacity
        self._busy_cores = cores() // self.capacity  # of a share; under a quota, fewer than all
        self._free_cores = [tuple(usable[job * share : (job + 1) * share]) for job in range(self.capacity)]

    def make_ready(self, entries: Sequence[Entry], limits: Limits, report: Report) -> list[Broken]:
        self.programs, broken = make_ready(entries, limits, report)
        return broken

    def start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> RunningHeat:
        programs = {name: self.programs[name] for fixture in fixtures for name in fixture.seats}
        own_cores = self._free_cores.pop()

        def free_the_cores_at_the_end(event: Event) -> None:
            if isinstance(event, Ended):
                self._free_cores.append(own_cores)
            listen(event)

        referee = RefereeProcess(replace(heat, programs=programs, cores=self._busy_cores, pinned=own_cores))
        watch(referee, orders=[fixtures, None], listen=free_the_cores_at_the_end)
        return referee
