"""`arena tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import (
    BOT_HELP,
    Cluster,
    Deals,
    Dir,
    Insecure,
    Jobs,
    Listen,
    MoveTime,
    Out,
    RulesFlag,
    Seats,
    Seed,
    StartTime,
    TlsCert,
    TlsKey,
    group,
    listen_flags,
)

app = group("Run, resume and list tournaments.")


@app.command()
def run(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A tournament file; flags override it.")] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="BOT", help=f"{BOT_HELP} NAME=remote dials in. Repeat for each."),
    ] = None,
    rules: RulesFlag = None,
    seats: Seats = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Each plays every table once; by default 6.")] = None,
    seed: Seed = None,
    deals: Deals = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The tournament's name.")] = None,
    move_time: MoveTime = None,
    start_time: StartTime = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    listen: Listen = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    insecure: Insecure = None,
) -> None:
    """Play a tournament and rank its bots. With no file and no --bot, the sample bots play."""
    from arena.scheduler.resolve import resolve

    flags = {"name": name, "seats": seats, "rounds": rounds, "seed": seed, "deals": deals, "rules.preset": rules}
    listening = listen_flags(listen, tls_cert, tls_key, insecure)
    settings, seed = resolve(file, bot or [], flags | listening | {"clock.move": move_time, "clock.start": start_time})

    from arena.cli.playing import play_and_show
    from arena.cli.progress import Reporter
    from arena.scheduler.tournament import created

    play_and_show(created(settings, seed, out), jobs, cluster, Reporter())


@app.command()
def resume(
    folder: Dir = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Extend the tournament to N rounds in all.")] = None,
    withdraw: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Forfeit this bot's remaining matches.")
    ] = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    listen: Listen = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    insecure: Insecure = None,
) -> None:
    """Play the rest of a tournament that was stopped, or extend one."""
    from arena.cli.playing import play_and_show
    from arena.cli.progress import Reporter
    from arena.scheduler.resolve import read_flags, section
    from arena.scheduler.tournament import reopened
    from arena.store.folder import find_folder

    options = read_flags({"rounds": rounds} | listen_flags(listen, tls_cert, tls_key, insecure))
    reporter = Reporter()
    play_and_show(
        reopened(find_folder(folder), rounds, section(options, "listen"), withdraw or [], reporter),
        jobs,
        cluster,
        reporter,
    )


@app.command("list")
def list_(parent: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Where to look.")] = Path("results")) -> None:
    """List the tournaments in results/, oldest first."""
    from arena.cli.tables import print_table
    from arena.errors import ArenaError
    from arena.store.folder import tournaments_in
    from arena.store.store import Store

    rows = []
    for folder in tournaments_in(parent):
        try:
            with Store(folder) as store:
                matches = f"{store.count():,}/{store.tournament.planned:,}"
                rows.append([str(folder), store.tournament.name, str(len(store.names)), matches, store.state()])
        except ArenaError:
            rows.append([str(folder), "", "", "", "unreadable"])
    if rows:
        print_table(["Folder", "Name", "Bots", "Matches", "State"], rows, left=[0, 1, 4])
    else:
        typer.echo(f"There is no tournament in {parent}/ yet. Play one: arena tournament run", err=True)
