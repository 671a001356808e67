"""`arena ranking` and `arena export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import Columns, Dirs, TeamColumn
from arena.text import count


def ranking(
    folders: Dirs = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Leave out this bot's matches.")] = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table, json, csv or markdown.")] = "table",
    view: Annotated[
        str, typer.Option("--view", metavar="VIEW", help="ranking, head-to-head, seats, style, clock or versions.")
    ] = "ranking",
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Work every figure out from the records again.")] = False,
) -> None:
    """Show a tournament's TrueSkill ranking."""
    from arena.cli.folders import folders_to_read
    from arena.cli.rankings import show_ranking
    from arena.ranking.views import VIEWS
    from arena.settings import values

    with values.reading("--format"):
        form = values.choice(form, ("table", "json", "csv", "markdown"))
    with values.reading("--view"):
        view = values.choice(view, VIEWS)
    show_ranking(folders_to_read(folders), exclude=exclude or [], form=form, view=view, rebuild=rebuild)


def export(
    folders: Dirs = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Only this bot's matches.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --bot: write a folder for its author, with faults, times and log."),
    ] = None,
    all_bots: Annotated[
        bool, typer.Option("--all-bots", help="With --out: write such a folder for each entry, and grades.csv.")
    ] = False,
    all_versions: Annotated[
        bool, typer.Option("--all-versions", help="With --all-bots on a ladder: also the replaced versions' matches.")
    ] = False,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="With --all-bots: a class list; all on it get a row.")
    ] = None,
    columns: Columns = None,
    team_column: TeamColumn = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --all-bots: leave out this bot's matches.")
    ] = None,
    form: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="jsonl, or csv with a row for each seat in each deal.")
    ] = "jsonl",
) -> None:
    """Write every finished match in schedule order, as JSON Lines or CSV."""
    from arena.audit.authors_export import write_authors_export
    from arena.cli.folders import folders_to_read
    from arena.competition.deal_rows import write_deal_rows
    from arena.competition.kinds import read_competition
    from arena.errors import InputError
    from arena.settings import values
    from arena.store.folder import find_folders

    with values.reading("--format"):
        form = values.choice(form, ("jsonl", "json", "csv"))
    if form == "csv" and out:
        raise InputError("--format csv goes to standard output; to save it, use: arena export --format csv > FILE")
    if all_bots and (bot or not out):
        raise InputError("--all-bots needs --out FOLDER, and no --bot")
    found = find_folders(folders) if out else folders_to_read(folders)
    if not all_bots and (roster or columns or team_column or exclude or all_versions or len(found) > 1):
        raise InputError("--roster, its columns, --exclude, --all-versions and several folders go with --all-bots")
    if out and not bot and not all_bots:
        raise InputError(
            "--out goes with --bot NAME or --all-bots; to save every match, redirect the output: arena export > FILE"
        )
    if all_bots and out:
        from arena.cli.people import export_marks, invitees_in

        export_marks(found, out, invitees_in(roster, columns, team_column), exclude or [], all_versions=all_versions)
        return
    with read_competition(found[0]) as tournament:
        if bot and out:
            matches = write_authors_export(tournament, bot, out)
            print(f"Wrote {count(matches, 'match')} to {out}.")
        elif form == "csv":
            records = (played.record for played in tournament.matches_of(bot))
            write_deal_rows(tournament, records, sys.stdout)
        else:
            for played in tournament.matches_of(bot):
                print(tournament.export_line(played.record))
        tournament.store.check_none_damaged()
