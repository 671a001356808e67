"""Brings back the versions that could not start, once they can. The cause may have lain with this machine."""

from concurrent.futures import Future
from contextlib import closing
from functools import partial

from arena.build.cache import Holds
from arena.build.entry import Entry
from arena.competition.ladder import Ladder
from arena.errors import ArenaError
from arena.ladder.retries import Retries
from arena.process.errands import in_the_background
from arena.progress import ignore
from arena.protocol.limits import Limits
from arena.referee.worker.roll_call import make_ready
from arena.store.names import changing_names
from arena.store.versions import Version, set_aside_versions


class Comebacks:
    """One version is tried at a time."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._retries = Retries(first_pause_s=10, longest_pause_s=3600)
        self._trial: tuple[Version, Future[bool]] | None = None

    @property
    def is_trying(self) -> bool:
        return self._trial is not None

    def tend(self) -> None:
        """It never waits."""
        if self._trial:
            version, started = self._trial
            if not started.done():
                return
            self._trial = None
            self._retries.postpone(version.label)  # also after a success, or one that keeps failing would never rest
            if started.result():
                with changing_names(self._ladder.store) as names:
                    names.take_back(version)
                self._ladder.store.reload()
        due = [version for version in set_aside_versions(self._ladder.store) if self._retries.is_due(version.label)]
        if due:
            limits = self._ladder.settings.limits
            self._trial = due[0], in_the_background(partial(_starts, self._ladder.entry_of(due[0]), limits))


def _starts(entry: Entry, limits: Limits) -> bool:
    with closing(Holds()) as holds:
        try:
            _, broken = make_ready([entry], limits, ignore, holds=holds)
        except (ArenaError, OSError):
            return False
    return not broken
