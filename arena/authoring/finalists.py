"""Checks a final's bots again, where it is not played as they qualified."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from arena.authoring.check import check_bot
from arena.authoring.positions import Contest
from arena.build.entry import Broken, Entry
from arena.competition.tournament import Tournament
from arena.errors import InputError
from arena.progress import CheckingAgain, Report
from arena.settings.model import Settings

_WHAT_A_BOT_MEETS = {"rules": "rules", "seats": "seats", "limits": "clock", "memory_mb": "memory"}


@contextmanager
def with_finalists_checked(
    opening: AbstractContextManager[Tournament], qualified_under: Settings, report: Report
) -> Iterator[Tournament]:
    with opening as final:
        _check_all(final, qualified_under, report)
        yield final


def _check_all(final: Tournament, qualified_under: Settings, report: Report) -> None:
    """One that fails stops the final before its first match, or is left out if it skips broken bots."""
    settings = final.settings
    changed = [
        word for key, word in _WHAT_A_BOT_MEETS.items() if getattr(settings, key) != getattr(qualified_under, key)
    ]
    if not changed:
        return
    report(CheckingAgain(changed))
    broken = [failure for entry in final.launched_entries() if (failure := _failure_of(entry, settings))]
    if broken and not settings.skip_broken:
        heading = "these finalists fail their check, so nothing was played; to play without them, add --skip-broken"
        raise InputError("\n\n".join([heading, *map(str, broken)]))
    final.skip(broken, report)


def _failure_of(entry: Entry, settings: Settings) -> Broken | None:
    contest = Contest(rules=settings.rules, seats=settings.seats)
    *_, last = check_bot(entry.source, settings.limits, contest=contest, sandbox=entry.sandbox)
    if last.passed:
        return None
    reason = f'failed the step "{last.name}" of its check'
    return Broken(entry.source.name, reason, details=f"{last.outcome}\n{last.evidence}")
