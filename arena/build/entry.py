"""A tournament's bots on their way from source to program, and those that do not get there."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from arena.build.cache import UNTIL_EXIT, Caching, Holds
from arena.build.prepare import needs_build, origins, prepare
from arena.build.steps import BuildError
from arena.errors import ArenaError, InputError
from arena.intake.source import Source
from arena.process.logs import append_log
from arena.process.program import Program
from arena.progress import Building, BuiltAgain, Report
from arena.sandbox.sandbox import Sandbox
from arena.text import count, indent, printable

UNUSABLE = "is not a usable bot"


@dataclass(frozen=True)
class Entry:
    """A bot that Arena launches, as its tournament holds it."""

    source: Source
    content_hash: str
    workshop: Path  # where it is built
    sandbox: Sandbox | None
    log: Path | None = None  # the bot's, in which its build's connections are noted
    checked: datetime | None = None  # when a ladder accepted it, with the build that it had then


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
        heading = f"{count(len(broken), 'bot')} cannot start, so nothing was played"
        paragraphs = [heading, *(str(bot) for bot in broken)]
        super().__init__("\n\n".join(paragraphs))


def build_all(
    entries: Sequence[Entry], report: Report, holds: Holds = UNTIL_EXIT
) -> tuple[dict[str, Program], list[Broken]]:
    """The programs by name, and the bots that could not be built. `holds` keeps their builds in the cache."""
    if entries and entries[0].sandbox:  # all have a sandbox, or none has
        entries[0].sandbox.check()
    programs: dict[str, Program] = {}
    broken = []
    builds: dict[str, Program] = {}
    for entry in entries:
        name = entry.source.name
        try:
            programs[name] = _program_of(entry, builds, report, holds)
            _account_for_build(entry, programs[name], report)
        except BuildError as error:
            broken.append(Broken(name, error.reason, printable(error.details)))
        except InputError as error:
            broken.append(Broken(name, UNUSABLE, details=printable(str(error))))
    return programs, broken


def _account_for_build(entry: Entry, program: Program, report: Report) -> None:
    """A later build may have fetched other code than the one that was checked, also after the deadline."""
    lines = []
    for made, connections in origins(program):
        lines += connections
        if entry.checked and made > entry.checked and entry.source.is_copied:
            report(BuiltAgain(entry.source.name))
            lines.append(f"the build that the ladder checked is lost; this one was made at {made:%Y-%m-%d %H:%M} UTC")
    if entry.log and lines:
        append_log(entry.log, "".join(f"[arena] {line}\n" for line in lines))


def _program_of(entry: Entry, builds: dict[str, Program], report: Report, holds: Holds) -> Program:
    """`builds` holds those made so far by content hash, so that copies of one folder share a build."""
    report_once = cache(lambda: report(Building(entry.source.name)))
    caching = Caching(holds=holds, on_build=report_once)
    if not needs_build(entry.source):
        return prepare(entry.source, entry.workshop, entry.sandbox, caching)
    if entry.content_hash not in builds:
        builds[entry.content_hash] = prepare(entry.source, entry.workshop, entry.sandbox, caching)
    return builds[entry.content_hash]
