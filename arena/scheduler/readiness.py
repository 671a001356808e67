"""Sees that every bot starts, before any match."""

from collections.abc import Mapping
from dataclasses import dataclass

from arena.errors import ArenaError
from arena.game.rules import Rules
from arena.launcher.process import cores
from arena.launcher.program import Program
from arena.referee.messages import Ended, Heat, Limits, Refused, Withdrawn
from arena.referee.process import RefereeProcess
from arena.text import count, indent, printable


@dataclass(frozen=True)
class Broken:
    """A bot that cannot be built or started."""

    name: str
    reason: str  # follows "it"; safe to publish
    details: str  # its command and its own words

    def __str__(self) -> str:
        return f"{self.name} {self.reason}\n{indent(printable(self.details))}"


class BrokenBots(ArenaError):
    def __init__(self, broken: list[Broken]) -> None:
        super().__init__(
            "\n\n".join([f"{count(len(broken), 'bot')} cannot start, so nothing was played", *map(str, broken)])
        )


def roll_call(programs: Mapping[str, Program], limits: Limits) -> list[Broken]:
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
