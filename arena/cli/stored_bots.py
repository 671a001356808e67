"""How `bot debug` and `bot review` find the bot to ask, and make it ready."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.build.prepare import copy_as_entered, prepare
from arena.cli.progress import Reporter
from arena.competition.entries import as_entered, sandbox_of, source_of
from arena.competition.tournament import Tournament
from arena.intake.source import Source, parse_one_bot
from arena.process.program import Program
from arena.sandbox.sandbox import Sandbox
from arena.settings.trust import needs_sandbox
from arena.store.versions import all_versions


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


def bots_named(bot: str, tournament: Tournament, sandboxed: bool | None) -> dict[str, AskedBot]:
    """By the name in the records. On a ladder there is one for each version, and the current one comes last.

    A bare name stands for the bot as the tournament holds it, unless there is such a file or folder here.
    """
    folder = tournament.folder

    def asked(source: Source, *, as_named: Source, workshop: Path | None) -> AskedBot:
        if tournament.settings.sandbox and sandboxed is None:
            return AskedBot(source, sandbox_of(tournament), workshop)
        is_confined = needs_sandbox([as_named], sandboxed, Reporter())
        return AskedBot(source, sandbox_of(tournament) if is_confined else None, workshop)

    held = {}
    if not Path(bot).exists():
        for source in tournament.settings.bots:
            if source.name == bot and source.kind != "remote":
                held[bot] = asked(as_entered(source, folder), as_named=source, workshop=folder.build(bot))
        for version in sorted(all_versions(tournament.store), key=lambda version: version.is_current):
            if bot in (version.name, version.label):
                source = source_of(version, folder)
                held[version.label] = asked(source, as_named=source, workshop=folder.build(version.key))
    if held:
        return held
    source = parse_one_bot(bot)
    return {source.name: asked(source, as_named=source, workshop=None)}
