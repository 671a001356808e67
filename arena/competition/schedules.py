"""The schedule that a tournament's settings ask for."""

from collections.abc import Set

from arena.pairing.large_fields import Balanced, Gauntlet
from arena.pairing.schedule import Duel, RoundRobin, Schedule
from arena.settings.model import Settings


def schedule_of(settings: Settings, skipped: Set[str] = frozenset()) -> Schedule:
    names = [bot.name for bot in settings.bots if bot.name not in skipped]
    if settings.comparison:
        # NEW meets OLD's copies, or else NEW and OLD both meet the field.
        versions = 2 if settings.comparison.against else 1
        return Duel(versions=names[:versions], rivals=names[versions:], seats=settings.seats)
    if settings.schedule == "gauntlet":
        challengers = [name for name in names if name in settings.challengers]
        field = [name for name in names if name not in settings.challengers]
        return Gauntlet(challengers, field, settings.seats)
    if settings.schedule == "balanced":
        return Balanced(names, settings.seats)
    return RoundRobin(names, settings.seats)
