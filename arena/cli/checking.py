"""`arena bot check`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from arena.authoring.check import Step, check_bot
from arena.authoring.positions import Contest
from arena.intake.source import Source
from arena.protocol.limits import Limits
from arena.sandbox.sandbox import Sandbox
from arena.text import duration, indent, printable

_STEP_WIDTH = 24  # characters
_SIGNS_OF_A_MISSING_FILE = ("No such file", "No module named", "not found", "Cannot find")
_WHAT_IS_COPIED = {
    "file": "As in a tournament, the file was copied alone. If it needs other files, enter its folder.",
    "folder": "As in a tournament, it ran in a copy of its folder, without what is ignored or lies outside.",
}


@dataclass(frozen=True)
class Check:
    limits: Limits
    contest: Contest
    sandbox: Sandbox | None

    def steps(self, source: Source, *, alone: bool, on_step: Callable[[Step], None] = lambda step: None) -> list[Step]:
        """One bot alone is taken for its author's work. Several are entries, whose builds a tournament can reuse."""
        return check_bot(source, self.limits, on_step, contest=self.contest, sandbox=self.sandbox, incremental=alone)


def check_as_table(sources: list[Source], check: Check) -> bool:
    """A line for each step of one bot, or for each of many bots; then the evidence of each failure."""
    name_width = max(len(source.with_senders) for source in sources) + 2
    failures = []
    for source in sources:
        if len(sources) == 1:
            steps = check.steps(source, alone=True, on_step=print_step)
        else:
            steps = check.steps(source, alone=False)
            _print_line(source.with_senders, name_width, _summary(steps))
        if not steps[-1].passed:
            failures.append((source, steps[-1].evidence))
    for source, evidence in failures:
        print(printable(f"\n{source.with_senders}:\n{indent(evidence)}"))
        if source.kind in _WHAT_IS_COPIED and any(sign in evidence for sign in _SIGNS_OF_A_MISSING_FILE):
            print(_WHAT_IS_COPIED[source.kind])
    return not failures


def check_as_json(sources: list[Source], check: Check) -> bool:
    bots = [_as_json(source, check.steps(source, alone=len(sources) == 1)) for source in sources]
    print(json.dumps(bots, indent=2))
    return all(bot["passed"] for bot in bots)


def _as_json(source: Source, steps: list[Step]) -> dict[str, object]:
    keys = ("name", "passed", "seconds", "outcome", "evidence")
    return {
        "name": source.name,
        "passed": steps[-1].passed,
        "allowances": _allowances(steps),
        "steps": [{key: getattr(step, key) for key in keys} for step in steps],
    }


def _allowances(steps: list[Step]) -> tuple[str, ...]:
    return tuple(allowance for step in steps for allowance in step.allowances)


def _summary(steps: list[Step]) -> Step:
    last = steps[-1]
    outcome = f"{len(steps)} steps" if last.passed else f"{last.name}: {last.outcome}"
    seconds = sum(step.seconds for step in steps)
    return replace(last, seconds=seconds, outcome=outcome, allowances=_allowances(steps))


def print_step(step: Step) -> None:
    _print_line(step.name, _STEP_WIDTH, step)


def _print_line(label: str, label_width: int, step: Step) -> None:
    verdict = "ok" if step.passed else "FAIL"
    print(printable(f"{verdict:5}{label:{label_width}}{duration(step.seconds):>8}  {step.outcome}"), flush=True)
    for note in (*step.allowances, *step.connections):
        print(printable(f"note {note}"), flush=True)
