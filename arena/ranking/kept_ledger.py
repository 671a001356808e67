"""A tournament's ledger, kept on disk so that each match's moves are read only once."""

import contextlib
import io
from zipfile import BadZipFile

import numpy as np

from arena.ranking.ledger import Ledger, ledger_of, row_type
from arena.store.folder import write_whole
from arena.store.store import Store


def current_ledger(store: Store, rebuild: bool = False) -> tuple[Ledger, list[str]]:
    """The ledger of every stored match, and the names that its bots index."""
    names = [entrant.name for entrant in store.entrants if not entrant.skipped]
    path, seats, stored = store.folder.figures / "ledger.npz", store.tournament.seats, store.count()
    ledger = np.empty(0, row_type(seats))
    with contextlib.suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as kept:
        if not rebuild and kept["stamp"] == store.stamp() and (rows := kept["rows"]).dtype == ledger.dtype:
            ledger = rows[:stored]
    if len(ledger) < stored:
        ledger = np.concatenate([ledger, ledger_of(store.arrivals(len(ledger), stored), names, seats)])
        data = io.BytesIO()
        np.savez(data, stamp=store.stamp(), rows=ledger)
        with contextlib.suppress(OSError):
            write_whole(path, data.getvalue())
    return ledger, names
