"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer


def group(summary: str) -> typer.Typer:
    # Plain help: rich's takes several times as long to appear.
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


BOT_HELP = "A sample bot's name, a .py file, a bot's folder or .zip, or a command line; NAME=BOT names it."
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="HEADING", help="The roster's column of public names; two are joined."),
]
TeamColumn = Annotated[
    str | None, typer.Option(metavar="HEADING", help="The roster's column of teams, whose people share one name.")
]
Dirs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[DIR]...", help="By default the newest tournament; several are pooled."),
]
Dir = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", help="A tournament's or a ladder's folder; by default the newest in results/."),
]
BotArgument = Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]
RulesFlag = Annotated[
    str | None, typer.Option("--rules", metavar="PRESET", help="online (the default), classic, polish or russian.")
]
Switches = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="KEY=VALUE", help="Set one switch of the rules, as in target=500. Repeat for each."),
]
Seats = Annotated[int | None, typer.Option(metavar="N", help="Seats at a table: 2, 3 or 4.")]
Seed = Annotated[str | None, typer.Option(metavar="TEXT", help="Fixes the cards; by default 128 random bits.")]
MoveTime = Annotated[
    str | None, typer.Option(metavar="T", help="The limit for a move, such as 1s (the default) or 250ms.")
]
StartTime = Annotated[str | None, typer.Option(metavar="T", help="The limit for a bot to start; by default 30s.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Referees at once; by default, and at most, one a core.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The tournament's folder; by default a new one in results/.")
]
Listen = Annotated[
    str | None, typer.Option(metavar="HOST:PORT", help="Where remote bots dial in; by default a free loopback port.")
]
TlsCert = Annotated[str | None, typer.Option(metavar="FILE", help="A PEM certificate, to listen with TLS.")]
TlsKey = Annotated[str | None, typer.Option(metavar="FILE", help="Its private key.")]
Insecure = Annotated[
    bool | None, typer.Option("--insecure", help="Listen, or use a cluster, beyond loopback without TLS.")
]
Deals = Annotated[
    str | None,
    typer.Option(metavar="KIND", help="duplicate (the default) or fresh (the default in the sandbox)."),
]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")]
SandboxFlag = Annotated[
    bool | None,
    typer.Option(
        "--sandbox/--no-sandbox",
        help="Confine the bots with bubblewrap. By default, that is done if one comes as a pattern or an archive.",
        show_default=False,
    ),
]
Time = Annotated[str | None, typer.Option(metavar="T", help="Play as many whole rounds as fit, as in 8h.")]
Memory = Annotated[str | None, typer.Option(metavar="SIZE", help="For each bot in the sandbox; by default 2GB.")]
BuildNetwork = Annotated[
    bool | None,
    typer.Option(
        "--build-network/--no-build-network", help="Whether sandboxed builds may download.", show_default=False
    ),
]
