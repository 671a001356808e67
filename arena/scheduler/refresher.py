"""Keeps the ranking fresh during a run. A child process does the work, so the run neither waits nor grows."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from functools import partial

from arena.competition.kinds import read_competition
from arena.errors import ArenaError
from arena.game.played import Played
from arena.game.style import Styles
from arena.process.errands import Errands, in_the_background
from arena.store.folder import Folder
from arena.system.current import SYSTEM

_log = logging.getLogger(__name__)

EVERY_S = 3.0
_REST = 10  # during play, times the processor time that the last refresh took
_RETRY_S = 30.0
_LONG_S = 5.0  # after a refresh this long the child is ended, to free its memory; a new one costs a second
_ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}

_in_a_hurry = threading.Event()  # in the child


def _set_pace(*, hurry: bool) -> None:
    _in_a_hurry.set() if hurry else _in_a_hurry.clear()


def _refresh(folder: Folder, styles: Mapping[int, Styles]) -> float:
    """Returns the processor time that it took."""
    for draft in folder.figures.glob(".*.draft"):  # left by a refresh that was killed
        draft.unlink(missing_ok=True)
    began = time.process_time()
    with SYSTEM.giving_way(unless=_in_a_hurry), read_competition(folder) as competition:
        competition.keep_up(styles)
    return time.process_time() - began


class Refresher:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._child: Errands | None = None
        self._is_hurried = False
        self._due_at = time.monotonic() + EVERY_S
        self._retry_at = 0.0
        self._under_way: Future[float] | None = None
        self._results_under_way: object = None
        self._styles_under_way: dict[int, Styles] = {}
        self.styles: dict[int, Styles] = {}  # by number, of the matches that the kept ledger may lack
        self.covered: object = None  # the results as they were when the last finished refresh began

    def saw(self, stored: Sequence[Played]) -> None:
        self.styles.update({played.number: played.styles for played in stored})

    def tend(self, results: object, *, idle: bool) -> None:
        """Never waits. `results` changes whenever the ranking would. While play is `idle`, a refresh hurries."""
        if self._under_way and self._under_way.done():
            self._collect(self._under_way)
        is_due = time.monotonic() >= (self._retry_at if idle else self._due_at)
        if not self._under_way and results != self.covered and is_due:
            self._child = self._child or Errands("the ranking", _ONE_CORE)
            self._results_under_way = results
            self._styles_under_way = dict(self.styles)
            self._under_way = in_the_background(
                partial(self._child.call, _refresh, self._folder, self._styles_under_way)
            )
        if self._child and idle != self._is_hurried:
            self._is_hurried = idle
            self._child.tell(partial(_set_pace, hurry=idle))

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None
        self._is_hurried = False

    def _collect(self, refresh: Future[float]) -> None:
        self._under_way = None
        try:
            processor_s = refresh.result()
        except (ArenaError, OSError, MemoryError) as error:
            _log.warning("the ranking could not be refreshed, and will be tried again: %s", error)
            self._due_at = self._retry_at = time.monotonic() + _RETRY_S
            self.close()
            return
        self.covered = self._results_under_way
        self.styles = {number: styles for number, styles in self.styles.items() if number not in self._styles_under_way}
        self._due_at = time.monotonic() + max(EVERY_S, _REST * processor_s)
        if processor_s > _LONG_S:
            self.close()
