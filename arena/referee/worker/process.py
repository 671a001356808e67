"""The outside of a referee process, which local and cluster workers both wrap."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from arena.game.fixture import Fixture
from arena.process.child import Child
from arena.referee.worker import start_referee
from arena.referee.worker.messages import Ended, Event, Heat, Pause


class RefereeProcess:
    """Plays one heat at a time, until it is stopped or dies."""

    def __init__(self, started: Child | None = None) -> None:
        self.child = started or start_referee()

    def begin(self, heat: Heat) -> None:
        self.child.send(heat)

    def add(self, fixtures: Sequence[Fixture] | None) -> None:
        """None says that no more will come."""
        self.child.send(fixtures)

    def pause(self, is_on: bool) -> None:
        self.child.send(Pause(is_on))

    def events(self) -> Iterator[Event]:
        """Those of the present heat. They end with `Ended`, when all its bots are gone."""
        for event in self.child.messages():
            yield event
            if isinstance(event, Ended):
                return
        self.child.close()
        yield Ended(f"the referee {self.child.last_words}")

    def stop(self) -> None:
        """It kills its bots and exits. Unfinished matches are not recorded."""
        self.child.stop()


def play_once(referee: RefereeProcess) -> Iterator[Event]:
    """The events of a referee's only heat. By the last of them, the referee is gone."""
    with closing(referee.child):
        for event in referee.events():
            if isinstance(event, Ended):
                referee.child.close()
            yield event
