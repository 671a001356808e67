"""`arena ladder`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.gc_tuning import collect_as_usual
from arena.cli.options import (
    BuildNetwork,
    Cluster,
    Columns,
    Insecure,
    Jobs,
    Memory,
    MoveTime,
    RulesFlag,
    SandboxFlag,
    Seats,
    Seed,
    StartTime,
    Switches,
    TeamColumn,
    group,
)
from arena.text import printable

app = group("Run a ladder: a lasting competition, in which new versions of bots replace old ones.")

LadderDir = Annotated[Path, typer.Argument(metavar="DIR", help="The ladder's folder.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A name on the ladder.")]
MatchesEach = Annotated[int | None, typer.Option(metavar="N", help="Matches that settle a version; by default 400.")]
UploadsADay = Annotated[int | None, typer.Option(metavar="N", help="For each name; by default 10.")]
UploadSize = Annotated[str | None, typer.Option(metavar="SIZE", help="The largest upload; by default 50MB.")]
Closes = Annotated[str | None, typer.Option(metavar="TIME", help="The deadline: 2027-01-31T23:59+01:00, or never.")]
Url = Annotated[str | None, typer.Option("--url", metavar="URL", help="Where authors reach `arena serve`.")]
Contact = Annotated[str | None, typer.Option(metavar="TEXT", help="How to reach the organiser; the site shows it.")]


@app.command()
def create(
    folder: LadderDir,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A tournament file with a ladder's keys; flags override it.")
    ] = None,
    last_season: Annotated[
        Path | None, typer.Option("--from", metavar="OLD", help="Take this ladder's settings, people, links and bots.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The ladder's name.")] = None,
    rules: RulesFlag = None,
    switches: Switches = None,
    seats: Seats = None,
    move_time: MoveTime = None,
    start_time: StartTime = None,
    seed: Seed = None,
    sandbox: SandboxFlag = None,
    memory: Memory = None,
    build_network: BuildNetwork = None,
    matches_each: MatchesEach = None,
    uploads_a_day: UploadsADay = None,
    upload_size: UploadSize = None,
    closes: Closes = None,
    url: Url = None,
    contact: Contact = None,
) -> None:
    """Make a ladder. Only one with a sandbox takes uploads."""
    from arena.cli.ladder_terms import create_and_show
    from arena.settings.flags import Flags

    flags = Flags(
        name=name,
        rules=rules,
        switches=switches or (),
        seats=seats,
        move_time=move_time,
        start_time=start_time,
        seed=seed,
        sandbox=sandbox,
        memory=memory,
        build_network=build_network,
    )
    terms = {"matches_each": matches_each, "uploads_a_day": uploads_a_day, "upload_size": upload_size}
    create_and_show(folder, file, flags, terms | {"closes": closes, "url": url, "contact": contact}, last_season)


@app.command("set")
def set_(
    folder: LadderDir,
    move_time: MoveTime = None,
    start_time: StartTime = None,
    memory: Memory = None,
    build_network: BuildNetwork = None,
    matches_each: MatchesEach = None,
    uploads_a_day: UploadsADay = None,
    upload_size: UploadSize = None,
    closes: Closes = None,
    url: Url = None,
    contact: Contact = None,
) -> None:
    """Change the deadline, the clock or a limit, also while the ladder runs, and show them all."""
    from arena.cli.ladder_terms import change_and_show
    from arena.settings.flags import Flags

    flags = Flags(move_time=move_time, start_time=start_time, memory=memory, build_network=build_network)
    terms = {"matches_each": matches_each, "uploads_a_day": uploads_a_day, "upload_size": upload_size}
    change_and_show(folder, flags, terms | {"closes": closes, "url": url, "contact": contact})


@app.command()
def extend(
    folder: LadderDir,
    name: Name,
    closes: Annotated[str, typer.Option(metavar="TIME", help="Such as 2027-02-07T23:59+01:00.")],
) -> None:
    """Give one name a later deadline."""
    from arena.cli.ladder_terms import extend_and_show

    extend_and_show(folder, name, closes)


@app.command()
def status(
    folder: LadderDir,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table or json.")] = "table",
) -> None:
    """Say whether the ladder is alive and what waits. Exits with 1 if something needs the organiser."""
    from arena.cli.ladder_status import show_status
    from arena.settings import values

    with values.reading("--format"):
        form = values.choice(form, ("table", "json"))
    if not show_status(folder, form):
        raise typer.Exit(1)


@app.command()
def organiser(folder: LadderDir) -> None:
    """Print a new secret link to the organiser's page. The earlier one stops working."""
    import sys

    from arena.cli.people import warn_of_local_links
    from arena.competition.kinds import open_ladder
    from arena.course.invitations import new_organisers_link
    from arena.system.current import SYSTEM

    SYSTEM.keep_private(sys.stdout)
    with open_ladder(folder) as ladder:
        print(new_organisers_link(ladder))
        warn_of_local_links(ladder)


