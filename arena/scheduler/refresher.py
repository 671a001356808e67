"""Keeps a running tournament's standings fresh, in a thread that gives way to the bots."""

import contextlib
import threading
import time

from arena.errors import ArenaError
from arena.ranking.pause import ShortTurns
from arena.ranking.read import refresh_standings
from arena.store.store import Store

_EVERY_S = 3.0
_REST = 30  # times the processor time that a refresh took, so that it takes about 3% of a core


class Refresher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._due_at = time.monotonic() + _EVERY_S
        self._matches_covered = 0
        self._thread = threading.Thread()
        self._give_way = ShortTurns()

    def refresh_if_due(self) -> None:
        if time.monotonic() < self._due_at or self._thread.is_alive():
            return
        if self._store.count() > self._matches_covered:
            self._thread = threading.Thread(target=self._refresh, daemon=True)
            self._thread.start()

    def finish(self) -> None:
        """Wait for a refresh that is under way, which need no longer give way."""
        self._give_way.in_a_hurry = True
        if self._thread.is_alive():
            self._thread.join()

    def _refresh(self) -> None:
        began = time.thread_time()
        with contextlib.suppress(ArenaError):  # the runner meets the same trouble, and reports it
            self._matches_covered = refresh_standings(self._store, pause=self._give_way).matches
        processor_s = time.thread_time() - began
        self._due_at = time.monotonic() + max(_EVERY_S, _REST * processor_s)
