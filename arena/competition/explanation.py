"""Where a comparison's two versions parted on the same cards, and what that was worth."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any, NamedTuple

from arena.competition.measures import Sides
from arena.game.deal_bytes import DealRecord
from arena.game.moves import Kind, Turn
from arena.game.notes import decision_numbers
from arena.game.record import MatchRecord
from arena.game.summary import outcome_of
from arena.ranking.margins import DealersTurn, margin, shared_turns

ROLES = ("auction", "declarer", "defender", "other")
_IN_THE_AUCTION = (Kind.BID, Kind.PASS)


@dataclass(frozen=True)
class Parting:
    """A deal's first decision at which NEW and OLD, in the same seat and with the same cards, chose differently."""

    new_match: str
    old_match: str
    old_name: str  # OLD, or its copy in that seat
    seat: int
    deal: int
    move: int  # how many had been made in that deal, with the opening bid
    decision: int
    new_chose: str
    old_chose: str
    points: float  # what NEW gained in that deal

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class RoleShare:
    deals: int = 0  # of all pairs of matches, those in which the versions first parted in this role
    points: float = 0.0  # what NEW gained in them, for a match


class _Pair(NamedTuple):
    """Two matches on the same cards. In these seats, one has NEW where the other has OLD."""

    one: MatchRecord
    other: MatchRecord
    seats: list[int]

    def with_new_first(self, seat: int, sides: Sides) -> tuple[MatchRecord, MatchRecord]:
        return (self.one, self.other) if self.one.seats[seat] == sides.new else (self.other, self.one)


def _pairs(records: Sequence[MatchRecord], sides: Sides) -> Iterator[_Pair]:
    for one, other in combinations(records, 2):
        seated = list(enumerate(zip(one.seats, other.seats, strict=True)))
        swapped = [seat for seat, names in seated if sides.new in names and not sides.old_copies.isdisjoint(names)]
        if swapped:
            yield _Pair(one, other, swapped)


def _first_difference(one: DealRecord, other: DealRecord) -> int | None:
    """The index of a turn."""
    turns = zip(one.turns, other.turns, strict=False)
    return next((index for index, (turn, other_turn) in enumerate(turns) if turn != other_turn), None)


def parting_in(records: Sequence[MatchRecord], sides: Sides, effect: float) -> Parting | None:
    """Of all the deals that the series' matches share, it takes that which went furthest the way of its `effect`.

    There is none with fresh deals, or if the matches differ only by a forfeit or by a third bot's chance choices.
    """
    partings = (
        _parting_of(pair, turns, sides)
        for pair in _pairs(records, sides)
        for turns in zip(*shared_turns([pair.one, pair.other]), strict=True)
    )
    return max(filter(None, partings), key=lambda parting: parting.points * effect, default=None)


def _parting_of(pair: _Pair, turns: tuple[DealersTurn, ...], sides: Sides) -> Parting | None:
    """`turns` are one dealer's turn, in each match of the pair."""
    one, other = (turn[0] for turn in turns)
    index = _first_difference(one, other) if one.hands == other.hands else None
    if index is None or (seat := one.turns[index].seat) not in pair.seats:
        return None
    with_new, with_old = pair.with_new_first(seat, sides)
    new_turn, old_turn = turns if with_new is pair.one else reversed(turns)
    deal_index = with_new.deals.index(new_turn[0])
    decision = decision_numbers(with_new)[deal_index][index]
    assert decision is not None  # the opening bid is the same in both
    return Parting(
        new_match=with_new.id,
        old_match=with_old.id,
        old_name=with_old.seats[seat],
        seat=seat,
        deal=deal_index + 1,
        move=index,
        decision=decision,
        new_chose=str(new_turn[0].turns[index].move),
        old_chose=str(old_turn[0].turns[index].move),
        points=round(margin(new_turn, seat) - margin(old_turn, seat), 1),
    )


def split_by_role(all_series: Iterable[Sequence[MatchRecord]], sides: Sides) -> dict[str, RoleShare]:
    """Each shared deal's difference in margin goes to the role in which the versions first parted in that deal.

    The shares add up to the mean of `points_gained`. "other" is what came of different score sheets, or of a third bot.
    """
    shares = {role: RoleShare() for role in ROLES}
    series_count = 0
    for records in all_series:
        series_count += 1
        turns_by_match = dict(zip((record.id for record in records), shared_turns(records), strict=True))
        pairs = list(_pairs(records, sides))
        swaps = sum(len(pair.seats) for pair in pairs)
        for pair in pairs:
            for one, other in zip(turns_by_match[pair.one.id], turns_by_match[pair.other.id], strict=True):
                if one == other:
                    continue
                share = shares[_role_at_parting(one[0], other[0], pair.seats)]
                share.deals += 1
                for seat in pair.seats:
                    new_turn, old_turn = (one, other) if pair.one.seats[seat] == sides.new else (other, one)
                    share.points += (margin(new_turn, seat) - margin(old_turn, seat)) / swaps
    for share in shares.values():
        share.points = round(share.points / max(series_count, 1), 2)
    return shares


def _role_at_parting(one: DealRecord, other: DealRecord, seats: Sequence[int]) -> str:
    index = _first_difference(one, other)
    turn: Turn | None = None if index is None else one.turns[index]
    if turn is None or turn.seat not in seats:
        return "other"
    if turn.move.kind in _IN_THE_AUCTION:
        return "auction"
    outcome = outcome_of(one)
    return "declarer" if outcome and outcome.declarer == turn.seat else "defender"
