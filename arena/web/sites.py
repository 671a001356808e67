"""Gives each kind of competition its pages."""

from collections.abc import Callable
from typing import Any

from arena.competition.competition import Competition
from arena.competition.excerpt import Excerpt
from arena.competition.ladder import Ladder
from arena.competition.pooled import Pooled
from arena.competition.tournament import Tournament
from arena.web.ladder.pages import ExcerptSite, LadderSite
from arena.web.results.pages import Site
from arena.web.results.pooled import PooledSite

_SITES: dict[type[Competition], Callable[[Any, bool], Site]] = {
    Tournament: Site,
    Ladder: LadderSite,
    Excerpt: ExcerptSite,
    Pooled: PooledSite,
}


def site_of(competition: Competition, *, served: bool = True) -> Site:
    return _SITES[type(competition)](competition, served)
