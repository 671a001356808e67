"""Where heats are played: the narrow interface, and its local form."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from arena.launcher.process import cores
from arena.referee.messages import Event, Fixture, Heat
from arena.referee.process import RefereeProcess


class RunningHeat(Protocol):
    def stop(self) -> None:
        """Ask it to end now. Its last event is still `Ended`."""


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many heats can be played at once."""

    def start(self, heat: Heat, fixtures: Sequence[Fixture], report: Callable[[Event], None]) -> RunningHeat:
        """Play a heat, calling `report` from any thread for each event, and last for `Ended`."""


def watch(process: RefereeProcess, orders: list[Sequence[Fixture] | None], report: Callable[[Event], None]) -> None:
    def pump() -> None:
        for order in orders:
            process.add(order)
        for event in process.events():
            report(event)

    threading.Thread(target=pump, daemon=True).start()


class LocalWorkers:
    """Referee processes on this machine. They share the cores, so there are never more of them than cores."""

    def __init__(self, jobs: int | None = None) -> None:
        self.capacity = min(jobs or cores(), cores())

    def start(self, heat: Heat, fixtures: Sequence[Fixture], report: Callable[[Event], None]) -> RunningHeat:
        process = RefereeProcess(replace(heat, cores=cores() // self.capacity))
        watch(process, [fixtures, None], report)
        return process
