"""The settings with which `arena compare` plays two versions of a bot as a tournament."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

from arena.errors import InputError
from arena.intake.source import MAX_NAME, Source
from arena.settings import values
from arena.settings.field import check_field
from arena.settings.flags import as_flag
from arena.settings.model import MAX_ROUNDS, Comparison, Settings

_NUMBER_WIDTH = 4  # characters of a name that a copy's number may take


class _Margins(NamedTuple):
    least: float
    usual: float
    most: float


# Between close versions of `counter`, a tenth of a place is worth about 20 points a match.
_MARGINS = {"places": _Margins(0.005, 0.1, 1), "points": _Margins(1, 20, 100)}


def comparison_settings(
    flagged: Settings,
    *,
    new: Source,
    old: Source,
    field: Sequence[Source],
    by: str,
    margin: float | None,
    most_matches: int,
    name_of: Callable[[str], str] = as_flag,
) -> Settings:
    """The bots are NEW, then OLD, then the field or else OLD's copies. `name_of` spells an option's name."""
    other_seats = flagged.seats - 1
    if field:
        enough_of_the_field = islice(cycle(field), max(len(field), other_seats))
        bots = _with_distinct_names([new, old, *enough_of_the_field])
    else:
        bots = _with_distinct_names([new] + [old] * other_seats)
    if any(bot.kind == "remote" for bot in bots):
        raise InputError("a comparison needs bots that Arena can start")
    comparison = _comparison(by, margin, name_of, against=bool(field))
    if comparison.by == "points" and flagged.deals == "fresh":
        advice = "; in the sandbox, they must be asked for with --deals duplicate" if flagged.sandbox else ""
        reason = "since it compares scores on the same cards"
        raise InputError(f"{name_of('by')} points needs duplicate deals, {reason}{advice}")
    series = most_matches // comparison.series_size(flagged.seats)
    if series < 1:
        raise InputError(f"{name_of('max_matches')} {most_matches} is less than one series")
    if series > MAX_ROUNDS:
        raise InputError(f"{name_of('max_matches')} {most_matches} is too many")
    name = f"{bots[0].name} against {bots[1].name}"[:MAX_NAME]
    settings = flagged.changed(name=name, bots=tuple(bots), rounds=series, schedule="compare", comparison=comparison)
    check_field(settings)
    return settings


def _comparison(by: str, margin: float | None, name_of: Callable[[str], str], *, against: bool) -> Comparison:
    with values.reading(name_of("by")):
        by = values.choice(by, _MARGINS)
    allowed = _MARGINS[by]
    if margin is None:
        margin = allowed.usual
    if not allowed.least <= margin <= allowed.most:
        bounds = f"from {allowed.least:g} to {allowed.most:g}"
        raise InputError(f"{name_of('margin')}: by {by}, it must be {bounds}, not {margin:g}")
    return Comparison(margin=margin, against=against, by="points" if by == "points" else "places")


def _with_distinct_names(sources: Sequence[Source]) -> list[Source]:
    """Copies are numbered: greedy, greedy 2, greedy 3."""
    taken = set()
    bots = []
    for source in sources:
        name = source.name
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{source.name[: MAX_NAME - _NUMBER_WIDTH]} {number}"
        taken.add(name.casefold())
        bots.append(replace(source, name=name))
    return bots
