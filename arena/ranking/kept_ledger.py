"""A competition's ledger, kept on disk so that each match's moves are read only once."""

import io
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from arena.game.style import Styles
from arena.ranking.bookmark import Bookmark
from arena.ranking.ledger import Ledger, ledger_of, row_type
from arena.store.store import Store
from arena.system.files import write_whole


class StoredLedger(NamedTuple):
    """Each match up to its bookmark is either a row or damaged."""

    bookmark: Bookmark
    rows: Ledger  # its bots are indexes into the store's `field`
    damaged: list[str]  # matches' ids


def current_ledger(store: Store, *, rebuild: bool = False, styles: Mapping[int, Styles] | None = None) -> StoredLedger:
    """The ledger of every stored match. With `rebuild`, the kept one is not trusted.

    `styles` go by their matches' numbers. Those matches' moves are not read, which is most of the work.
    """
    kept = None if rebuild else _kept(store)
    bookmark = Bookmark.at_the_end(store)
    store.meet_new_entrants()
    damaged = set(kept.damaged if kept else ())
    new_matches = bookmark.matches_since(kept.bookmark if kept else None, store, damaged)
    if styles:
        new_matches = (replace(played, styles=styles.get(played.number, ())) for played in new_matches)
    rows = ledger_of(new_matches, store.field, store.row.seats)
    return StoredLedger(bookmark, np.concatenate([kept.rows, rows]) if kept else rows, damaged=sorted(damaged))


def keep_ledger(store: Store, ledger: StoredLedger) -> None:
    data = io.BytesIO()
    np.savez(data, bookmark=json.dumps(ledger.bookmark), rows=ledger.rows, damaged=np.array(ledger.damaged, str))
    with suppress(OSError):  # on a read-only or full disk, readers work it out for themselves
        write_whole(_path(store), data.getvalue())


def _path(store: Store) -> Path:
    return store.folder.figures / "ledger.npz"


def _kept(store: Store) -> StoredLedger | None:
    """None if the file is absent, damaged or out of date."""
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(_path(store)) as kept:
        ledger = StoredLedger(Bookmark(*json.loads(str(kept["bookmark"]))), kept["rows"], kept["damaged"].tolist())
        if ledger.bookmark.can_go_on(store) and ledger.rows.dtype == row_type(store.row.seats):
            return ledger
    return None
