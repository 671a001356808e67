"""The one path by which every face reads standings. A run keeps its figures on disk, so that reading is quick.

numpy takes longer to import than kept figures take to read, so the modules that need it are imported late.
"""

import contextlib
from collections.abc import Collection
from pathlib import Path

from arena.ranking.figures import Figures, keep_figures, kept_figures
from arena.ranking.pause import Pause, no_pause
from arena.ranking.standings import Standings
from arena.store.store import Store, damage_note
from arena.store.versions import all_versions
from arena.text import count

# Up to this size, a ladder's figures can be worked out from the records in a second or two.
_SMALL_MATCHES = 5_000
_SMALL_VERSIONS = 500
_RIVALS = 200  # versions whose meetings a ladder keeps, unless it has more names

# By folder, what this process last worked out. A server reads the same standings for each page.
_worked_out: dict[Path, Figures] = {}


def read_standings(store: Store, *, complete: bool = False) -> Standings:
    """Up to date, except during a run and on a large ladder; `matches` says how many they cover.

    With `complete`, a ladder's are up to date however long that takes. Nothing is written.
    """
    kept = kept_figures(store)
    if kept and kept.cover_all_of(store):
        return _standings(store, kept)
    if not _is_ladder(store):
        if kept and kept.stamp == store.stamp() and store.folder.running():
            return _standings(store, kept)
    elif not complete and (not _is_small(store) or (kept and store.folder.running())):
        return _as_last_kept(store, kept)
    figures = _worked_out.get(store.folder.path)
    if not figures or not figures.cover_all_of(store):
        figures = _worked_out[store.folder.path] = _work_out(store, kept, keep=False)
    return _standings(store, figures)


def refresh_standings(store: Store, *, rebuild: bool = False, pause: Pause = no_pause) -> Standings:
    """Work them out, and keep them for readers."""
    kept = kept_figures(store) if _is_ladder(store) and not rebuild else None
    if kept and kept.cover_all_of(store) and not _lack_a_rival(store, kept):
        return _standings(store, kept)
    return _standings(store, _work_out(store, kept, keep=True, rebuild=rebuild, pause=pause))


def notes_on(store: Store, damaged: Collection[str]) -> list[str]:
    """A ladder's withdrawn versions are not in its ranking, so they need no note."""
    entrants = [] if _is_ladder(store) else store.entrants
    notes = [f"{each.name} was withdrawn: it {each.withdrawn}." for each in entrants if each.withdrawn]
    notes += [f"{each.name} did not play: it {each.skipped}." for each in entrants if each.skipped]
    if damaged:
        notes.append(damage_note(damaged))
    return notes


def _is_ladder(store: Store) -> bool:
    return bool(store.row.settings.get("ladder"))


def _is_small(store: Store) -> bool:
    return store.count() <= _SMALL_MATCHES and len(store.entrants) <= _SMALL_VERSIONS


def _standings(store: Store, figures: Figures) -> Standings:
    return Standings(figures.matches, figures.ranking, notes=notes_on(store, figures.damaged))


def _as_last_kept(store: Store, kept: Figures | None) -> Standings:
    """A ladder's figures that are behind. Unless a run is about to refresh them, a note says so."""
    standings = _standings(store, kept) if kept else Standings(matches=0, ranking=[])
    left_out = store.count() - (kept.covered if kept else 0)
    if not store.folder.running():
        if left_out:
            standings.notes.append(f"The ratings leave out {count(left_out, 'match')} until the ladder is run again.")
    elif not kept:
        standings.notes.append("The ratings are being worked out again from the matches.")
    return standings


def _rivals(store: Store) -> set[str]:
    """The versions whose meetings are kept: the one that each name's page shows, and then the newest."""
    versions = all_versions(store)
    newest = {version.name: version.label for version in versions}
    current = {version.name: version.label for version in versions if version.is_current}
    rivals = set((newest | current).values())
    others = [version.label for version in reversed(versions) if version.label not in rivals]
    return rivals | set(others[: max(0, _RIVALS - len(rivals))])


def _lack_a_rival(store: Store, figures: Figures) -> bool:
    """As when a name has gone back to an old version."""
    played = {row.name for row in figures.ranking if row.matches}
    return not _rivals(store) & played <= set(figures.rivals)


def _work_out(
    store: Store, kept: Figures | None, *, keep: bool, rebuild: bool = False, pause: Pause = no_pause
) -> Figures:
    from arena.ranking.compute import compute_standings
    from arena.ranking.kept_ledger import current_ledger, keep_ledger, ranked_names
    from arena.ranking.ledger import as_a_ladder_counts

    ledger = current_ledger(store, rebuild=rebuild, pause=pause)
    if keep:  # first, so that the records are not read again if the rest is cut short
        with contextlib.suppress(OSError):  # on a read-only or full disk, readers work them out for themselves
            keep_ledger(store, ledger)
    names = ranked_names(store)
    rivals = _rivals(store) if _is_ladder(store) else set(names)
    # Starting from earlier ratings can change a last digit, so it is only for where the time matters.
    earlier = kept.ranking if kept and _is_ladder(store) and not _is_small(store) else []
    rows = as_a_ladder_counts(ledger.rows) if _is_ladder(store) else ledger.rows
    ranking = compute_standings(rows, names, pause, rivals=rivals, earlier=earlier).ranking if names else []
    figures = Figures(
        stamp=store.stamp(), matches=len(ledger.rows), damaged=ledger.damaged, ranking=ranking, rivals=sorted(rivals)
    )
    if keep:
        with contextlib.suppress(OSError):
            keep_figures(store, figures)
    return figures
