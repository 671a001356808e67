"""Plays a tournament, from getting its bots ready to writing its ranking."""

import re

from arena.build.entry import BrokenBots
from arena.competition.entries import launched_entries
from arena.competition.tournament import Tournament
from arena.errors import ArenaError
from arena.progress import DuplicateDealsInSandbox, GuessableSeed, PlayBegins, Report, TooManyTables
from arena.ranking.standings import Standings
from arena.scheduler.goals import Goal
from arena.scheduler.refresher import Refresher
from arena.scheduler.remote_runner import RemoteRunner
from arena.scheduler.runner import Runner
from arena.scheduler.workers.interface import Workers
from arena.store.folder import write_whole

_MANY_TABLES = 5000  # in a round: more than twenty bots make
_SHORTEST_SAFE_SEED = 20  # characters


def play(tournament: Tournament, workers: Workers, report: Report, goal: Goal) -> Standings:
    """Play whatever is not yet stored, and write the ranking."""
    if _plan_more(tournament, goal):
        _make_ready(tournament, workers, report)
        if goal.is_kept:
            _announce(tournament, report)
        runner_class = RemoteRunner if tournament.settings.has_remote_bots else Runner
        refresher = Refresher(tournament)
        while _plan_more(tournament, goal):
            runner_class(tournament, workers, report, goal).run(after_each_batch=refresher.after_batch)
        refresher.finish()
    if goal.is_reached():
        tournament.end_early()
    standings = tournament.refresh_standings()
    write_whole(tournament.folder.ranking, tournament.markdown(standings).encode())
    return standings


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
    broken = workers.make_ready(launched_entries(tournament), settings.limits, report)
    if broken and tournament.store.count():
        raise ArenaError(f"{BrokenBots(broken)}\n\nFix it, or forfeit its remaining matches with --withdraw NAME.")
    if broken and not settings.skip_broken:
        raise BrokenBots(broken)
    tournament.skip(broken, report)


def _announce(tournament: Tournament, report: Report) -> None:
    settings = tournament.settings
    bots = len(tournament.field)
    report(
        PlayBegins(
            name=tournament.name,
            bots=bots,
            summary=tournament.describe(tournament.planned),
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
