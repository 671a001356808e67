"""`arena ranking`."""

import json
from collections.abc import Sequence

from arena.cli.progress import say
from arena.cli.terminal import print_standings
from arena.competition.kinds import read_together
from arena.ranking.formats import as_csv, as_json
from arena.store.folder import Folder


def show_ranking(folders: Sequence[Folder], *, exclude: Sequence[str], form: str, view: str, rebuild: bool) -> None:
    with read_together(folders, exclude, rebuild=rebuild) as competition:
        standings = competition.standings()
    if form == "json":
        print(json.dumps(as_json(standings, view), indent=2, ensure_ascii=False))
    elif form == "csv":
        print(as_csv(standings, view), end="")
        for note in standings.notes:
            say(note)
    elif form == "markdown":
        print(competition.markdown(standings, view), end="")
    else:
        print_standings(standings, competition.title(standings), view)
