"""`arena bot debug`."""

from collections.abc import Sequence
from pathlib import Path

import typer

from arena.audit.download import exported_case, is_download
from arena.authoring.attached import Attachment, debug_attached
from arena.authoring.debug import Outcome, debug, limit_for
from arena.cli.progress import Reporter
from arena.cli.stored_bots import AskedBot, bots_named, own_bot
from arena.competition.cases import Case, Decision, stored_case
from arena.competition.kinds import read_competition
from arena.errors import InputError
from arena.referee.play import Failure
from arena.store.folder import find_folder
from arena.text import duration, indent, printable


def debug_decision(
    bot: str,
    folder: Path | None,
    *,
    match_id: str | None,
    number: int | None,
    only_list: bool,
    sandboxed: bool | None,
    attachment: Attachment | None,
) -> None:
    asked, case = _find(bot, folder, match_id, sandboxed)
    name = asked.source.name
    decisions = list(case.decisions())
    if number is None:
        number = case.fault
    if number is None or only_list:
        _print_list(decisions, case)
        return
    if not 1 <= number <= len(decisions):
        raise InputError(f"{name} had {len(decisions)} decisions in {case.record.id}, so there is no decision {number}")
    if attachment and asked.sandbox:
        raise InputError("a bot that has your terminal cannot be in the sandbox; if you trust it, add --no-sandbox")
    decision = decisions[number - 1]
    print(printable(f"{case.record.id}, decision {number} of {name}. Then it {_what_it_did(case, decision)}."))
    if number in case.notes:
        print(printable(f"Its note: {case.notes[number]}"))
    print(indent(str(decision.view)), flush=True)
    with asked.program() as program:
        if attachment:
            outcome = debug_attached(program, decision, case.limits, attachment, Reporter())
        else:
            outcome = debug(program, decision, case.limits, Reporter())
    _print_outcome(outcome, limit_s=limit_for(decision, case.limits))


def _find(bot: str, folder: Path | None, match_id: str | None, sandboxed: bool | None) -> tuple[AskedBot, Case]:
    if folder and is_download(folder):
        return own_bot(bot, sandboxed), exported_case(folder, match_id)
    with read_competition(find_folder(folder)) as tournament:
        candidates = bots_named(bot, tournament, sandboxed)
        *_, last = candidates.values()
        case = stored_case(tournament, bot if last.workshop else last.source.name, match_id)
    return candidates.get(case.record.seats[case.seat], last), case


def _print_list(decisions: Sequence[Decision], case: Case) -> None:
    for decision in decisions:
        note = f"  ({case.notes[decision.number]})" if decision.number in case.notes else ""
        print(printable(f"{decision.number:4}  deal {decision.view.deal:<3} {decision.move or '(unanswered)'}{note}"))
    print("Choose one with --decision N.")


def _what_it_did(case: Case, decision: Decision) -> str:
    fault = case.record.fault
    if fault and decision.number == case.fault:
        return f"{fault.detail} ({fault.kind})"
    return f"chose {decision.move}"


def _print_outcome(outcome: Outcome, limit_s: float) -> None:
    if isinstance(outcome.result, Failure):
        failure = outcome.result
        answer = f": {failure.answer}" if failure.answer else ""
        print(f"Now it {failure.detail} ({failure.kind}){answer}.")
        raise typer.Exit(1)
    lateness = f", over the limit of {duration(limit_s)}" if outcome.seconds > limit_s else ""
    print(f"Now it chose {outcome.result}, in {duration(outcome.seconds)}{lateness}.")
    if outcome.note:
        print(f"Its note: {outcome.note}")
