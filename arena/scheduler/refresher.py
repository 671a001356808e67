"""Keeps a running tournament's standings fresh, off the storing path."""

import contextlib
import sys
import threading
import time

from arena.errors import ArenaError
from arena.ranking.read import refresh_standings
from arena.store.store import Store

_EVERY_S = 3.0
_REST = 30  # times the processor time that a refresh took, so that it takes about 3% of a core
_TURN_S, _PAUSE_S = 0.002, 0.012  # so that a move on the same core is slowed by a sixth at most, not doubled


class Refresher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._due, self._covered = time.monotonic() + _EVERY_S, 0
        self._thread = threading.Thread()
        self._turn_ends, self._awaited = 0.0, False

    def poke(self) -> None:
        if time.monotonic() > self._due and not self._thread.is_alive() and self._store.count() > self._covered:
            self._thread = threading.Thread(target=self._refresh, daemon=True)
            self._thread.start()

    def wait(self) -> None:
        """For when play is over."""
        self._awaited = True
        if self._thread.is_alive():
            self._thread.join()

    def _give_way(self, *_call: object) -> None:
        if self._awaited:
            sys.settrace(None)
        elif time.monotonic() > self._turn_ends:
            time.sleep(_PAUSE_S)
            self._turn_ends = time.monotonic() + _TURN_S

    def _refresh(self) -> None:
        # This runs at each of the thread's calls. A low priority would not do: Linux often shares a core by session.
        sys.settrace(self._give_way)
        began = time.thread_time()
        with contextlib.suppress(ArenaError):  # the runner meets the same trouble, and reports it
            self._covered = refresh_standings(self._store).matches
        self._due = time.monotonic() + max(_EVERY_S, _REST * (time.thread_time() - began))
