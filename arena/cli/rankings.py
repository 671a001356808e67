"""`arena ranking`."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from arena.cli.progress import say
from arena.cli.terminal import print_standings
from arena.competition.tournament import Tournament
from arena.ranking.formats import as_csv, as_json, as_markdown
from arena.ranking.standings import Standings
from arena.store.folder import Folder
from arena.text import count


@dataclass(frozen=True)
class _Ranking:
    standings: Standings
    title: str
    markdown: str


def show_ranking(folders: Sequence[Folder], *, exclude: Sequence[str], form: str, view: str, rebuild: bool) -> None:
    with ExitStack() as stack:
        tournaments = [stack.enter_context(Tournament.read(folder)) for folder in folders]
        if len(tournaments) > 1 or exclude:
            ranking = _pooled(tournaments, exclude, view, rebuild)
        else:
            ranking = _of_one(tournaments[0], view, rebuild)
    standings = ranking.standings
    if form == "json":
        print(json.dumps(as_json(standings, view), indent=2, ensure_ascii=False))
    elif form == "csv":
        print(as_csv(standings, view), end="")
        for note in standings.notes:
            say(note)
    elif form == "markdown":
        print(ranking.markdown, end="")
    else:
        print_standings(standings, ranking.title, view)


def _of_one(tournament: Tournament, view: str, rebuild: bool) -> _Ranking:
    standings = tournament.refresh_standings(rebuild=True) if rebuild else tournament.standings()
    title = f"{tournament.name}: {tournament.describe(standings.matches)}"
    return _Ranking(standings, title, tournament.markdown(standings, view))


def _pooled(tournaments: Sequence[Tournament], exclude: Sequence[str], view: str, rebuild: bool) -> _Ranking:
    # These import numpy, which kept figures do not need.
    from arena.competition.pool import Pool
    from arena.competition.pool_parts import stored_parts

    parts = stored_parts([tournament.store for tournament in tournaments], rebuild=rebuild)
    standings = Pool(parts, exclude).standings()
    settings = tournaments[0].settings
    names = " + ".join(tournament.name for tournament in tournaments)
    summary = f"{count(standings.matches, 'match')}, {settings.seats} seats, {settings.rules.describe()}"
    return _Ranking(standings, f"{names}: {summary}", as_markdown(standings, names, f"{summary}.", view))
