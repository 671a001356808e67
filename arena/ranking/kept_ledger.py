"""A tournament's ledger, kept on disk so that each match's moves are read only once."""

import contextlib
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from arena.game.played import Played
from arena.ranking.ledger import Ledger, ledger_of, row_type
from arena.ranking.pause import Pause, no_pause
from arena.store.folder import write_whole
from arena.store.store import Store


def ranked_names(store: Store) -> list[str]:
    """The names that a ledger's bots index."""
    return [entrant.name for entrant in store.entrants if not entrant.skipped]


def current_ledger(store: Store, *, rebuild: bool = False, pause: Pause = no_pause) -> Ledger:
    """The ledger of every stored match. With `rebuild`, the kept one is not trusted."""
    stored = store.count()
    known = _empty(store) if rebuild else _kept(store)[:stored]
    new_matches = _with_pauses(store.arrivals(after=len(known), until=stored), pause)
    return np.concatenate([known, ledger_of(new_matches, ranked_names(store), store.row.seats)])


def keep_ledger(store: Store, ledger: Ledger) -> None:
    data = io.BytesIO()
    np.savez(data, stamp=store.stamp(), rows=ledger)
    write_whole(_path(store), data.getvalue())


def _path(store: Store) -> Path:
    return store.folder.figures / "ledger.npz"


def _empty(store: Store) -> Ledger:
    return np.empty(0, row_type(store.row.seats))


def _kept(store: Store) -> Ledger:
    """Empty if the file is absent, damaged or out of date."""
    with contextlib.suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(_path(store)) as kept:
        rows: Ledger = kept["rows"]
        if kept["stamp"] == store.stamp() and rows.dtype == row_type(store.row.seats):
            return rows
    return _empty(store)


def _with_pauses(matches: Iterable[Played], pause: Pause) -> Iterator[Played]:
    for played in matches:
        pause()
        yield played
