"""All that the runner knows of where heats are played."""

from collections.abc import Callable, Sequence
from typing import Protocol

from arena.build.entry import Broken, Entry
from arena.game.fixture import Fixture
from arena.progress import Report
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Event, Heat

Listen = Callable[[Event], None]  # hears a referee's events, from any thread; the last is `Ended`


class Stoppable(Protocol):
    def stop(self) -> None:
        """Ask it to end now. Its last event is still `Ended`."""


class RunningHeat(Stoppable, Protocol):
    def give_way(self) -> None:
        """Ask it to free its place. It pauses if it can, which `Paused` tells, and otherwise stops."""

    def resume(self) -> bool:
        """Go on after a pause, if its own place is free. Returns whether it was."""


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many heats can be played at once."""

    @property
    def spare_cores(self) -> tuple[int, ...]:
        """Those of this machine that `free_spare_cores` would free. There may be none."""

    def free_spare_cores(self, wanted: bool) -> RunningHeat | None:
        """Start no heat on the spare cores, or use them again. Returns a heat that is in the way there."""

    def make_ready(self, entries: Sequence[Entry], limits: Limits, report: Report) -> list[Broken]:
        """Build the bots wherever they will run, and see that they start."""

    def admit(self, entry: Entry, report: Report) -> Broken | None:
        """Build one more bot wherever it will run. Any thread may call this, also while heats are played."""

    def dismiss(self, name: str) -> None:
        """Let go of a bot that was admitted, and has no match left."""

    def start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> RunningHeat:
        """Play a heat with those bots' programs."""
