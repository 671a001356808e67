"""`arena compare`."""

from typing import Annotated

import typer

from arena.cli.options import (
    BOT_HELP,
    Cluster,
    Deals,
    Insecure,
    Jobs,
    MoveTime,
    Out,
    RulesFlag,
    SandboxFlag,
    Seats,
    Seed,
    StartTime,
    Switches,
)
from arena.errors import InputError


def compare(
    context: typer.Context,
    new: Annotated[str, typer.Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The version to measure it against.")],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT...", help="Play both versions against these, on the same cards.")
    ] = None,
    by: Annotated[
        str,
        typer.Option(
            metavar="MEASURE", help="places, or points: the lead in score, which is quicker for close versions."
        ),
    ] = "places",
    margin: Annotated[
        float, typer.Option(metavar="SIZE", help="The smallest difference that matters, in places; by points it is 20.")
    ] = 0.1,
    max_matches: Annotated[int, typer.Option(metavar="N", min=1, help="Give up, undecided, after this many.")] = 10_000,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="table or json.")] = "table",
    rules: RulesFlag = None,
    switches: Switches = None,
    seats: Seats = None,
    seed: Seed = None,
    deals: Deals = None,
    move_time: MoveTime = None,
    start_time: StartTime = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    insecure: Insecure = None,
    out: Out = None,
    sandbox: SandboxFlag = None,
) -> None:
    """Find out whether NEW is better than OLD, playing only as long as it takes to be sure."""
    from arena.cli.workers import WorkerChoice

    choice = context.with_resource(WorkerChoice(jobs, cluster, insecure=bool(insecure)))

    from arena.cli.playing import play_and_show
    from arena.cli.progress import Reporter
    from arena.competition.opening import created
    from arena.intake.source import parse_one_bot
    from arena.settings import values
    from arena.settings.comparison import comparison_settings
    from arena.settings.flags import Flags
    from arena.settings.resolve import with_deals
    from arena.settings.trust import parse_side_by_side, with_sandbox

    if more and not against:
        raise InputError(f"compare takes two bots; put {more[0]!r} after --against, or quote a command line")
    with values.reading("--format"):
        form = values.choice(form, ("table", "json"))
    flags = Flags(
        seats=seats,
        seed=seed,
        deals=deals,
        rules=rules,
        switches=switches or (),
        sandbox=sandbox,
        move_time=move_time,
        start_time=start_time,
    )
    # The option takes only the first bot after --against; the rest arrive as arguments.
    rivals = [*(against or ()), *(more or ())]
    margin_source = context.get_parameter_source("margin")
    is_margin_given = margin_source is not None and margin_source.name != "DEFAULT"
    new_bot = parse_one_bot(new)
    old_bot = parse_one_bot(old)
    field = [source for sources in parse_side_by_side(rivals) for source in sources]
    reporter = Reporter()
    settings = comparison_settings(
        with_deals(with_sandbox(flags.settings(), [new_bot, old_bot, *field], sandbox, reporter)),
        new=new_bot,
        old=old_bot,
        field=field,
        by=by,
        margin=margin if is_margin_given else None,
        most_matches=max_matches,
    )
    play_and_show(created(settings, out, reporter), reporter, choice, form=form)
