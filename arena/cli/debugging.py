"""`arena bot debug`."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from arena.audit.authors_export import exported_case, is_authors_export
from arena.authoring.debug import Outcome, debug, limit_for
from arena.cli.progress import Reporter
from arena.errors import InputError
from arena.launcher.prepare import copy_as_entered, prepare
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import Source, parse_one_bot
from arena.referee.play import Failure
from arena.store.folder import find_folder
from arena.store.versions import all_versions
from arena.text import duration, indent
from arena.tournament.cases import Case, Decision, stored_case
from arena.tournament.entries import as_entered, sandbox_of, source_of
from arena.tournament.tournament import Tournament


@dataclass(frozen=True)
class _Subject:
    """The bot to ask, how to run it, and the match to ask it about."""

    source: Source
    case: Case
    sandbox: Sandbox | None
    workshop: Path | None = None


def debug_decision(
    bot: str, folder: Path | None, *, match_id: str | None, number: int | None, only_list: bool, sandboxed: bool | None
) -> None:
    subject = _find_subject(bot, folder, match_id, sandboxed)
    case = subject.case
    name = subject.source.name
    decisions = list(case.decisions())
    if number is None:
        number = case.fault
    if number is None or only_list:
        _print_list(decisions)
        return
    if not 1 <= number <= len(decisions):
        raise InputError(f"{name} had {len(decisions)} decisions in {case.record.id}, so there is no decision {number}")
    decision = decisions[number - 1]
    print(f"{case.record.id}, decision {number} of {name}. Then it {_what_it_did(case, decision)}.")
    print(indent(str(decision.view)), flush=True)
    _print_outcome(_ask_again(subject, decision), limit_s=limit_for(decision, case.limits))


def _find_subject(bot: str, folder: Path | None, match_id: str | None, sandboxed: bool | None) -> _Subject:
    sandbox = Sandbox() if sandboxed else None
    if folder and is_authors_export(folder):
        return _Subject(parse_one_bot(bot), exported_case(folder, match_id), sandbox)
    with Tournament.read(find_folder(folder)) as tournament:
        if tournament.settings.sandbox and sandboxed is not False:
            sandbox = sandbox_of(tournament)
        if held := _as_held(bot, tournament, match_id, sandbox):
            return held
        source = parse_one_bot(bot)
        return _Subject(source, stored_case(tournament, source.name, match_id), sandbox)


def _as_held(bot: str, tournament: Tournament, match_id: str | None, sandbox: Sandbox | None) -> _Subject | None:
    """A bare name stands for the bot as it played in that match, unless there is such a file or folder here."""
    if Path(bot).exists():
        return None
    folder = tournament.folder
    for source in tournament.settings.bots:
        if source.name == bot and source.kind != "remote":
            case = stored_case(tournament, bot, match_id)
            return _Subject(as_entered(source, folder), case, sandbox, workshop=folder.build(bot))
    versions = {each.label: each for each in all_versions(tournament.store) if bot in (each.name, each.label)}
    if not versions:
        return None
    case = stored_case(tournament, bot, match_id)
    version = versions[case.record.seats[case.seat]]
    return _Subject(source_of(version, folder), case, sandbox, workshop=folder.build(version.key))


def _print_list(decisions: Sequence[Decision]) -> None:
    for decision in decisions:
        print(f"{decision.number:4}  deal {decision.view.deal:<3} {decision.move or '(unanswered)'}")
    print("Choose one with --decision N.")


def _what_it_did(case: Case, decision: Decision) -> str:
    fault = case.record.fault
    if fault and decision.number == case.fault:
        return f"{fault.detail} ({fault.kind})"
    return f"chose {decision.move}"


def _ask_again(subject: _Subject, decision: Decision) -> Outcome:
    with tempfile.TemporaryDirectory() as home:
        source, workshop = subject.source, subject.workshop
        if subject.sandbox:
            subject.sandbox.check()
            if not workshop:
                source = copy_as_entered(source, Path(home, "bot"))
                workshop = Path(home, "build")
        program = prepare(source, workshop, subject.sandbox)
        return debug(program, decision, subject.case.limits, Reporter())


def _print_outcome(outcome: Outcome, limit_s: float) -> None:
    if isinstance(outcome.result, Failure):
        failure = outcome.result
        answer = f": {failure.answer}" if failure.answer else ""
        print(f"Now it {failure.detail} ({failure.kind}){answer}.")
        raise typer.Exit(1)
    lateness = f", over the limit of {duration(limit_s)}" if outcome.seconds > limit_s else ""
    print(f"Now it chose {outcome.result}, in {duration(outcome.seconds)}{lateness}.")
