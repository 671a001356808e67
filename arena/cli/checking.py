"""`arena bot check`."""

import tempfile
from dataclasses import replace
from pathlib import Path

from arena.authoring.check import Step, check_bot
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import Source
from arena.protocol.limits import Limits
from arena.text import duration, indent, printable


def _show(label: str, width: int, step: Step) -> None:
    print(
        printable(f"{'ok' if step.passed else 'FAIL':5}{label:{width}}{duration(step.seconds):>8}  {step.outcome}"),
        flush=True,
    )


def check_bots(sources: list[Source], limits: Limits, sandbox: Sandbox | None) -> bool:
    """A line for each step of one bot, or for each of many bots; then the evidence of each failure."""
    many, failures = len(sources) > 1, []
    for source in sources:
        steps: list[Step] = []

        def report(step: Step, steps: list[Step] = steps) -> None:
            steps.append(step)
            if not many:
                _show(step.name, 24, step)

        # Other people's entries are built in a copy, as a tournament would build them.
        with tempfile.TemporaryDirectory() as home:
            passed = check_bot(source, limits, report, Path(home, "build") if many or sandbox else None, sandbox)
        if many:
            outcome = f"{len(steps)} steps" if passed else f"{steps[-1].name}: {steps[-1].outcome}"
            whole = replace(steps[-1], seconds=sum(step.seconds for step in steps), outcome=outcome)
            _show(source.name, max(len(each.name) for each in sources) + 2, whole)
        if not passed:
            failures.append(f"\n{source.name}:\n{indent(steps[-1].evidence)}")
    print(printable("\n".join(failures)), end="\n" if failures else "")
    return not failures
