"""Builds every bot and sees that it starts, before any match."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from arena.build.advice import with_advice
from arena.build.cache import UNTIL_EXIT, Holds
from arena.build.entry import Broken, Entry, build_all
from arena.errors import ArenaError
from arena.game.rules import Rules
from arena.process.program import Program
from arena.progress import Report, StartingBots
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Ended, Event, Heat, Refused, Withdrawn
from arena.referee.worker.process import RefereeProcess, play_once
from arena.system.cores import cores

CallRoll = Callable[[Heat], Iterable[Event]]


def _in_a_new_referee(heat: Heat) -> list[Event]:
    referee = RefereeProcess()
    referee.begin(heat)
    return list(play_once(referee))


def make_ready(
    entries: Sequence[Entry],
    limits: Limits,
    report: Report,
    call_roll: CallRoll = _in_a_new_referee,
    holds: Holds = UNTIL_EXIT,
) -> tuple[dict[str, Program], list[Broken]]:
    """The program of each bot that could be built, and the bots that cannot be built or started."""
    programs, not_built = build_all(entries, report, holds)
    report(StartingBots(len(programs)))
    failures = _try_starting(programs, limits, call_roll)
    not_started = []
    folders = {entry.source.name: Path(entry.source.location) for entry in entries if entry.source.is_copied}
    for name, program in programs.items():
        if failure := failures.get(program):
            output = failure.output or "(no output)"
            if name in folders:
                output = with_advice(output, folders[name])
            not_started.append(Broken(name, failure.reason, details=f"command: {program}\n{output}"))
    return programs, not_built + not_started


def _try_starting(programs: Mapping[str, Program], limits: Limits, call_roll: CallRoll) -> dict[Program, Withdrawn]:
    """Why each program that did not start failed. One that is entered under several names is tried once."""
    one_name_each = {program: name for name, program in programs.items()}
    distinct = {name: program for program, name in one_name_each.items()}
    heat = Heat(rules=Rules(), limits=limits, programs=distinct, cores=cores(), roll_call=True)
    failures = {}
    for event in call_roll(heat):
        if isinstance(event, Withdrawn):
            failures[programs[event.bot]] = event
        elif isinstance(event, Refused):
            raise ArenaError(event.reason)
        elif isinstance(event, Ended) and event.error:
            raise ArenaError(event.error)
    return failures
