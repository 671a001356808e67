"""When a run is over."""

from collections.abc import Iterator, Sequence

from arena.game.played import Played
from arena.scheduler.schedule import Series


class Goal:
    """This one is to play the whole schedule; others stop sooner."""

    growth = 64.0  # the most that a run of series grows on the last
    reached = False  # stop now, leaving matches in flight unplayed

    def admit(self, schedule: Iterator[Series]) -> Iterator[Series]:
        return schedule

    def saw(self, stored: Sequence[Played]) -> None:
        """Called with each batch once it is stored."""

    def remark(self) -> str:
        """Shown beside the progress, instead of the time left."""
        return ""
