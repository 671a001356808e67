"""`arena match`."""

from typing import Annotated

import typer

from arena.cli.options import Dir, group

app = group("List and read stored matches.")


@app.command("list")
def list_(
    folder: Dir = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="Only this bot's matches.")] = None,
    forfeits: Annotated[bool, typer.Option("--forfeits", help="Only forfeits; with --bot, only its own.")] = False,
) -> None:
    """List the matches in schedule order: each seat's bot and total, with the winner starred.

    DIR may also be your download from a ladder, whose newest matches come first.
    """
    from arena.cli.folders import folder_to_read
    from arena.cli.narration import summary_line
    from arena.competition.kinds import read_competition

    with read_competition(folder_to_read(folder)) as tournament:
        for played in tournament.matches_of(bot, "forfeited" if forfeits else None, back=tournament.lists_newest_first):
            print(summary_line(played.record))
        tournament.store.check_none_damaged()


@app.command()
def show(
    match_id: Annotated[str, typer.Argument(metavar="ID", help="Such as r1t2m3: round 1, table 2, match 3.")],
    folder: Dir = None,
    deal: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only this deal.")] = None,
) -> None:
    """Print a match deal by deal: hands, auction, tricks and scores, with the bots' notes."""
    from arena.cli.folders import folder_to_read
    from arena.cli.narration import narrate
    from arena.store.store import Store

    with Store(folder_to_read(folder)) as store:
        played = store.match(match_id)
        print("\n".join(narrate(played, deal, store.notes(played))))
