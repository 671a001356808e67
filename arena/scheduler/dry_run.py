"""`--dry-run`: how many matches a tournament has, and about how long they would take."""

import secrets
import tempfile
from dataclasses import replace
from pathlib import Path

from arena.scheduler.goal import Trial
from arena.scheduler.runner import Observer
from arena.scheduler.tournament import created, play
from arena.scheduler.workers.local import Workers
from arena.settings.model import Settings
from arena.text import count, duration
from arena.tournament.stored import schedule_of

_NIGHT_S = 8 * 3600
_TRIAL_MATCHES = 2000


def dry_run(settings: Settings, workers: Workers, observer: Observer) -> list[str]:
    """Lines for the user. The trial is balanced, so that every bot counts, and has its own cards."""
    local = tuple(bot for bot in settings.bots if bot.kind != "remote")
    trial, skipped = Trial(), frozenset[str]()
    if len(local) >= settings.seats:
        planned = (
            _TRIAL_MATCHES if settings.time else min(schedule_of(settings).matches(settings.rounds), _TRIAL_MATCHES)
        )
        rounds = -(-planned // (len(local) * settings.seats))
        sample = replace(
            settings, name="Trial", bots=local, schedule="balanced", rounds=rounds, listener=None, time=None
        )
        with (
            tempfile.TemporaryDirectory() as home,
            created(sample, secrets.token_hex(16), Path(home), observer) as store,
        ):
            play(store, workers, observer, trial)
            skipped = store.skipped()
    schedule = schedule_of(settings, skipped)
    rounds, a_round = settings.rounds, schedule.matches(1)
    if settings.time:
        rounds = min(rounds, max(1, int(settings.time * trial.rate / a_round)))
    lines = [f"{count(rounds, 'round')} of {count(schedule.tables, 'table')}: {count(rounds * a_round, 'match')}."]
    if not trial.rate:
        return [*lines, "The time is not known: no match could be finished in a short trial without remote bots."]
    seconds = rounds * a_round / trial.rate
    lines.append(f"At the trial's pace, {trial.rate:.3g} matches a second, that takes {duration(seconds)}.")
    lines.append("Quick bots do several times better in a long run, where starting them matters less.")
    if (
        settings.schedule == "round-robin"
        and seconds > (settings.time or _NIGHT_S)
        and schedule.tables > len(settings.bots)
    ):
        balanced = schedule_of(replace(settings, schedule="balanced"), skipped).matches(1)
        lines.append(
            f'That is too long. With schedule = "balanced", a round has {balanced:,} matches, not {a_round:,}.'
        )
    return lines
