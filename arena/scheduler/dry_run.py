"""`--dry-run`: how many matches a tournament has, and about how long they would take."""

import secrets
import tempfile
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from arena.competition.opening import created
from arena.competition.schedules import schedule_of
from arena.progress import Advanced, Progress, Report, TimeShare
from arena.scheduler.goals import Trial
from arena.scheduler.play import play
from arena.scheduler.workers.interface import Workers
from arena.settings.model import Settings

_NIGHT_S = 8 * 3600
_TRIAL_MATCHES = 2000  # the most that a trial plans


@dataclass(frozen=True)
class Estimate:
    rounds: int
    tables: int  # in a round
    round_size: int  # matches
    matches_a_second: float  # 0 if the trial finished no match
    balanced_round_size: int | None  # set if the round robin is too long, and a balanced schedule would help
    slowest: list[TimeShare]

    @property
    def matches(self) -> int:
        return self.rounds * self.round_size

    @property
    def seconds(self) -> float:
        return self.matches / self.matches_a_second


def dry_run(settings: Settings, workers: Workers, report: Report) -> Estimate:
    slowest: list[TimeShare] = []

    def watch(progress: Progress) -> None:
        if isinstance(progress, Advanced):
            slowest[:] = progress.slowest
        report(progress)

    trial = Trial()
    skipped = _play_trial(settings, trial, workers, watch)
    pace = trial.matches_a_second
    schedule = schedule_of(settings, skipped)
    round_size = schedule.matches(1)
    rounds = settings.rounds
    if settings.time:
        fitting = int(settings.time * pace / round_size)
        rounds = min(rounds, max(1, fitting))
    too_long = pace > 0 and rounds * round_size / pace > (settings.time or _NIGHT_S)
    balanced_round_size = None
    if too_long and settings.schedule == "round-robin" and schedule.tables > len(settings.bots):
        balanced_round_size = schedule_of(settings.changed(schedule="balanced"), skipped).matches(1)
    return Estimate(
        rounds=rounds,
        tables=schedule.tables,
        round_size=round_size,
        matches_a_second=pace,
        balanced_round_size=balanced_round_size,
        slowest=slowest,
    )


def _play_trial(settings: Settings, trial: Trial, workers: Workers, report: Report) -> frozenset[str]:
    """Returns the skipped bots. The trial is balanced, so that every bot counts, and has its own cards."""
    launched = tuple(bot for bot in settings.bots if bot.kind != "remote")
    if len(launched) < settings.seats:
        return frozenset()
    matches = _TRIAL_MATCHES
    if not settings.time:
        matches = min(matches, schedule_of(settings).matches(settings.rounds))
    trial_settings = settings.changed(
        name="Trial",
        seed=secrets.token_hex(16),
        bots=launched,
        schedule="balanced",
        rounds=ceil(matches / (len(launched) * settings.seats)),
        listener=None,
        time=None,
    )
    with tempfile.TemporaryDirectory() as home, created(trial_settings, Path(home), report) as tournament:
        play(tournament, workers, report, trial)
        return tournament.store.skipped()
