"""`arena tournament`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    SandboxFlag,
    Seats,
    Seed,
    StartTime,
    Switches,
    Time,
    TlsCert,
    TlsKey,
    group,
)
from arena.errors import ArenaError, InputError
from arena.text import count, printable

if TYPE_CHECKING:
    from arena.settings.resolve import Inheritance

app = group("Run, resume, back up, restore and list tournaments.")


@app.command()
def run(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A tournament file; flags override it.")] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="BOT", help=f"{BOT_HELP} NAME=remote dials in. Repeat for each."),
    ] = None,
    qualifier: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="DIR", help="Enter a ladder's or a tournament's bots, under its rules and clock."
        ),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=2, help="With --from: only its N best, and any house bots.")
    ] = None,
    rules: RulesFlag = None,
    switches: Switches = None,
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
    schedule: Annotated[
        str | None, typer.Option(metavar="KIND", help="round-robin (the default), balanced or gauntlet.")
    ] = None,
    challenger: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Play a gauntlet of this bot against the others.")
    ] = None,
    time: Time = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count the matches, and time a short trial.")] = False,
    skip_broken: Annotated[
        bool | None, typer.Option("--skip-broken", help="Play on without the bots that cannot be built or started.")
    ] = None,
    sandbox: SandboxFlag = None,
    listen: Listen = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    insecure: Insecure = None,
) -> None:
    """Play a tournament and rank its bots. With no file and no --bot, the sample bots play."""
    from arena.cli.workers import WorkerChoice

    choice = context.with_resource(WorkerChoice(jobs, cluster, insecure=bool(insecure)))

    from arena.cli.progress import Reporter
    from arena.settings.flags import Flags
    from arena.settings.resolve import resolve

    flags = Flags(
        bots=bot or (),
        challengers=challenger or (),
        name=name,
        seats=seats,
        rounds=rounds,
        seed=seed,
        deals=deals,
        schedule=schedule,
        time=time,
        skip_broken=skip_broken,
        sandbox=sandbox,
        rules=rules,
        switches=switches or (),
        move_time=move_time,
        start_time=start_time,
        listen=listen,
        tls_cert=tls_cert,
        tls_key=tls_key,
        insecure=insecure,
    )
    reporter = Reporter()
    inheritance = _finalists(qualifier, top)
    settings = resolve(file, flags, inheritance, reporter)

    # Only now, so that a mistake in the settings is told at once.
    from arena.cli.playing import play_and_show, show_dry_run
    from arena.competition.opening import created
    from arena.scheduler.goals import Deadline

    if dry_run:
        show_dry_run(settings, choice)
        return
    deadline = Deadline(settings.time, most_rounds=settings.rounds) if settings.time else None
    opening = created(settings, out, reporter)
    if inheritance:
        from arena.authoring.finalists import with_finalists_checked

        opening = with_finalists_checked(opening, inheritance.qualified_under, reporter)
    play_and_show(opening, reporter, choice, deadline=deadline)


def _finalists(qualifier: Path | None, top: int | None) -> "Inheritance | None":
    if qualifier is None:
        if top:
            raise InputError("--top goes with --from DIR")
        return None
    from arena.cli.progress import Reporter
    from arena.competition.final import finalists_of
    from arena.competition.kinds import read_competition
    from arena.store.folder import find_folder

    with read_competition(find_folder(qualifier)) as tournament:
        return finalists_of(tournament, top, Reporter())


@app.command()
def resume(
    context: typer.Context,
    folder: Dir = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Extend the tournament to N rounds in all.")] = None,
    time: Time = None,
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
    from arena.cli.workers import WorkerChoice

    choice = context.with_resource(WorkerChoice(jobs, cluster, insecure=bool(insecure)))

    from arena.cli.playing import play_and_show
    from arena.cli.progress import Reporter
    from arena.competition.opening import resumed
    from arena.scheduler.goals import Deadline
    from arena.settings.flags import Flags
    from arena.settings.model import MAX_ROUNDS
    from arena.store.folder import find_folder

    flags = Flags(rounds=rounds, time=time, listen=listen, tls_cert=tls_cert, tls_key=tls_key, insecure=insecure)
    seconds = flags.settings().time
    deadline = Deadline(seconds, most_rounds=rounds or MAX_ROUNDS) if seconds else None
    reporter = Reporter()
    opening = resumed(find_folder(folder), flags, withdraw or [], reporter)
    play_and_show(opening, reporter, choice, deadline=deadline)


@app.command()
def withdraw(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The bot's name in the tournament.")],
    folder: Dir = None,
) -> None:
    """Have a bot forfeit its remaining matches, also while the run goes on."""
    from arena.competition import withdrawal
    from arena.store.folder import find_folder

    if withdrawal.withdraw(find_folder(folder), name):
        print(printable(f"{name} is withdrawn, and forfeits the rest of its matches."))
    else:
        print(printable(f"The run is busy. It will withdraw {name} before it plays on."))


@app.command()
def backup(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder for the copy.")],
    folder: Dir = None,
) -> None:
    """Make a consistent copy of a tournament or a ladder, also during its run."""
    from arena.competition.kinds import read_competition
    from arena.store.backup import back_up, note_backup
    from arena.store.folder import find_folder

    original = find_folder(folder)
    with read_competition(back_up(original, out)) as copy:
        note_backup(original, made_at=copy.folder.database.stat().st_mtime)
        print(f"Backed up {count(copy.store.count(), 'match')} to {out}.")


@app.command()
def restore(
    backup: Annotated[Path, typer.Argument(metavar="BACKUP", help="What `backup` wrote. It stays as it is.")],
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The damaged folder, or a new one. Stop its run and its site.")
    ],
) -> None:
    """Put a backup in a folder's place. Replaced links, and people who have left since, do not come back."""
    from arena.cli.progress import say
    from arena.course import restoring
    from arena.store.folder import Folder, find_folder

    restored = restoring.restore(find_folder(backup), Folder(folder))
    print(printable(f"Restored {count(restored.matches, 'match')} to {folder}."))
    if restored.set_aside:
        say(f"What was there is now in {restored.set_aside}. It holds private data, so delete it when all is well.")
    if not restored.was_readable:
        say(
            f"Warning: {folder} had no database that could be read. So links that were replaced since the backup "
            "may work again, and people who were withdrawn, renamed or forgotten since may be back. Do those again."
        )
    if restored.lost_uploads:
        say(f"These have uploaded since the backup, and must do so again: {', '.join(restored.lost_uploads)}")
    if restored.has_other_settings:
        say("The settings have changed since the backup, and are now as they were then.")


@app.command("list")
def list_(parent: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Where to look.")] = Path("results")) -> None:
    """List the tournaments in results/, oldest first."""
    from arena.cli.terminal import print_columns
    from arena.competition.kinds import read_competition
    from arena.store.folder import tournaments_in

    rows = []
    for folder in tournaments_in(parent):
        try:
            with read_competition(folder) as tournament:
                bots = str(len(tournament.entries()))
                matches = f"{tournament.store.count():,}/{tournament.planned:,}"
                rows.append([str(folder), tournament.name, bots, matches, tournament.state()])
        except ArenaError:
            rows.append([str(folder), "", "", "", "unreadable"])
    if rows:
        print_columns(["Folder", "Name", "Bots", "Matches", "State"], rows, left=[0, 1, 4])
    else:
        typer.echo(f"There is no tournament in {parent}/ yet. Play one: arena tournament run", err=True)
