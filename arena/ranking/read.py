"""The one path by which every face reads standings. A run keeps its figures on disk, so that reading is quick.

numpy takes longer to import than kept figures take to read, so the modules that need it are imported late.
"""

import contextlib
import json
from dataclasses import asdict, replace
from pathlib import Path

from arena.ranking.pause import Pause, no_pause
from arena.ranking.standings import Standing, Standings
from arena.store.folder import write_whole
from arena.store.store import Store

# By folder: the stamp and standings that this process last worked out. A server reads the same ones for each page.
_worked_out: dict[Path, tuple[str, Standings]] = {}


def read_standings(store: Store) -> Standings:
    """Up to date, except during a run, which refreshes them itself; `matches` says how many they cover.

    Nothing is written.
    """
    standings = _kept(store)
    usable = standings and (standings.matches == store.count() or store.folder.running())
    if not standings or not usable:
        standings = _work_out(store)
    return replace(standings, notes=notes_on(store))


def refresh_standings(store: Store, *, rebuild: bool = False, pause: Pause = no_pause) -> Standings:
    """Work them out, and keep them for readers."""
    from arena.ranking.compute import compute_standings
    from arena.ranking.kept_ledger import current_ledger, keep_ledger, ranked_names

    ledger = current_ledger(store, rebuild=rebuild, pause=pause)
    standings = compute_standings(ledger, ranked_names(store), pause)
    with contextlib.suppress(OSError):  # on a read-only or full disk, readers work them out for themselves
        keep_ledger(store, ledger)
        write_whole(_path(store), json.dumps({"stamp": store.stamp(), **asdict(standings)}).encode())
    return replace(standings, notes=notes_on(store))


def notes_on(store: Store) -> list[str]:
    withdrawn = [f"{each.name} was withdrawn: it {each.withdrawn}." for each in store.entrants if each.withdrawn]
    skipped = [f"{each.name} did not play: it {each.skipped}." for each in store.entrants if each.skipped]
    return withdrawn + skipped


def _path(store: Store) -> Path:
    return store.folder.figures / "standings.json"


def _kept(store: Store) -> Standings | None:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(_path(store).read_bytes())
        if kept["stamp"] == store.stamp():
            return Standings(kept["matches"], [Standing.from_json(row) for row in kept["ranking"]])
    return None


def _work_out(store: Store) -> Standings:
    from arena.ranking.compute import compute_standings
    from arena.ranking.kept_ledger import current_ledger, ranked_names

    if store.folder.path in _worked_out:
        stamp, standings = _worked_out[store.folder.path]
        if stamp == store.stamp() and standings.matches == store.count():
            return standings
    standings = compute_standings(current_ledger(store), ranked_names(store))
    _worked_out[store.folder.path] = (store.stamp(), standings)
    return standings
