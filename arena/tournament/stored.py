"""What a stored tournament's settings say: its schedule, and a line that describes it."""

from collections.abc import Callable

from arena.game.played import Played
from arena.pairing.large_fields import Balanced, Gauntlet
from arena.pairing.schedule import Duel, RoundRobin, Schedule, seed_hash
from arena.ranking.formats import as_markdown
from arena.ranking.standings import Standings
from arena.settings.model import Settings
from arena.store.store import Store
from arena.text import count


def settings_of(store: Store) -> Settings:
    return Settings.from_json(store.tournament.settings)


def schedule_of(settings: Settings, skipped: frozenset[str] = frozenset()) -> Schedule:
    names = [bot.name for bot in settings.bots if bot.name not in skipped]
    if settings.comparison:
        return Duel(names, settings.seats, settings.comparison.against)
    if settings.schedule == "gauntlet":
        field = [name for name in names if name not in settings.challengers]
        return Gauntlet([name for name in names if name not in field], field, settings.seats)
    return (Balanced if settings.schedule == "balanced" else RoundRobin)(names, settings.seats)


def stored_schedule(store: Store) -> Schedule:
    return schedule_of(settings_of(store), store.skipped())


def shareable(store: Store) -> Callable[[Played], bool]:
    """Tells whether a match's cards may be shown: only when no other rotation is still to be played on them."""
    size = stored_schedule(store).series_size if settings_of(store).deals == "duplicate" else 1
    return lambda played: store.has_all(range(first := played.number - played.number % size, first + size))


def describe(store: Store, covered: int) -> str:
    """A line that says what a ranking rests on."""
    settings, planned = settings_of(store), store.tournament.planned
    matches = count(covered, "match") if covered >= planned else f"{covered:,} of {count(planned, 'match')}"
    return f"{matches}, {settings.seats} seats, {settings.rules.describe()}, {settings.deals} deals"


def markdown_of(store: Store, standings: Standings, view: str = "ranking") -> str:
    subtitle = f"{describe(store, standings.matches)}.\n\nThe seed's SHA-256 is `{seed_hash(store.tournament.seed)}`."
    return as_markdown(standings, store.tournament.name, subtitle, view)
