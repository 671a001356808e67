"""The front page, with a tile for each tournament."""

import os
from collections.abc import Mapping
from typing import Any

from arena.competition.kinds import read_competition
from arena.errors import ArenaError, FromNewerArena
from arena.store.folder import Folder
from arena.web.rendering import render
from arena.web.sites import site_of

_BOTS_NAMED = 5


def front_page(folders: Mapping[str, Folder]) -> str:
    """`folders` are keyed by the name that each has in an address."""
    tiles = [{"slug": slug, **_tile(folder)} for slug, folder in folders.items()]
    return render("index", tournaments=tiles, bots_named=_BOTS_NAMED)


def _tile(folder: Folder) -> dict[str, Any]:
    try:
        with read_competition(folder) as tournament:
            site = site_of(tournament)
            summary = tournament.describe(site.stored)
            facts = {"created": tournament.created, "summary": summary, "comparison": site.comparison()}
            return {"problem": None, "site": site, **facts}
    except (ArenaError, OSError, ValueError) as error:
        return {"problem": _why_unreadable(folder, error)}


def _why_unreadable(folder: Folder, error: Exception) -> str:
    """The error's own words name paths on this machine, so a visitor gets plainer ones."""
    if not os.access(folder.database, os.R_OK):
        return "The server has no permission to read its database."
    if isinstance(error, FromNewerArena):
        return "It was written by a newer version of Arena."
    return "Its database is damaged, or is not Arena's."
