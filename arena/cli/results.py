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
    from arena.cli.rankings import show_ranking
    from arena.ranking.views import VIEWS
    from arena.settings import values
    from arena.store.folder import find_folder

    with values.reading("--format"):
        form = values.choice(form, ("table", "json", "csv", "markdown"))
    with values.reading("--view"):
        view = values.choice(view, VIEWS)
    found = [find_folder(path) for path in folders] if folders else [find_folder(None)]
    show_ranking(found, exclude=exclude or [], form=form, view=view, rebuild=rebuild)


def export(
    folder: Dir = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Only this bot's matches.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --bot: write a folder for its author, with faults, times and log."),
    ] = None,
) -> None:
    """Write every finished match as JSON Lines, in schedule order."""
    from arena.audit.authors_export import write_authors_export
    from arena.errors import InputError
    from arena.store.folder import find_folder
    from arena.tournament.tournament import Tournament

    if out and not bot:
        raise InputError("--out goes with --bot NAME; to save every match, redirect the output: arena export > FILE")
    with Tournament.read(find_folder(folder)) as tournament:
        if bot and out:
            matches = write_authors_export(tournament, bot, out)
            print(f"Wrote {count(matches, 'match')} to {out}.")
        else:
            for played in tournament.store.matches(bot):
                print(played.record.to_line())
        tournament.store.check_none_damaged()
