"""The one path by which every face reads standings. A run keeps its figures on disk, so that reading is quick.

numpy takes longer to import than kept figures take to read, so the modules that need it are imported late.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from arena.game.style import Styles
from arena.ranking.figures import Figures, keep_figures, kept_figures
from arena.ranking.standings import Standing, Standings
from arena.store.store import Store, damage_note
from arena.store.versions import all_versions
from arena.text import count

if TYPE_CHECKING:
    from arena.ranking.ledger import Ledger

# Up to this size, a ladder's figures can be worked out from the records in a second or two.
_SMALL_MATCHES = 5_000
_SMALL_VERSIONS = 500
_RIVALS = 200  # versions whose meetings a ladder keeps, unless it has more names

# By folder, what this process last worked out. A server reads the same standings for each page.
_worked_out: dict[Path, Figures] = {}


class Ratings:
    """Of a tournament's bots."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def read(self, *, complete: bool = False) -> Standings:
        """They may be behind during a run; `matches` says how many they cover. Nothing is written."""
        kept = kept_figures(self._store)
        if kept and kept.cover_all_of(self._store):
            return self._standings(kept)
        if not complete and (for_now := self._for_now(kept)):
            return for_now
        figures = _worked_out.get(self._store.folder.path)
        if not figures or not figures.cover_all_of(self._store):
            figures = _worked_out[self._store.folder.path] = self._work_out(keep=False)
        return self._standings(figures)

    def refresh(self, *, rebuild: bool = False, styles: Mapping[int, Styles] | None = None) -> Standings:
        """Work them out, and keep them for readers."""
        return self._standings(self._work_out(keep=True, rebuild=rebuild, styles=styles))

    def as_counted(self, rows: "Ledger") -> "Ledger":
        return rows

    def _for_now(self, kept: Figures | None) -> Standings | None:
        """Figures that are behind, where those are better than a wait."""
        if kept and kept.bookmark.can_go_on(self._store) and self._store.folder.running():
            return self._standings(kept)
        return None

    def _notes(self) -> list[str]:
        entrants = self._store.entrants
        withdrawals = [f"{each.name} was withdrawn: it {each.withdrawn}." for each in entrants if each.withdrawn]
        return withdrawals + [f"{each.name} did not play: it {each.skipped}." for each in entrants if each.skipped]

    def _rivals(self) -> set[str]:
        """The bots whose meetings are kept."""
        return set(self._store.field)

    def _head_start(self) -> list[Standing]:
        """Earlier ratings to start from. They can change a last digit, so they are only for where the time matters."""
        return []

    def _standings(self, figures: Figures) -> Standings:
        damage = [damage_note(figures.damaged)] if figures.damaged else []
        return Standings(figures.matches, figures.ranking, notes=self._notes() + damage)

    def _work_out(self, *, keep: bool, rebuild: bool = False, styles: Mapping[int, Styles] | None = None) -> Figures:
        from arena.ranking.compute import compute_standings
        from arena.ranking.kept_ledger import current_ledger, keep_ledger

        ledger = current_ledger(self._store, rebuild=rebuild, styles=styles)
        if keep:  # first, so that the records are not read again if the rest is cut short
            keep_ledger(self._store, ledger)
        names = self._store.field
        rivals = self._rivals()
        earlier = [] if rebuild else self._head_start()
        rows = self.as_counted(ledger.rows)
        ranking = compute_standings(rows, names, rivals=rivals, earlier=earlier).ranking if names else []
        figures = Figures(ledger.bookmark, damaged=ledger.damaged, ranking=ranking, rivals=sorted(rivals))
        if keep:
            keep_figures(self._store, figures)
        return figures


class LadderRatings(Ratings):
    """Of a ladder's versions, by their labels. A large ladder's take minutes to work out."""

    def refresh(self, *, rebuild: bool = False, styles: Mapping[int, Styles] | None = None) -> Standings:
        kept = None if rebuild else kept_figures(self._store)
        if kept and kept.cover_all_of(self._store) and not self._lack_a_rival(kept):
            return self._standings(kept)
        return super().refresh(rebuild=rebuild, styles=styles)

    def as_counted(self, rows: "Ledger") -> "Ledger":
        from arena.ranking.ledger import as_a_ladder_counts

        return as_a_ladder_counts(rows)

    def _is_small(self) -> bool:
        return self._store.count() <= _SMALL_MATCHES and len(self._store.entrants) <= _SMALL_VERSIONS

    def _for_now(self, kept: Figures | None) -> Standings | None:
        """Unless a run is about to refresh them, a note says that they are behind."""
        is_running = self._store.folder.running()
        if self._is_small() and not (kept and is_running):
            return None
        standings = self._standings(kept) if kept else Standings(matches=0, ranking=[])
        left_out = self._store.count() - (kept.bookmark.matches if kept else 0)
        if left_out and not is_running:
            standings.notes.append(f"The ratings leave out {count(left_out, 'match')} until the ladder is run again.")
        elif is_running and not kept:
            standings.notes.append("The ratings are being worked out again from the matches.")
        return standings

    def _notes(self) -> list[str]:
        return []  # a withdrawn version is not in the ranking

    def _rivals(self) -> set[str]:
        """The version that each name's page shows, and then the newest."""
        versions = all_versions(self._store)
        newest = {version.name: version.label for version in versions}
        current = {version.name: version.label for version in versions if version.is_current}
        rivals = set((newest | current).values())
        others = [version.label for version in reversed(versions) if version.label not in rivals]
        return rivals | set(others[: max(0, _RIVALS - len(rivals))])

    def _lack_a_rival(self, figures: Figures) -> bool:
        """As when a name has gone back to an old version."""
        played = {row.name for row in figures.ranking if row.matches}
        return not self._rivals() & played <= set(figures.rivals)

    def _head_start(self) -> list[Standing]:
        kept = None if self._is_small() else kept_figures(self._store)
        return kept.ranking if kept else []
