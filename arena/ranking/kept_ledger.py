"""A tournament's ledger, kept on disk so that each match's moves are read only once."""

import contextlib
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from arena.game.played import Played
from arena.game.style import Styles
from arena.ranking.ledger import Ledger, ledger_of, row_type
from arena.ranking.pause import Pause, no_pause
from arena.store.folder import write_whole
from arena.store.store import Store


def ranked_names(store: Store) -> list[str]:
    """The names that a ledger's bots index."""
    return [entrant.name for entrant in store.entrants if not entrant.skipped]


class StoredLedger(NamedTuple):
    """Each match that it covers is either a row or damaged."""

    rows: Ledger
    damaged: list[str]  # matches' ids

    @property
    def covered(self) -> int:
        return len(self.rows) + len(self.damaged)


def current_ledger(
    store: Store, *, rebuild: bool = False, pause: Pause = no_pause, known_styles: Mapping[int, Styles] | None = None
) -> StoredLedger:
    """The ledger of every stored match. With `rebuild`, the kept one is not trusted.

    `known_styles` go by their matches' numbers. Those matches' moves are not read, which is most of the work.
    """
    known = _empty(store) if rebuild else _kept(store)
    stored = store.count()
    if known.covered > stored:  # the database was put back from a backup
        known = _empty(store)
    store.meet_new_entrants()
    damaged = set(known.damaged)
    new_matches = _with_pauses(store.arrivals(after=known.covered, until=stored, damaged=damaged), pause)
    if known_styles:
        new_matches = (replace(played, styles=known_styles.get(played.number, ())) for played in new_matches)
    new_rows = ledger_of(new_matches, ranked_names(store), store.row.seats)
    return StoredLedger(np.concatenate([known.rows, new_rows]), damaged=sorted(damaged))


def keep_ledger(store: Store, ledger: StoredLedger) -> None:
    data = io.BytesIO()
    np.savez(data, stamp=store.stamp(), rows=ledger.rows, damaged=np.array(ledger.damaged, str))
    write_whole(_path(store), data.getvalue())


def _path(store: Store) -> Path:
    return store.folder.figures / "ledger.npz"


def _empty(store: Store) -> StoredLedger:
    return StoredLedger(np.empty(0, row_type(store.row.seats)), damaged=[])


def _kept(store: Store) -> StoredLedger:
    """Empty if the file is absent, damaged or out of date."""
    with contextlib.suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(_path(store)) as kept:
        rows = kept["rows"]
        if kept["stamp"] == store.stamp() and rows.dtype == row_type(store.row.seats):
            return StoredLedger(rows, damaged=kept["damaged"].tolist())
    return _empty(store)


def _with_pauses(matches: Iterable[Played], pause: Pause) -> Iterator[Played]:
    for played in matches:
        pause()
        yield played
