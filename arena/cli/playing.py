"""What `run`, `resume` and `compare` share: play, then show the result, or else how to go on."""

import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import typer

from arena.cli.progress import Reporter, say
from arena.cli.terminal import print_standings
from arena.cli.verdicts import print_comparison
from arena.cli.wording import shares_in_words
from arena.cli.workers import WorkerChoice
from arena.competition.comparison import ComparisonScore
from arena.competition.tournament import Tournament
from arena.errors import ArenaError, InputError
from arena.scheduler.dry_run import dry_run
from arena.scheduler.goals import Deadline, Goal, UntilSure
from arena.scheduler.play import play
from arena.settings.model import Settings
from arena.system.current import SYSTEM
from arena.system.files import write_whole
from arena.text import count, duration, printable

_INTERRUPTED = 130  # the exit status that shells give for Ctrl-C


def play_and_show(
    opening: AbstractContextManager[Tournament],
    reporter: Reporter,
    choice: WorkerChoice,
    *,
    form: str = "table",
    deadline: Deadline | None = None,
) -> None:
    with _resumable(opening) as tournament, reporter:
        goal = _goal_of(tournament, deadline)
        with _announced(deadline, tournament), choice.open(tournament.settings) as workers:
            standings = play(tournament, workers, reporter, goal)
        title = tournament.title(standings)
        result = goal.score.explained(tournament.store.matches()) if isinstance(goal, UntilSure) else None
    if result is None:
        print_standings(standings, title)
    elif form == "json":
        print(json.dumps(result.to_json(), indent=2, ensure_ascii=False))
    else:
        print_comparison(result, tournament.folder)


@contextmanager
def _announced(deadline: Deadline | None, tournament: Tournament) -> Iterator[None]:
    """To the pages. A run that was killed may have left its own."""
    mark = tournament.folder.deadline
    _remove(mark)
    if deadline:
        write_whole(mark, str(time.time() + deadline.status().seconds).encode())
    try:
        yield
    finally:
        _remove(mark)


def _remove(mark: Path) -> None:
    with suppress(OSError):  # Windows refuses while a page reads it
        mark.unlink()


@contextmanager
def _resumable(opening: AbstractContextManager[Tournament]) -> Iterator[Tournament]:
    tournament = None
    try:
        with opening as tournament:
            yield tournament
    except KeyboardInterrupt:
        say("Interrupted.")
        _say_how_to_go_on(tournament)
        raise typer.Exit(_INTERRUPTED) from None
    except ArenaError as error:
        say(f"Error: {error}")
        if not isinstance(error, InputError):
            _say_how_to_go_on(tournament)
        raise typer.Exit(error.exit_status) from None


def _say_how_to_go_on(tournament: Tournament | None) -> None:
    if tournament and tournament.folder.database.exists():
        say(
            f"What is stored is safe. To go on: arena tournament resume {SYSTEM.join_command([str(tournament.folder)])}"
        )


def _goal_of(tournament: Tournament, deadline: Deadline | None) -> Goal:
    settings = tournament.settings
    if deadline and (settings.has_remote_bots or settings.comparison):
        raise InputError("--time cannot be used with remote bots or a comparison")
    if settings.comparison:
        return UntilSure(ComparisonScore(settings, tournament.store.matches()), margin=settings.comparison.margin)
    return deadline or Goal()


def show_dry_run(settings: Settings, choice: WorkerChoice) -> None:
    with Reporter() as reporter, choice.open(settings) as workers:
        estimate = dry_run(settings, workers, reporter)
    rounds = count(estimate.rounds, "round")
    print(f"{rounds} of {count(estimate.tables, 'table')}: {count(estimate.matches, 'match')}.")
    if estimate.slowest:
        print(printable(f"Slowest, by their shares of the bots' time: {shares_in_words(estimate.slowest)}."))
    if not estimate.matches_a_second:
        print("The time is not known: no match could be finished in a short trial without remote bots.")
        return
    pace = f"{estimate.matches_a_second:.3g} matches a second"
    print(f"At the trial's pace, {pace}, that takes {duration(estimate.seconds)}.")
    print("Quick bots do several times better in a long run, where starting them matters less.")
    if estimate.balanced_round_size:
        print(
            f'That is too long. With schedule = "balanced", a round has {estimate.balanced_round_size:,} matches, '
            f"not {estimate.round_size:,}."
        )
