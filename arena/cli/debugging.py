"""`arena bot debug`."""

import tempfile
from pathlib import Path

import typer

from arena.audit.dossier import INDEX, dossier_case
from arena.authoring.debug import debug, limit_for
from arena.cli.progress import show_bot_progress
from arena.errors import InputError
from arena.launcher.prepare import prepare
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import Source, parse_one_bot
from arena.referee.play import Failure
from arena.store.folder import find_folder
from arena.store.store import Store
from arena.text import duration, indent
from arena.tournament.cases import stored_case
from arena.tournament.entries import entered, sandbox_of
from arena.tournament.stored import settings_of


def _source(bot: str, store: Store) -> tuple[Source, Path | None]:
    """A bare name stands for the bot as the tournament holds it, unless there is such a file or folder here."""
    for source in settings_of(store).bots:
        if source.name == bot and source.kind != "remote" and not Path(bot).exists():
            return entered(source, store.folder), store.folder.build(bot)
    return parse_one_bot(bot), None


def debug_decision(
    bot: str, folder: Path | None, match_id: str | None, number: int | None, list_them: bool, sandboxed: bool | None
) -> None:
    workshop, sandbox = None, Sandbox() if sandboxed else None
    if folder and (folder / INDEX).is_file():
        source, case = parse_one_bot(bot), dossier_case(folder, match_id)
    else:
        with Store(find_folder(folder)) as store:
            (source, workshop), settings = _source(bot, store), settings_of(store)
            case = stored_case(store, source.name, match_id)
            if settings.sandbox and sandboxed is not False:
                sandbox = sandbox_of(store, settings)
    record, decisions = case.played.record, list(case.decisions())
    number = case.fault() if number is None else number
    if number is None or list_them:
        for each in decisions:
            print(f"{each.number:4}  deal {each.view.deal:<3} {each.move or '(unanswered)'}")
        print("Choose one with --decision N.")
        return
    if not 1 <= number <= len(decisions):
        raise InputError(
            f"{source.name} had {len(decisions)} decisions in {record.id}, so there is no decision {number}"
        )
    decision = decisions[number - 1]
    faulted = record.fault and number == case.fault()
    then = f"{record.fault.detail} ({record.fault.kind})" if record.fault and faulted else f"chose {decision.move}"
    print(f"{record.id}, decision {number} of {source.name}. Then it {then}.\n{indent(str(decision.view))}", flush=True)
    with tempfile.TemporaryDirectory() as home:
        if sandbox:
            sandbox.check()
            workshop = workshop or Path(home, "build")
        outcome = debug(prepare(source, workshop, sandbox), decision, case.limits, show_bot_progress)
    if isinstance(failure := outcome.result, Failure):
        print(f"Now it {failure.detail} ({failure.kind}){f': {failure.answer}' if failure.answer else ''}.")
        raise typer.Exit(1)
    limit = limit_for(decision, case.limits)
    late = f", over the limit of {duration(limit)}" if outcome.seconds > limit else ""
    print(f"Now it chose {outcome.result}, in {duration(outcome.seconds)}{late}.")
