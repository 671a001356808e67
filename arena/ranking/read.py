"""The one path by which every face reads standings. Derived figures are kept on disk, so reading is quick."""

import contextlib
import json
from dataclasses import asdict, replace

from arena.ranking.standings import Standing, Standings
from arena.store.folder import write_whole
from arena.store.store import Store


def read_standings(store: Store) -> Standings:
    """Up to date, except during a run, which refreshes them itself; `matches` says how many they cover."""
    kept = _kept(store)
    if kept and (kept.matches == store.count() or store.folder.running()):
        return replace(kept, notes=notes_on(store))
    return refresh_standings(store)


def refresh_standings(store: Store, rebuild: bool = False) -> Standings:
    # numpy takes longer to import than kept figures take to read.
    from arena.ranking.compute import compute_standings
    from arena.ranking.kept_ledger import current_ledger

    ledger, names = current_ledger(store, rebuild)
    standings = compute_standings(ledger, names)
    with contextlib.suppress(OSError):  # on a read-only or full disk, they are worked out again next time
        kept = {"stamp": store.stamp(), **asdict(standings)}
        write_whole(store.folder.figures / "standings.json", json.dumps(kept).encode())
    return replace(standings, notes=notes_on(store))


def notes_on(store: Store) -> list[str]:
    notes = [f"{each.name} was withdrawn: it {each.withdrawn}." for each in store.entrants if each.withdrawn]
    return notes + [f"{each.name} did not play: it {each.skipped}." for each in store.entrants if each.skipped]


def _kept(store: Store) -> Standings | None:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        data = json.loads((store.folder.figures / "standings.json").read_bytes())
        if data["stamp"] == store.stamp():
            return Standings(data["matches"], list(map(Standing.from_json, data["ranking"])))
    return None
