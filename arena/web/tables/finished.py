"""The list of matches that were played at the tables."""

from datetime import UTC, datetime
from pathlib import Path

from arena.errors import ArenaError
from arena.game.record import MatchRecord
from arena.store.table_matches import kept_match, kept_times
from arena.web.rendering import render

PAGE_SIZE = 50  # matches


def finished_page(home: Path, page: int) -> str:
    """Pages count from 1, which has the newest matches."""
    times = kept_times(home)
    end = page * PAGE_SIZE
    shown = list(times)[end - PAGE_SIZE : end]
    matches = [(each, datetime.fromtimestamp(times[each], UTC), _if_readable(home, each)) for each in shown]
    return render("finished", matches=matches, page=page, has_older=len(times) > end, root="../")


def _if_readable(home: Path, match_id: str) -> MatchRecord | None:
    try:
        return kept_match(home, match_id)
    except (ArenaError, OSError):
        return None
