"""The one path by which every face reads standings. A run keeps its figures on disk, so that reading is quick.

numpy takes longer to import than kept figures take to read, so the modules that need it are imported late.
"""

import contextlib
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

from arena.ranking.pause import Pause, no_pause
from arena.ranking.standings import Standing, Standings
from arena.store.folder import write_whole
from arena.store.store import Store, damage_note


@dataclass(frozen=True)
class _Figures:
    stamp: str
    matches: int
    damaged: list[str]  # the ids of further matches, which could not be read
    ranking: list[Standing]

    def cover_all_of(self, store: Store) -> bool:
        return self.stamp == store.stamp() and self.matches + len(self.damaged) == store.count()

    def standings(self, store: Store) -> Standings:
        return Standings(self.matches, self.ranking, notes=notes_on(store, self.damaged))


# By folder, what this process last worked out. A server reads the same standings for each page.
_worked_out: dict[Path, _Figures] = {}


def read_standings(store: Store) -> Standings:
    """Up to date, except during a run, which refreshes them itself; `matches` says how many they cover.

    Nothing is written.
    """
    figures = _kept(store)
    if figures and (figures.cover_all_of(store) or store.folder.running()):
        return figures.standings(store)
    figures = _worked_out.get(store.folder.path)
    if not figures or not figures.cover_all_of(store):
        figures = _worked_out[store.folder.path] = _work_out(store, keep=False)
    return figures.standings(store)


def refresh_standings(store: Store, *, rebuild: bool = False, pause: Pause = no_pause) -> Standings:
    """Work them out, and keep them for readers."""
    return _work_out(store, keep=True, rebuild=rebuild, pause=pause).standings(store)


def notes_on(store: Store, damaged: Collection[str]) -> list[str]:
    """A ladder's withdrawn versions are not in its ranking, so they need no note."""
    entrants = [] if store.row.settings.get("ladder") else store.entrants
    notes = [f"{each.name} was withdrawn: it {each.withdrawn}." for each in entrants if each.withdrawn]
    notes += [f"{each.name} did not play: it {each.skipped}." for each in entrants if each.skipped]
    if damaged:
        notes.append(damage_note(damaged))
    return notes


def _path(store: Store) -> Path:
    return store.folder.figures / "standings.json"


def _kept(store: Store) -> _Figures | None:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(_path(store).read_bytes())
        if kept["stamp"] == store.stamp():
            ranking = [Standing.from_json(row) for row in kept["ranking"]]
            return _Figures(stamp=kept["stamp"], matches=kept["matches"], damaged=kept["damaged"], ranking=ranking)
    return None


def _work_out(store: Store, *, keep: bool, rebuild: bool = False, pause: Pause = no_pause) -> _Figures:
    from arena.ranking.compute import compute_standings
    from arena.ranking.kept_ledger import current_ledger, keep_ledger, ranked_names

    ledger = current_ledger(store, rebuild=rebuild, pause=pause)
    names = ranked_names(store)
    ranking = compute_standings(ledger.rows, names, pause).ranking if names else []
    figures = _Figures(stamp=store.stamp(), matches=len(ledger.rows), damaged=ledger.damaged, ranking=ranking)
    if keep:
        with contextlib.suppress(OSError):  # on a read-only or full disk, readers work them out for themselves
            keep_ledger(store, ledger)
            write_whole(_path(store), json.dumps(asdict(figures)).encode())
    return figures
