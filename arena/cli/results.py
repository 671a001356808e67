"""`arena ranking` and `arena export`."""

from typing import Annotated

import typer

from arena.cli.options import Dir


def ranking(
    folder: Dir = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table, json, csv or markdown.")] = "table",
    view: Annotated[
        str, typer.Option("--view", metavar="VIEW", help="ranking, head-to-head, seats, style or clock.")
    ] = "ranking",
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Work every figure out from the records again.")] = False,
) -> None:
    """Show a tournament's TrueSkill ranking."""
    import json

    from arena.cli.tables import print_standings
    from arena.ranking.formats import as_csv, as_json
    from arena.ranking.read import read_standings, refresh_standings
    from arena.ranking.views import VIEWS
    from arena.scheduler import values
    from arena.scheduler.stored import describe, markdown_of
    from arena.store.folder import find_folder
    from arena.store.store import Store

    with values.reading("--format"):
        form = values.choice(form, ("table", "json", "csv", "markdown"))
    with values.reading("--view"):
        view = values.choice(view, VIEWS)
    with Store(find_folder(folder)) as store:
        standings = refresh_standings(store, rebuild=True) if rebuild else read_standings(store)
        if form == "json":
            print(json.dumps(as_json(standings, view), indent=2, ensure_ascii=False))
        elif form == "csv":
            print(as_csv(standings, view), end="")
        elif form == "markdown":
            print(markdown_of(store, standings, view), end="")
        else:
            print_standings(standings, f"{store.tournament.name}: {describe(store, standings.matches)}", view)


def export(folder: Dir = None) -> None:
    """Write every finished match as JSON Lines, in schedule order."""
    from arena.store.folder import find_folder
    from arena.store.store import Store

    with Store(find_folder(folder)) as store:
        for played in store.matches():
            print(played.record.to_line())
