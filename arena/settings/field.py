"""Checks that a tournament's bots can fill its tables."""

from collections.abc import Set

from arena.errors import InputError
from arena.game.rules import SEAT_COUNTS
from arena.settings.model import MAX_BOTS, Settings


def seats_that_fit(settings: Settings, skipped: Set[str] = frozenset()) -> int:
    """The largest table that the field can fill."""
    can_meet = len(settings.bots) - len(skipped)
    if challengers := set(settings.challengers) - skipped:
        can_meet -= len(challengers) - 1  # they never meet each other
    return max((seats for seats in SEAT_COUNTS if seats <= can_meet), default=min(SEAT_COUNTS))


def check_field(settings: Settings, skipped: Set[str] = frozenset()) -> None:
    names = [bot.name for bot in settings.bots if bot.name not in skipped]
    seats = settings.seats
    if len(names) > MAX_BOTS:
        raise InputError(f"a tournament takes at most {MAX_BOTS} bots; split the field")
    if settings.challengers and skipped >= set(settings.challengers):
        raise InputError("no challenger can be started; fix one")
    if len(names) < seats:
        advice = "add bots" if len(names) < 2 else f"add bots, or set seats to {len(names)}"
        raise InputError(f"{seats} seats need at least {seats} bots, not {len(names)}; {advice}")
    if settings.challengers:
        rivals = [name for name in names if name not in settings.challengers]
        if not seats - 1 <= len(rivals) < len(names):
            raise InputError(f"a gauntlet at {seats} seats needs a challenger and at least {seats - 1} other bots")
    _check_names_differ(names)


def _check_names_differ(names: list[str]) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise InputError(f'two bots are named {name!r}; rename one, with name = "..." or as NAME=BOT')
        seen.add(name.casefold())
