"""Keeps a running tournament's standings fresh, in a thread that gives way to the bots."""

import contextlib
import threading
import time
from collections.abc import Sequence

from arena.competition.tournament import Tournament
from arena.errors import ArenaError
from arena.game.played import Played
from arena.game.style import Styles
from arena.ranking.kept_ledger import current_ledger, keep_ledger
from arena.ranking.pause import ShortTurns
from arena.ranking.read import refresh_standings

_EVERY_S = 3.0
_REST = 30  # times the processor time that a refresh took, so that it takes about 3% of a core


class Refresher:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._store = tournament.store
        self._began_at = time.monotonic()
        self._stored_before = self._store.count()
        self._due_at = self._began_at + _EVERY_S
        self._matches_covered = 0
        self._styles: dict[int, Styles] = {}  # by number, of the matches that the kept ledger may lack
        self._give_way = ShortTurns()
        self._thread = threading.Thread()

    def after_batch(self, batch: Sequence[Played]) -> None:
        """Called with each batch once it is stored. It starts a refresh, if one is due."""
        self._styles.update({played.number: played.styles for played in batch})
        if time.monotonic() < self._due_at or self._thread.is_alive():
            return
        stored = self._store.count()
        if stored > self._matches_covered and not self._ends_soon(stored):
            self._thread = threading.Thread(target=self._refresh, daemon=True)
            self._thread.start()

    def _ends_soon(self, stored: int) -> bool:
        """The end of a run brings a ranking anyway."""
        matches_a_second = (stored - self._stored_before) / (time.monotonic() - self._began_at)
        return self._tournament.planned - stored < matches_a_second * _EVERY_S

    def finish(self) -> None:
        """Wait for a refresh that is under way, which need no longer give way. Then keep the rest of the ledger."""
        self._give_way.in_a_hurry = True
        if self._thread.is_alive():
            self._thread.join()
        self._extend_ledger()

    def _extend_ledger(self) -> None:
        styles, self._styles = self._styles, {}
        ledger = current_ledger(self._store, pause=self._give_way, known_styles=styles)
        with contextlib.suppress(OSError):  # as on a full disk; the ranking then reads those matches itself
            keep_ledger(self._store, ledger)

    def _refresh(self) -> None:
        began = time.thread_time()
        with contextlib.suppress(ArenaError):  # the runner meets the same trouble, and reports it
            self._extend_ledger()
            self._matches_covered = refresh_standings(self._store, pause=self._give_way).matches
        processor_s = time.thread_time() - began
        self._due_at = time.monotonic() + max(_EVERY_S, _REST * processor_s)
