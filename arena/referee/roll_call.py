"""Builds every bot and sees that it starts, before any match."""

from collections.abc import Mapping, Sequence

from arena.errors import ArenaError
from arena.game.rules import Rules
from arena.launcher.entry import Broken, Entry, build_all
from arena.launcher.process import cores
from arena.launcher.program import Program
from arena.progress import Report, StartingBots
from arena.protocol.limits import Limits
from arena.referee.messages import Ended, Heat, Refused, Withdrawn
from arena.referee.process import RefereeProcess


def make_ready(entries: Sequence[Entry], limits: Limits, report: Report) -> tuple[dict[str, Program], list[Broken]]:
    programs, broken = build_all(entries, report)
    report(StartingBots(len(programs)))
    return programs, broken + _roll_call(programs, limits)


def _roll_call(programs: Mapping[str, Program], limits: Limits) -> list[Broken]:
    spokesmen = {program: name for name, program in programs.items()}  # copies of one program answer as one
    heat = Heat(Rules(), limits, {name: program for program, name in spokesmen.items()}, cores(), roll_call=True)
    missing: dict[Program, Withdrawn] = {}
    for event in RefereeProcess(heat).events():
        if isinstance(event, Withdrawn):
            missing[programs[event.bot]] = event
        elif isinstance(event, Refused):
            raise ArenaError(event.reason)
        elif isinstance(event, Ended) and event.error:
            raise ArenaError(event.error)
    return [
        Broken(name, missing[program].reason, f"command: {program}\n{missing[program].output or '(no output)'}")
        for name, program in programs.items()
        if program in missing
    ]
