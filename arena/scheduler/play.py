"""Plays a tournament, from getting its bots ready to writing its ranking."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from arena.build.entry import BrokenBots
from arena.competition.tournament import Tournament
from arena.errors import ArenaError
from arena.game.played import Played
from arena.progress import DuplicateDealsInSandbox, GuessableSeed, PlayBegins, Report, TooManyTables
from arena.ranking.standings import Standings
from arena.scheduler.goals import Goal
from arena.scheduler.refresher import EVERY_S, Refresher
from arena.scheduler.remote_runner import RemoteRunner
from arena.scheduler.runner import ScheduleRunner
from arena.scheduler.workers.interface import Workers

_MANY_TABLES = 5000  # in a round: more than twenty bots make
_SHORTEST_SAFE_SEED = 20  # characters


def play(tournament: Tournament, workers: Workers, report: Report, goal: Goal) -> Standings:
    """Play whatever is not yet stored, and write the ranking."""
    refresher = Refresher(tournament.folder)
    if _plan_more(tournament, goal):
        _make_ready(tournament, workers, report)
        if goal.is_kept:
            _announce(tournament, report)
        runner_class = RemoteRunner if tournament.settings.has_remote_bots else ScheduleRunner
        after_each_batch = _refreshing(tournament, refresher)
        with closing(refresher):
            while _plan_more(tournament, goal):
                runner_class(tournament, workers, report, goal).run(after_each_batch)
    if goal.is_reached():
        tournament.end_early()
    return tournament.write_ranking(refresher.styles)


def _refreshing(tournament: Tournament, refresher: Refresher) -> Callable[[Sequence[Played]], None]:
    began_at = time.monotonic()
    stored_before = tournament.store.count()

    def after_batch(batch: Sequence[Played]) -> None:
        refresher.saw(batch)
        stored = tournament.store.count()
        matches_a_second = (stored - stored_before) / (time.monotonic() - began_at)
        ends_soon = tournament.planned - stored < matches_a_second * EVERY_S  # which brings a ranking anyway
        if stored and not ends_soon:
            refresher.tend(stored, idle=False)

    return after_batch


def _plan_more(tournament: Tournament, goal: Goal) -> bool:
    """Add rounds if all are played and the goal wants more. Returns whether anything is left to play."""
    if not tournament.matches_left():
        rounds = tournament.settings.rounds
        more = goal.more_rounds(rounds, round_size=tournament.schedule.matches(1))
        if more:
            tournament.set_rounds(rounds + more)
    return tournament.matches_left() > 0 and not goal.is_reached()


def _make_ready(tournament: Tournament, workers: Workers, report: Report) -> None:
    settings = tournament.settings
    broken = workers.make_ready(tournament.launched_entries(), settings.limits, report)
    if broken and tournament.store.count():
        raise ArenaError(f"{BrokenBots(broken)}\n\nFix it, or forfeit its remaining matches with --withdraw NAME.")
    if broken and not settings.skip_broken:
        raise BrokenBots(broken)
    tournament.skip(broken, report)


def _announce(tournament: Tournament, report: Report) -> None:
    settings = tournament.settings
    bots = len(tournament.store.field)
    report(
        PlayBegins(
            name=tournament.name,
            bots=bots,
            summary=tournament.describe_the_plan(),
            folder=tournament.folder.path,
            seed_hash=tournament.seed_hash,
        )
    )
    if settings.schedule == "round-robin" and tournament.schedule.tables > _MANY_TABLES:
        report(TooManyTables(tables=tournament.schedule.tables, balanced_tables=bots))
    among_strangers = settings.sandbox or settings.has_remote_bots
    if among_strangers and _looks_typed(settings.seed):
        report(GuessableSeed())
    if settings.sandbox and settings.deals == "duplicate":
        report(DuplicateDealsInSandbox())


def _looks_typed(seed: str) -> bool:
    """Random hex or base64 keeps changing between letters and digits; what a person types does not."""
    groups_of_digits = re.findall(r"\d+", seed)
    return len(seed) < _SHORTEST_SAFE_SEED or len(groups_of_digits) < 3
