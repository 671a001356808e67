"""`arena bot check`."""

import tempfile
from dataclasses import replace
from pathlib import Path

from arena.authoring.check import Step, check_bot
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import Source
from arena.protocol.limits import Limits
from arena.text import duration, indent, printable

_STEP_WIDTH = 24  # characters


def check_bots(sources: list[Source], limits: Limits, sandbox: Sandbox | None) -> bool:
    """A line for each step of one bot, or for each of many bots; then the evidence of each failure."""
    many = len(sources) > 1
    name_width = max(len(source.name) for source in sources) + 2
    failures = []
    for source in sources:
        steps = _check(source, limits, sandbox, one_of_many=many)
        if many:
            _print_line(source.name, name_width, _summary(steps))
        if not steps[-1].passed:
            failures.append((source.name, steps[-1].evidence))
    for name, evidence in failures:
        print(printable(f"\n{name}:\n{indent(evidence)}"))
    return not failures


def _check(source: Source, limits: Limits, sandbox: Sandbox | None, *, one_of_many: bool) -> list[Step]:
    steps = []

    def note(step: Step) -> None:
        steps.append(step)
        if not one_of_many:
            _print_line(step.name, _STEP_WIDTH, step)

    with tempfile.TemporaryDirectory() as home:
        # Other people's entries are built in a copy, as a tournament would build them.
        workshop = Path(home, "build") if one_of_many or sandbox else None
        check_bot(source, limits, note, workshop, sandbox)
    return steps


def _summary(steps: list[Step]) -> Step:
    last = steps[-1]
    outcome = f"{len(steps)} steps" if last.passed else f"{last.name}: {last.outcome}"
    return replace(last, seconds=sum(step.seconds for step in steps), outcome=outcome)


def _print_line(label: str, label_width: int, step: Step) -> None:
    verdict = "ok" if step.passed else "FAIL"
    print(printable(f"{verdict:5}{label:{label_width}}{duration(step.seconds):>8}  {step.outcome}"), flush=True)
