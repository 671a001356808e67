"""The `arena` command. Each command imports what it needs, so that `--help` is quick."""

import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from arena import __version__
from arena.cli import bot, compare, ladder, match, results, site, tournament
from arena.cli.gc_tuning import collect_seldom
from arena.cli.options import group
from arena.errors import ArenaError
from arena.system.current import SYSTEM
from arena.text import printable

app = group("Tournaments and rankings for bots that play Thousand. Start with: arena tournament run")
app.add_typer(tournament.app, name="tournament")
app.add_typer(ladder.app, name="ladder")
app.command()(results.ranking)
app.command()(results.export)
app.command()(compare.compare)
app.command()(site.serve)
app.command()(site.report)
app.command()(site.verify)
app.add_typer(match.app, name="match")
app.add_typer(bot.app, name="bot")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"arena {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Log heats, launches, frames and faults on standard error.")
    ] = False,
) -> None:
    if verbose:
        from arena.cli.log import log_to_stderr

        log_to_stderr()


def _fail(error: Exception, status: int) -> NoReturn:
    print(f"Error: {printable(str(error))}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    collect_seldom()
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its errors reach the user as statuses, in Arena's words
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts threads that spin on the bots' cores
    SYSTEM.prepare_command()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="arena", windows_expand_args=False)  # Arena reads patterns itself
    except ArenaError as error:
        _fail(error, error.exit_status)
    except BrokenPipeError:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, sys.stdout.fileno())  # or the last flush would complain
        sys.exit(1)
    except OSError as error:
        _fail(error, status=1)
