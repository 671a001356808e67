"""The two measures of how much better NEW did than OLD in one series of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

from arena.game.record import MatchRecord
from arena.ranking.margins import mean_margin, shared_turns
from arena.ranking.outlook import outlook_of
from arena.settings.model import Comparison

# The most that a series counts for, in points a match. The test's guarantee needs a bound, and its bets are limited by
# it. This one cuts few series of close versions. Half of it would save only about a sixth of the matches.
POINTS_BOUND = 150.0


@dataclass(frozen=True)
class Sides:
    new: str
    old: str
    old_copies: frozenset[str]  # OLD itself, and its copies at the same table
    rivals: frozenset[str]  # the field, which must not choose by its forfeits whose results to erase

    @staticmethod
    def of(names: Sequence[str], comparison: Comparison) -> "Sides":
        """`names` are NEW, then OLD, then the field or else OLD's copies."""
        new, old, *others = names
        if comparison.against:
            return Sides(new, old, old_copies=frozenset([old]), rivals=frozenset(others))
        return Sides(new, old, old_copies=frozenset([old, *others]), rivals=frozenset())


def mid_places(record: MatchRecord) -> dict[str, float]:
    """Bots that share a place get the mean of the places that they cover, which bounds a series' effect."""
    return {
        name: place + (record.places.count(place) - 1) / 2
        for name, place in zip(record.seats, record.places, strict=True)
    }


def places_as_they_stood(record: MatchRecord) -> dict[str, float]:
    """Of the bots that did not forfeit: each one's expected place among them."""
    assert record.fault is not None
    leads = dict(zip(record.seats, outlook_of(record).leads, strict=True))
    del leads[record.seats[record.fault.seat]]
    chance_ahead = NormalDist().cdf
    return {
        name: 1 + sum(chance_ahead(leads[other] - lead) for other in leads if other != name)
        for name, lead in leads.items()
    }


def _places_in(record: MatchRecord, sides: Sides) -> dict[str, float]:
    is_by_a_rival = record.fault is not None and record.seats[record.fault.seat] in sides.rivals
    return places_as_they_stood(record) if is_by_a_rival else mid_places(record)


def largest_effect(comparison: Comparison, seats: int) -> float:
    """By places: first against last, or first against the mean of all other places."""
    if comparison.by == "points":
        return POINTS_BOUND
    return seats - 1 if comparison.against else seats / 2


def effect_in_places(records: Sequence[MatchRecord], sides: Sides) -> float:
    """OLD's mean place less NEW's."""
    places = [name_and_place for record in records for name_and_place in _places_in(record, sides).items()]
    new_place = fmean(place for name, place in places if name == sides.new)
    old_place = fmean(place for name, place in places if name in sides.old_copies)
    return old_place - new_place


def points_gained(records: Sequence[MatchRecord], sides: Sides) -> float:
    """NEW's mean margin less OLD's, over the shared deals."""
    shared = shared_turns(records)
    return mean_margin(records, shared, {sides.new}) - mean_margin(records, shared, sides.old_copies)


def effect_in_points(records: Sequence[MatchRecord], sides: Sides) -> float:
    """A forfeit cuts the shared deals short. So that it is never a gain, it counts as a loss by the whole bound."""
    forfeiters = [record.seats[record.fault.seat] for record in records if record.fault]
    seated = [name for record in records for name in record.seats]
    # OLD's copies take more seats than NEW does, so each of their forfeits counts for less.
    old_seats_for_one_new = sum(name in sides.old_copies for name in seated) / seated.count(sides.new)
    old_forfeits = sum(name in sides.old_copies for name in forfeiters) / old_seats_for_one_new
    effect = _within_bound(points_gained(records, sides))
    return _within_bound(effect + POINTS_BOUND * (old_forfeits - forfeiters.count(sides.new)))


def _within_bound(points: float) -> float:
    return max(-POINTS_BOUND, min(points, POINTS_BOUND))


MEASURES = {"places": effect_in_places, "points": effect_in_points}
