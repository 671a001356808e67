"""`arena compare` in one process. Authors get it as `arena.sdk.compare`."""

from collections.abc import Callable, Sequence

from arena.client.bot import Bot
from arena.client.in_process import play_match
from arena.competition.comparison import ComparisonResult, ComparisonScore
from arena.competition.schedules import schedule_of
from arena.errors import InputError
from arena.game.played import Played
from arena.game.rules import Rules
from arena.intake.source import Source
from arena.settings.comparison import comparison_settings
from arena.settings.flags import Flags
from arena.settings.model import Settings

Factory = Callable[[], Bot]


def compare_in_process(
    new: Factory,
    old: Factory,
    *,
    against: Sequence[Factory],
    by: str,
    margin: float | None,
    max_matches: int,
    seats: int,
    rules: Rules,
    seed: str | None,
    fresh: bool,
) -> ComparisonResult:
    factories = [new, old, *against]
    if not all(map(callable, factories)):
        raise TypeError("compare() takes classes, or functions that make a bot: write Mine, not Mine()")
    # A source's location is its index among the factories. Nothing launches it.
    sources = [Source(_name_of(each), "command", location=str(index)) for index, each in enumerate(factories)]
    try:
        given = Flags(seats=seats, seed=seed, deals="fresh" if fresh else "duplicate").over({})
        settings = comparison_settings(
            Settings.from_user(given).changed(rules=rules),
            new=sources[0],
            old=sources[1],
            field=sources[2:],
            by=by,
            margin=margin,
            most_matches=max_matches,
            name_of=str,
        )
    except InputError as error:
        raise ValueError(str(error)) from None
    by_name = {source.name: factories[int(source.location)] for source in settings.bots}

    score = ComparisonScore(settings)
    matches = []
    for pairing in schedule_of(settings).pairings(settings.rounds):
        bots = [by_name[name] for name in pairing.seats]
        record = play_match(bots, rules, settings.seed, match_id=str(pairing.id), fresh=fresh, names=pairing.seats)
        matches.append(Played(pairing.number, record, times=()))
        score.add(matches[-1])
        if score.decided:
            break
    return score.explained(matches)


def _name_of(factory: Factory) -> str:
    made = getattr(factory, "func", factory)  # of a functools.partial
    name = getattr(made, "__name__", "")
    return name if name.isidentifier() else "bot"