@app.command()
def add(
    folder: LadderDir,
    bots: Annotated[
        list[str], typer.Argument(metavar="[NAME=]BOT...", help="A sample bot's name, a .py file, a folder or a .zip.")
    ],
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Add a pattern or an archive to a ladder that has no sandbox.")
    ] = False,
) -> None:
    """Check each bot, and make it the new version of its name. Exits with 1 if one fails."""
    from arena.cli.ladder_work import add_all
    from arena.cli.progress import Reporter
    from arena.competition.kinds import open_ladder
    from arena.intake.clashes import without_doubles
    from arena.ladder.creating import confine_if_needed
    from arena.settings.trust import parse_side_by_side

    by_argument = parse_side_by_side(bots)
    with open_ladder(folder) as ladder:
        if not no_sandbox:
            confine_if_needed(ladder, [source for sources in by_argument for source in sources], Reporter())
        add_all(ladder, [source for sources in by_argument for source in without_doubles(sources)])


@app.command()
def revert(
    folder: LadderDir,
    name: Name,
    version: Annotated[int, typer.Argument(metavar="VERSION", help="The number of one of its versions.")],
) -> None:
    """Go back to an earlier version of a name. It keeps the matches that it had played."""
    from arena.cli.ladder_work import check_and_show
    from arena.competition.kinds import open_ladder
    from arena.ladder.uploads import queue_return

    with open_ladder(folder) as ladder:
        name = ladder.name_of(name)
        upload = queue_return(ladder, name, version, by_organiser=True)
        if not check_and_show(ladder, name, upload, show_steps=False):
            raise typer.Exit(1)


@app.command()
def run(
    context: typer.Context,
    folder: LadderDir,
    until_settled: Annotated[
        bool, typer.Option("--until-settled", help="Stop when nothing is left to check or play, instead of waiting.")
    ] = False,
    time: Annotated[str | None, typer.Option(metavar="T", help="Stop after this long, as in 8h.")] = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    insecure: Insecure = None,
) -> None:
    """Check uploads and play matches, until it is stopped."""
    from arena.cli.workers import WorkerChoice

    choice = context.with_resource(WorkerChoice(jobs, cluster, insecure=bool(insecure)))

    from arena.cli.ladder_work import run_ladder
    from arena.settings.flags import Flags

    seconds = Flags(time=time).settings().time
    collect_as_usual()
    run_ladder(folder, choice, seconds=seconds, until_settled=until_settled)


@app.command()
def invite(
    folder: LadderDir,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="A name that has a token gets a new one.")
    ] = None,
    roster: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="A class list, with headings.")] = None,
    columns: Columns = None,
    team_column: TeamColumn = None,
    replace: Annotated[bool, typer.Option("--replace", help="Also replace the tokens of the roster's people.")] = False,
) -> None:
    """Make a token for each person, and print CSV with the columns name, token and link, and then the roster's."""
    from arena.cli.people import invite_all, invitees_in
    from arena.competition.kinds import open_ladder
    from arena.errors import InputError
    from arena.intake.source import checked_name

    if not names and not roster:
        raise InputError("give the names to invite, or --roster FILE.csv")
    named = [checked_name(name) for name in names or []]
    from_roster = invitees_in(roster, columns, team_column)
    with open_ladder(folder) as ladder:
        invite_all(ladder, named, from_roster, replace=replace)


@app.command()
def rename(
    folder: LadderDir,
    old: Annotated[str, typer.Argument(metavar="OLD", help="A name, or the name or number of a person behind it.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="It is public.")],
) -> None:
    """Change a name, in its past matches too."""
    from arena.competition.kinds import open_ladder
    from arena.ladder import renaming

    with open_ladder(folder) as ladder:
        old = ladder.name_of(old)
        if renaming.rename(ladder, old, new):
            ladder.write_ranking()
            print(printable(f"{old} is now {new}."))
        else:
            print(printable(f"{old} becomes {new} as soon as the run can pause, usually within ten minutes."))


@app.command()
def forget(
    folder: LadderDir,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="A person's name or number, or a name with all its people.")
    ] = None,
    everybody: Annotated[bool, typer.Option("--everybody", help="Everybody but the house bots.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a person's details, code, logs and notes for good. Their matches stay. Stop the run first."""
    from arena.cli.people import ask_and_forget
    from arena.competition.kinds import open_ladder
    from arena.course.forgetting import plan_for, plan_for_everybody
    from arena.errors import InputError

    if bool(name) == everybody:
        raise InputError("give either a NAME or --everybody")
    with open_ladder(folder) as ladder, ladder.folder.writing():
        plan = plan_for(ladder, name) if name else plan_for_everybody(ladder)
        ask_and_forget(ladder, plan, is_confirmed=yes)


@app.command()
def names(folder: LadderDir) -> None:
    """List everybody who was added or invited, also those who have sent nothing that works."""
    from arena.cli.ladder_work import print_names
    from arena.competition.kinds import open_ladder

    with open_ladder(folder) as ladder:
        print_names(ladder)


@app.command()
def withdraw(folder: LadderDir, name: Name) -> None:
    """Take a name out of play, and refuse its uploads. Its matches go on counting for the others."""
    from arena.competition.kinds import open_ladder
    from arena.store.names import changing_names

    with open_ladder(folder) as ladder:
        name = ladder.name_of(name)
        with changing_names(ladder.store) as stored:
            stored.withdraw(name)
    print(printable(f"{name} is withdrawn. `arena ladder add`, `revert` or `invite NAME` brings it back."))
