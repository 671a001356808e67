"""Saves finished matches, and holds on to those that cannot be saved yet."""

from pathlib import Path

from arena.errors import ArenaError
from arena.game.record import MatchRecord
from arena.progress import Report, TableMatchNotSaved, TableMatchSavedLate
from arena.store.table_matches import keep_match


class Archive:
    def __init__(self, home: Path, report: Report) -> None:
        self._home = home
        self._report = report
        self._unsaved: list[MatchRecord] = []

    def keep(self, record: MatchRecord) -> None:
        try:
            keep_match(self._home, record)
        except (OSError, ArenaError) as error:
            self._unsaved.append(record)
            self._report(TableMatchNotSaved(table=record.id, reason=str(error)))

    def has_saved(self, record: MatchRecord) -> bool:
        return record not in self._unsaved

    def try_again(self) -> None:
        for record in list(self._unsaved):
            try:
                keep_match(self._home, record)
            except (OSError, ArenaError):
                return  # the host has been told, and the rest would fail alike
            self._unsaved.remove(record)
            self._report(TableMatchSavedLate(table=record.id))
