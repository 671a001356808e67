"""What `run`, `resume` and `compare` share: play, then show the result, or else how to go on."""

import json
import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import Any

import typer

from arena.cli.progress import Reporter
from arena.cli.tables import print_standings
from arena.errors import ArenaError, InputError
from arena.scheduler.compare import StopRule
from arena.scheduler.dry_run import dry_run
from arena.scheduler.goal import Goal
from arena.scheduler.tournament import play
from arena.scheduler.workers.local import LocalWorkers, Workers
from arena.settings.model import Settings
from arena.store.store import Store
from arena.tournament.stored import describe, settings_of


@contextmanager
def resumable(opening: AbstractContextManager[Store], reporter: Reporter) -> Iterator[Store]:
    store = None
    try:
        with opening as store, reporter:
            yield store
    except (KeyboardInterrupt, ArenaError) as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        reporter.say("Interrupted." if interrupted else f"Error: {error}")
        if store and store.folder.database.exists() and not isinstance(error, InputError):
            reporter.say(f"What is stored is safe. To go on: arena tournament resume {shlex.quote(str(store.folder))}")
        raise typer.Exit(getattr(error, "exit_status", 130)) from None


def _workers(settings: Settings, jobs: int | None, cluster: str | None) -> AbstractContextManager[Workers]:
    if not cluster:
        return nullcontext(LocalWorkers(jobs))
    if settings.listener:
        raise InputError("remote bots need one referee that they can all reach, so they cannot be used with --cluster")
    if not find_spec("distributed"):
        raise InputError("--cluster needs an optional extra; in Arena's folder, run: pip install '.[cluster]'")
    from arena.scheduler.workers.cluster import connect

    return connect(cluster, jobs)


def play_and_show(
    opening: AbstractContextManager[Store],
    jobs: int | None,
    cluster: str | None,
    reporter: Reporter,
    form: str = "table",
    deadline: Goal | None = None,
) -> None:
    with resumable(opening, reporter) as store:
        settings = settings_of(store)
        goal = StopRule(settings, store.matches()) if settings.comparison else deadline or Goal()
        if deadline and (settings.listener or settings.comparison):
            raise InputError("--time cannot be used with remote bots or a comparison")
        with _workers(settings, jobs, cluster) as workers:
            standings = play(store, workers, reporter, goal)
        title = f"{store.tournament.name}: {describe(store, standings.matches)}"
    if not isinstance(goal, StopRule):
        print_standings(standings, title)
    elif form == "json":
        print(json.dumps(goal.result(), indent=2, ensure_ascii=False))
    else:
        _print_comparison(goal.result(), shlex.quote(str(store.folder)))


def show_dry_run(settings: Settings, jobs: int | None, cluster: str | None, reporter: Reporter) -> None:
    with reporter, _workers(settings, jobs, cluster) as workers:
        lines = dry_run(settings, workers, reporter)
    print("\n".join(lines))


def _print_comparison(result: dict[str, Any], folder: str) -> None:
    new, old, (low, high) = result["new"], result["old"], result["interval"]
    meaning = {
        "better": f"{new} is better than {old}",
        "worse": f"{new} is worse than {old}",
        "equal": f"{new} and {old} are within {result['margin']:g} of a place",
        "undecided": "the matches ran out first",
    }
    print(f"Verdict   {result['verdict']}: {meaning[result['verdict']]}")
    print(
        f"Effect    {result['effect']:+z.2f} places a match (95% interval {low:+z.2f} to {high:+z.2f}); + favours {new}"
    )
    print(f"Matches   {result['matches']:,}, in {result['series']:,} series")
    if result["forfeits"]:
        print("Forfeits  " + ", ".join(f"{name} {number}" for name, number in result["forfeits"].items()))
    if most := result["differed_most"]:
        print("Differed  " + ", ".join(f"{each['series']} {each['effect']:+.2f}" for each in most))
        print(f"To see how: arena match show {most[0]['series']}m1 {folder}")
