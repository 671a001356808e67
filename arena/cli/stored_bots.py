"""How `bot debug` and `bot review` find the bot to ask, and make it ready."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from arena.build.entry import Entry
from arena.build.prepare import copy_as_entered, prepare
from arena.cli.progress import Reporter
from arena.competition.stored import Stored
from arena.intake.samples import SAMPLES
from arena.intake.source import Source, parse_one_bot
from arena.process.program import Program
from arena.sandbox.sandbox import Sandbox
from arena.settings.trust import needs_sandbox


@dataclass(frozen=True)
class AskedBot:
    source: Source
    sandbox: Sandbox | None
    workshop: Path | None = None  # of a bot that a tournament holds

    @contextmanager
    def program(self) -> Iterator[Program]:
        with tempfile.TemporaryDirectory() as home:
            source, workshop = self.source, self.workshop
            if self.sandbox:
                self.sandbox.check()
                if not workshop:
                    source = copy_as_entered(source, Path(home, "bot"))
                    workshop = Path(home, "build")
            yield prepare(source, workshop, self.sandbox)


def own_bot(bot: str, sandboxed: bool | None) -> AskedBot:
    source = parse_one_bot(bot)
    return AskedBot(source, Sandbox() if needs_sandbox([source], sandboxed, Reporter()) else None)


def bots_named(bot: str, tournament: Stored, sandboxed: bool | None) -> dict[str, AskedBot]:
    """By the name in the records. On a ladder there is one for each version, and the current one comes last.

    A bare name stands for the bot as the tournament holds it, unless there is such a file or folder here.
    """
    held = [] if Path(bot).exists() else tournament.entries_named(bot) or _held_for(bot, tournament)
    asked = [AskedBot(each.source, None, each.workshop) for each in held] or [AskedBot(parse_one_bot(bot), None)]
    if sandboxed is None and tournament.settings.sandbox:
        sandboxed = True
    as_named = [each.source for each in asked] + [
        each for each in tournament.settings.bots if held and each.name == held[0].source.name
    ]
    sandbox = tournament.make_sandbox() if needs_sandbox(as_named, sandboxed, Reporter()) else None
    return {each.source.name: replace(each, sandbox=sandbox) for each in asked}


def _held_for(person: str, tournament: Stored) -> list[Entry]:
    name = None if person.lower() in SAMPLES else tournament.name_behind(person)
    return tournament.entries_named(name) if name else []
