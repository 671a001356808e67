"""How the seats stood when a forfeit cut their match short.

To drop such a match would let a bot erase the results that it dislikes. To take the order of the totals for the result
would let it end a match whenever a friend is just ahead. So each seat is given its chance of finishing ahead, which is
worth the same on average whenever the match is stopped. Published rankings depend on every figure here.
"""

from collections.abc import Sequence
from statistics import variance
from typing import NamedTuple

from arena.game.cards import DECK
from arena.game.deal_bytes import DealRecord
from arena.game.moves import Kind
from arena.game.record import MatchRecord
from arena.game.replay import Replay
from arena.game.rules import Rules
from arena.game.stand_in import play_out

# What is expected of a match before its own deals say otherwise. These were fitted to matches of the sample bots.
_USUAL_SPREAD = 60.0  # points: the standard deviation of a seat's score in a deal
_USUAL_PACE = 144.0  # points that the leader gains in a deal, times the number of seats
_WEIGHT_OF_THE_USUAL = 6  # deals
_DEALS_TO_FINISH = 1.3  # beyond those that the pace calls for
_DEALS_HELD_BACK = 8  # by a lock or a barrel


class Outlook(NamedTuple):
    share_played: float  # of the match's expected length
    leads: tuple[float, ...]  # by seat; among equal bots, the chance of finishing ahead is Φ of the gap between two


def no_outlook(seats: int) -> Outlook:
    return Outlook(share_played=0.0, leads=(0.0,) * seats)


def outlook_of(record: MatchRecord) -> Outlook:
    """Of a forfeited match."""
    seats = len(record.seats)
    deals_by_the_bots = len(record.deals) - 1 + _share_of_cards_played(record.deals[-1]) if record.deals else 0
    if not deals_by_the_bots:
        return no_outlook(seats)
    scores = [*(deal.scores for deal in record.deals[:-1] if deal.scores), _scores_of_last_deal(record)]
    totals = [sum(of_seat) for of_seat in zip(*scores, strict=True)]
    deals_left = _deals_left(record.rules, totals, deals_played=len(scores))
    spread_of_gap = max(_spread(scores) * (2 * deals_left) ** 0.5, 1)
    return Outlook(
        share_played=deals_by_the_bots / (len(scores) + deals_left),
        leads=tuple(total / spread_of_gap for total in totals),
    )


def _share_of_cards_played(deal: DealRecord) -> float:
    return sum(turn.move.kind in (Kind.PLAY, Kind.MARRY) for turn in deal.turns) / len(DECK)


def _scores_of_last_deal(record: MatchRecord) -> Sequence[int]:
    """It is played to its end, or a bot could forfeit just before a friend's contract fails."""
    replay = Replay(record)
    for _turn in replay:
        pass
    deal = replay.match.deal
    play_out(deal)
    assert deal.scores is not None
    return deal.scores


def _deals_left(rules: Rules, totals: Sequence[int], *, deals_played: int) -> float:
    top = max(totals)
    if top >= rules.target:
        return 0
    usual_gain = _WEIGHT_OF_THE_USUAL * _USUAL_PACE / len(totals)
    pace = (max(top, 0) + usual_gain) / (deals_played + _WEIGHT_OF_THE_USUAL)
    to_the_target = (rules.target - top) / pace + _DEALS_TO_FINISH
    if 0 < rules.lock < rules.target or 0 < rules.barrel < rules.target:
        to_the_target += _DEALS_HELD_BACK
    return min(to_the_target, rules.deal_limit - deals_played)


def _spread(scores: Sequence[Sequence[int]]) -> float:
    """Bold bots' scores swing further than those of cautious ones, so the same lead is worth less among them."""
    squares = sum(variance(of_deal) for of_deal in scores) + _WEIGHT_OF_THE_USUAL * _USUAL_SPREAD**2
    return float((squares / (len(scores) + _WEIGHT_OF_THE_USUAL)) ** 0.5)
