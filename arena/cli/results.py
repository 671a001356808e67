"""`arena ranking` and `arena export`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import Dir
from arena.text import count


def ranking(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="By default the newest tournament; several are pooled."),
    ] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Leave out this bot's matches.")] = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table, json, csv or markdown.")] = "table",
    view: Annotated[
        str, typer.Option("--view", metavar="VIEW", help="ranking, head-to-head, seats, style or clock.")
    ] = "ranking",
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Work every figure out from the records again.")] = False,
) -> None:
    """Show a tournament's TrueSkill ranking."""
    import json
    from contextlib import ExitStack

    from arena.cli.progress import say
    from arena.cli.tables import print_standings
    from arena.ranking.formats import as_csv, as_json, as_markdown
    from arena.ranking.read import read_standings, refresh_standings
    from arena.ranking.views import VIEWS
    from arena.settings import values
    from arena.store.folder import find_folder
    from arena.store.store import Store
    from arena.tournament.stored import describe, markdown_of

    with values.reading("--format"):
        form = values.choice(form, ("table", "json", "csv", "markdown"))
    with values.reading("--view"):
        view = values.choice(view, VIEWS)
    with ExitStack() as stack:
        found = list(map(find_folder, folders or ())) or [find_folder(None)]
        store, *others = stores = [stack.enter_context(Store(folder)) for folder in found]
        if others or exclude:
            from arena.ranking.pool import pooled_standings

            standings = pooled_standings(stores, exclude or [], rebuild)
            title = " + ".join(each.tournament.name for each in stores)
            summary = f"{count(standings.matches, 'match')}, {store.tournament.seats} seats, {store.rules.describe()}"
            markdown = as_markdown(standings, title, f"{summary}.", view)
        else:
            standings = refresh_standings(store, rebuild=True) if rebuild else read_standings(store)
            title, summary = store.tournament.name, describe(store, standings.matches)
            markdown = markdown_of(store, standings, view)
    if form == "json":
        print(json.dumps(as_json(standings, view), indent=2, ensure_ascii=False))
    elif form == "csv":
        print(as_csv(standings, view), end="")
        for note in standings.notes:
            say(note)
    elif form == "markdown":
        print(markdown, end="")
    else:
        print_standings(standings, f"{title}: {summary}", view)


def export(
    folder: Dir = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Only this bot's matches.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --bot: write a folder for its author, with faults, times and log."),
    ] = None,
) -> None:
    """Write every finished match as JSON Lines, in schedule order."""
    from arena.errors import InputError
    from arena.store.folder import find_folder
    from arena.store.store import Store

    if out and not bot:
        raise InputError("--out goes with --bot NAME; to save every match, redirect the output: arena export > FILE")
    with Store(find_folder(folder)) as store:
        if bot and out:
            from arena.audit.dossier import write_dossier

            print(f"Wrote {count(write_dossier(store, bot, out), 'match')} to {out}.")
        else:
            for played in store.matches(bot):
                print(played.record.to_line())
