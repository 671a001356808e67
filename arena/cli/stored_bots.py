"""How `bot debug` and `bot review` find the bot to ask, and make it ready."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.launcher.prepare import copy_as_entered, prepare
from arena.launcher.program import Program
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import Source, parse_one_bot
from arena.store.versions import all_versions
from arena.tournament.entries import as_entered, sandbox_of, source_of
from arena.tournament.tournament import Tournament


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
    return AskedBot(parse_one_bot(bot), Sandbox() if sandboxed else None)


def bots_named(bot: str, tournament: Tournament, sandboxed: bool | None) -> dict[str, AskedBot]:
    """By the name in the records. On a ladder there is one for each version, and the current one comes last.

    A bare name stands for the bot as the tournament holds it, unless there is such a file or folder here.
    """
    sandbox = Sandbox() if sandboxed else None
    if tournament.settings.sandbox and sandboxed is not False:
        sandbox = sandbox_of(tournament)
    folder = tournament.folder
    held = {}
    if not Path(bot).exists():
        for source in tournament.settings.bots:
            if source.name == bot and source.kind != "remote":
                held[bot] = AskedBot(as_entered(source, folder), sandbox, folder.build(bot))
        for version in sorted(all_versions(tournament.store), key=lambda version: version.is_current):
            if bot in (version.name, version.label):
                held[version.label] = AskedBot(source_of(version, folder), sandbox, folder.build(version.key))
    if held:
        return held
    source = parse_one_bot(bot)
    return {source.name: AskedBot(source, sandbox)}
