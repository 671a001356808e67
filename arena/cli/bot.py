"""`arena bot`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import (
    BOT_HELP,
    BotArgument,
    BuildNetwork,
    Dir,
    Memory,
    MoveTime,
    SandboxFlag,
    Seats,
    StartTime,
    Switches,
    group,
)
from arena.errors import InputError
from arena.system.current import SYSTEM

app = group("Write, check, debug, review, connect and submit bots, and fetch their matches.")
_OTHER_NAMES = {"js": "javascript", "c++": "cpp"}  # of languages


@app.command("list")
def list_() -> None:
    """List the sample bots."""
    from arena.intake.samples import SAMPLES, missing_extra, summary

    for name in SAMPLES:
        line = f"{name:10}{summary(name)}"
        if extra := missing_extra(name):
            line += f" Needs the extra [{extra}]."
        print(line)


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: Annotated[
        str, typer.Option(metavar="NAME", help="python, javascript, go, cpp, rust or java.")
    ] = "python",
) -> None:
    """Write a working bot to start from."""
    from arena.authoring.starters import LANGUAGES, write_starter
    from arena.settings import values

    with values.reading("--language"):
        language = values.choice(_OTHER_NAMES.get(language.lower(), language), LANGUAGES)
    file = write_starter(folder, language)
    path = str(folder) if os.sep in str(folder) else f"./{folder}"  # so that it cannot be taken for a sample's name
    bot = SYSTEM.join_command([path])
    print(f"Edit the function `choose` in {file}. Then:\n  arena bot check {bot}")
    print(f"  arena tournament run --bot {bot} --bot greedy --bot cautious --bot counter")


@app.command()
def check(
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=f"{BOT_HELP} With several, each gets a row.")],
    rules: Annotated[
        str | None, typer.Option(metavar="PRESET", help="Check only for this preset; by default for every one.")
    ] = None,
    switches: Switches = None,
    seats: Seats = None,
    move_time: MoveTime = None,
    start_time: StartTime = None,
    sandbox: SandboxFlag = None,
    memory: Memory = None,
    build_network: BuildNetwork = None,
    tournament: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take the rules, seats, clock and sandbox from this file.")
    ] = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table or json.")] = "table",
) -> None:
    """Take a bot through the handshake, every kind of decision and whole matches."""
    from arena.authoring.positions import Contest
    from arena.cli.checking import Check, check_as_json, check_as_table
    from arena.cli.progress import Reporter
    from arena.intake.clashes import without_doubles
    from arena.intake.source import parse_bot
    from arena.settings import values
    from arena.settings.flags import Flags
    from arena.settings.resolve import resolve_for_check
    from arena.settings.trust import as_handed_in, with_sandbox

    checks_by_form = {"table": check_as_table, "json": check_as_json}
    with values.reading("--format"):
        form = values.choice(form, list(checks_by_form))
    named = [source for bot in bots for source in parse_bot(bot)]
    if sum(source.is_copied for source in named) > 1:
        named = as_handed_in(named)
    sources = without_doubles(named)
    if any(source.kind == "remote" for source in sources):
        raise InputError("only a bot that can be started here can be checked")
    flags = Flags(
        rules=rules,
        switches=switches or (),
        seats=seats,
        move_time=move_time,
        start_time=start_time,
        sandbox=sandbox,
        memory=memory,
        build_network=build_network,
    )
    settings = with_sandbox(resolve_for_check(tournament, flags), named, sandbox, Reporter())
    confinement = settings.make_sandbox() if settings.sandbox else None
    if confinement:
        confinement.check()
    contest = Contest(
        rules=settings.rules if tournament or rules or switches else None,
        seats=settings.seats if settings.is_given("seats") else None,
    )
    if not checks_by_form[form](sources, Check(settings.limits, contest, confinement)):
        raise typer.Exit(1)


@app.command()
def debug(
    bot: BotArgument,
    folder: Dir = None,
    match: Annotated[
        str | None, typer.Option(metavar="ID", help="A match; by default that of the bot's last fault.")
    ] = None,
    decision: Annotated[
        int | None, typer.Option(metavar="N", help="Its Nth decision there; by default the fault, or else a list.")
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only list its decisions in that match.")] = False,
    sandbox: SandboxFlag = None,
    no_clock: Annotated[
        bool, typer.Option("--no-clock", help="Give the bot the terminal, and as long as it takes.")
    ] = False,
    under: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Likewise, and start it by a debugger, as in 'gdb --args'.")
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Likewise, but wait for you to start it, as from an IDE.")
    ] = False,
) -> None:
    """Put a stored decision to a bot again. A Python bot runs in this process, so breakpoint() works.

    The bot's name picks the seat: write NAME=BOT if it played under another.
    DIR may also be what `arena export --bot` wrote, or the .zip from your page on a ladder.
    """
    from arena.system.hash_seed import restart_to_hash_like_a_bot

    restart_to_hash_like_a_bot()

    from arena.authoring.attached import Attachment
    from arena.cli.debugging import debug_decision
    from arena.intake.manifest import split_command

    if under and wait:
        raise InputError("--under starts the bot, and --wait leaves that to you; give one of them")
    attachment = Attachment(split_command(under or ""), started_elsewhere=wait) if no_clock or under or wait else None
    debug_decision(
        bot, folder, match_id=match, number=decision, only_list=only_list, sandboxed=sandbox, attachment=attachment
    )


@app.command()
def review(
    bot: BotArgument,
    folder: Dir = None,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Whose decisions; by default those under BOT's name.")
    ] = None,
    matches: Annotated[int, typer.Option(metavar="N", min=1, help="The first N, or a ladder's newest.")] = 200,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table or json.")] = "table",
    sandbox: SandboxFlag = None,
) -> None:
    """Put a stored bot's decisions to BOT, and show where the two differ and what each mistake cost.

    DIR may also be what `arena export --bot` wrote, or the .zip from your page on a ladder.
    """
    from arena.cli.reviewing import review_bot
    from arena.settings import values

    with values.reading("--format"):
        form = values.choice(form, ("table", "json"))
    review_bot(bot, folder, name=name, most_matches=matches, form=form, sandboxed=sandbox)


@app.command()
def run(
    bot: BotArgument,
    address: Annotated[str, typer.Option(metavar="HOST:PORT", envvar="ARENA_ADDRESS", help="The referee.")],
    token_file: Annotated[Path | None, typer.Option(metavar="FILE", help="The file that the organiser sent.")] = None,
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", envvar="ARENA_TOKEN", help="Or the token itself; or set ARENA_TOKEN.")
    ] = None,
    ca: Annotated[Path | None, typer.Option(metavar="FILE", help="Use TLS, trusting this PEM certificate.")] = None,
    tls: Annotated[
        bool | None,
        typer.Option("--tls/--insecure", help="By default TLS is used, except on loopback.", show_default=False),
    ] = None,
    wait: Annotated[str, typer.Option(metavar="T", help="How long to keep dialling.")] = "10m",
    start_time: StartTime = None,
    sandbox: SandboxFlag = None,
) -> None:
    """Connect a bot to a tournament elsewhere; restart and reconnect it when need be."""
    import asyncio

    from arena.cli.progress import Reporter, say
    from arena.cli.stored_bots import own_bot
    from arena.protocol.listener import host_of, is_loopback
    from arena.referee.relay import Destination, relay
    from arena.settings import values
    from arena.settings.flags import Flags

    token = _token_from(_read(token_file) if token_file else (token or "").encode())
    with values.reading("--address"):
        address = values.address(address)
    with values.reading("--wait"):
        patience_s = values.seconds(wait)
    if tls is None:
        tls = ca is not None or not is_loopback(host_of(address))
    authority = _read(ca) if ca else None
    destination = Destination(address=address, token=token, tls=tls, authority=authority, patience_s=patience_s)
    start_s = Flags(start_time=start_time).settings().limits.start
    with own_bot(bot, sandbox).program() as program:
        asyncio.run(relay(program, destination, start_s, Reporter()))
    say("The tournament is over.")


LinkFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A file with your link, or your token.")]
To = Annotated[str | None, typer.Option(metavar="URL", help="The ladder's site; by default the one in your link.")]
Authority = Annotated[Path | None, typer.Option(metavar="FILE", help="Trust this PEM certificate.")]
OverHttp = Annotated[bool, typer.Option("--insecure", help="Send the token to another machine over http.")]


@app.command()
def submit(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A .py file, a bot's folder or a .zip.")],
    token_file: LinkFile = None,
    to: To = None,
    trial: Annotated[
        bool, typer.Option("--trial", help="Only check it there, and play it briefly. It replaces nothing.")
    ] = False,
    ca: Authority = None,
    insecure: OverHttp = False,
    no_wait: Annotated[bool, typer.Option("--no-wait", help="Do not wait for the check.")] = False,
) -> None:
    """Upload a bot to a ladder, and wait for its check. Exits with 1 if it is rejected or refused."""
    from arena.cli.submitting import client_for, submit_bot
    from arena.intake.source import parse_one_bot

    client = client_for(_read(token_file) if token_file else None, to=to, authority=ca, insecure=insecure)
    submit_bot(parse_one_bot(bot), client, is_trial=trial, wait=not no_wait)


@app.command()
def fetch(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to save them; an earlier download is replaced.")],
    token_file: LinkFile = None,
    version: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only this version's.")] = None,
    to: To = None,
    ca: Authority = None,
    insecure: OverHttp = False,
) -> None:
    """Download your latest matches and faults from a ladder."""
    from arena.cli.submitting import client_for, fetch_matches

    client = client_for(_read(token_file) if token_file else None, to=to, authority=ca, insecure=insecure)
    fetch_matches(client, out, version)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _token_from(data: bytes) -> str:
    """A token is letters and digits, so whatever an editor or a mail program added can go."""
    token = re.sub(rb"[^0-9a-z]", b"", data.lower()).decode()
    if not token:
        raise InputError("the bot needs its token: give --token-file, or set ARENA_TOKEN")
    return token
