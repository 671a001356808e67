"""`arena bot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import BOT_HELP, BotArgument, Dir, MoveTime, SandboxFlag, StartTime, group
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.protocol.limits import Limits

app = group("Write, check, debug and connect bots.")


@app.command("list")
def list_() -> None:
    """List the sample bots."""
    from arena.launcher.samples import SAMPLES, missing_extra, summary

    for name in SAMPLES:
        extra = missing_extra(name)
        print(f"{name:10}{summary(name)}" + (f" Needs the extra [{extra}]." if extra else ""))


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: Annotated[str, typer.Option(metavar="NAME", help="python, javascript, go or cpp.")] = "python",
) -> None:
    """Write a working bot to start from."""
    import shlex

    from arena.authoring.starters import LANGUAGES, write_starter
    from arena.settings import values

    with values.reading("--language"):
        language = values.choice({"js": "javascript", "c++": "cpp"}.get(language.lower(), language), LANGUAGES)
    file, bot = write_starter(folder, language), shlex.quote(str(folder) if "/" in str(folder) else f"./{folder}")
    print(f"Edit the function `choose` in {file}. Then:\n  arena bot check {bot}")
    print(f"  arena tournament run --bot {bot} --bot greedy --bot cautious --bot counter")


@app.command()
def check(
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=f"{BOT_HELP} With several, each gets a row.")],
    move_time: MoveTime = None,
    start_time: StartTime = None,
    sandbox: SandboxFlag = None,
) -> None:
    """Take a bot through the handshake, every kind of decision and whole matches."""
    from arena.cli.checking import check_bots
    from arena.launcher.sandbox import Sandbox
    from arena.launcher.source import parse_bot

    sources = [source for bot in bots for source in parse_bot(bot)]
    if any(source.kind == "remote" for source in sources):
        raise InputError("only a bot that can be started here can be checked")
    if sandbox:
        Sandbox().check()
    if not check_bots(sources, _limits(move_time, start_time), Sandbox() if sandbox else None):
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
    list_them: Annotated[bool, typer.Option("--list", help="Only list its decisions in that match.")] = False,
    sandbox: SandboxFlag = None,
) -> None:
    """Put a stored decision to a bot again. A Python bot runs in this process, so breakpoint() works.

    The bot's name picks the seat: write NAME=BOT if it played under another.
    DIR may also be what `arena export --bot` wrote.
    """
    from arena.cli.debugging import debug_decision

    debug_decision(bot, folder, match, decision, list_them, sandbox)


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
) -> None:
    """Connect a bot to a tournament elsewhere; restart and reconnect it when need be."""
    import asyncio
    import re

    from arena.cli.progress import say, show_bot_progress
    from arena.launcher.prepare import prepare
    from arena.launcher.source import parse_one_bot
    from arena.referee.relay import Destination, relay
    from arena.settings import listener, values

    try:
        data, authority = (
            token_file.read_bytes() if token_file else (token or "").encode(),
            ca.read_bytes() if ca else None,
        )
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    # A token is letters and digits, so whatever an editor or a mail program added can go.
    if not (token := re.sub(rb"[^0-9a-z]", b"", data.lower()).decode()):
        raise InputError("the bot needs its token: give --token-file, or set ARENA_TOKEN")
    with values.reading("--address"):
        address = listener.address(address)
    with values.reading("--wait"):
        secure = bool(ca) or not listener.is_loopback(address) if tls is None else tls
        destination = Destination(address, token, secure, authority, values.seconds(wait))
    asyncio.run(relay(prepare(parse_one_bot(bot)), destination, _limits(None, start_time).start, show_bot_progress))
    say("The tournament is over.")


def _limits(move_time: str | None, start_time: str | None) -> "Limits":
    from arena.protocol.limits import Limits
    from arena.settings.resolve import read_flags, section

    return Limits(**section(read_flags({"clock.move": move_time, "clock.start": start_time}), "clock"))
