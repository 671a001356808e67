"""What `run` and `resume` share: play, and say how to go on if that is cut short."""

import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import typer

from arena.cli.progress import Reporter
from arena.cli.tables import print_standings
from arena.errors import ArenaError
from arena.scheduler.tournament import describe, play
from arena.scheduler.workers import LocalWorkers
from arena.store.store import Store


@contextmanager
def resumable(opening: AbstractContextManager[Store], reporter: Reporter) -> Iterator[Store]:
    store = None
    try:
        with opening as store, reporter:
            yield store
    except (KeyboardInterrupt, ArenaError) as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        reporter.say("Interrupted." if interrupted else f"Error: {error}")
        if store and store.folder.database.exists():
            reporter.say(f"What is stored is safe. To go on: arena tournament resume {shlex.quote(str(store.folder))}")
        raise typer.Exit(getattr(error, "exit_status", 130)) from None


def play_and_rank(opening: AbstractContextManager[Store], jobs: int | None, reporter: Reporter) -> None:
    with resumable(opening, reporter) as store:
        standings = play(store, LocalWorkers(jobs), reporter)
        title = f"{store.tournament.name}: {describe(store, standings.matches)}"
    print_standings(standings, title)
