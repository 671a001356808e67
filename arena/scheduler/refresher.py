"""Keeps a running tournament's standings fresh, off the storing path."""

import contextlib
import threading
import time

from arena.errors import ArenaError
from arena.ranking.read import refresh_standings
from arena.store.store import Store

_EVERY_S = 3.0
_REST = 30  # times the processor time that a refresh took, so that it takes about 3% of a core


class Refresher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._due, self._covered = time.monotonic() + _EVERY_S, 0
        self._thread = threading.Thread()

    def poke(self) -> None:
        if time.monotonic() > self._due and not self._thread.is_alive() and self._store.count() > self._covered:
            self._thread = threading.Thread(target=self._refresh, daemon=True)
            self._thread.start()

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _refresh(self) -> None:
        began = time.thread_time()
        with contextlib.suppress(ArenaError):  # the runner meets the same trouble, and reports it
            self._covered = refresh_standings(self._store).matches
        self._due = time.monotonic() + max(_EVERY_S, _REST * (time.thread_time() - began))
