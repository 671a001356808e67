"""From a view to positions for the solver: the hidden cards are sampled, favouring hands that fit the auction."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import solver
from solver import Ints

from arena.sdk import Card, Kind, Move, Phase, Rank, View, marriages, sample_hands, trick_winner

Hands = Sequence[Sequence[Card]]  # by seat
_CANDIDATES = 3  # drawn for each sample that is kept


def mask(cards: Iterable[Card]) -> int:
    return sum(1 << card - 1 for card in cards)


def code(move: Move) -> int:
    assert move.card is not None
    return move.card - 1 + solver.MARRY * (move.kind is Kind.MARRY)


def position(view: View, hands: Hands, player: int) -> Ints:
    """`player` is the seat to move. The solver numbers the active seats from 0."""
    row, active, trick = np.zeros(solver.FIELDS, np.int64), view.active, view.trick
    row[: len(active)] = [mask(hands[seat]) for seat in active]
    row[solver.PLAYER], row[solver.PLAYERS], row[solver.MUST_BEAT] = (
        active.index(player),
        len(active),
        view.rules.must_beat,
    )
    row[solver.TRUMPS] = 63 << 6 * (view.trump - 1) if view.trump else 0
    row[solver.NO_MARRIAGE] = (
        not view.rules.first_lead_marriage and len(hands[player]) * len(active) == 24 and not trick
    )
    if trick:
        head = trick_winner(trick, view.trump)
        row[solver.ON_TABLE], row[solver.LED] = len(trick), 63 << 6 * (trick[0].suit - 1)
        row[solver.HEAD], row[solver.HEADER] = trick[head] - 1, (active.index(player) - len(trick) + head) % len(active)
        row[solver.POT] = sum(card.points for card in trick)
    return row


def promise(hand: Sequence[Card]) -> int:
    """What a hand looks worth to its holder, at a glance."""
    aces = [card.rank for card in hand].count(Rank.ACE)
    return 15 + 22 * aces + sum(suit.marriage // order for order, suit in enumerate(reversed(marriages(hand)), 1))


def likely_hands(view: View, count: int) -> list[Hands]:
    """Samples that agree with the view, resampled by how well the other seats' bids and passes fit them."""
    played: dict[int, list[Card]] = {seat: [] for seat in view.active if seat != view.seat}
    bids, passes, highest = {}, {}, 0
    for seat, move in view.history:
        if move.kind is Kind.BID:
            bids[seat], highest = move.amount if highest else 0, move.amount  # the opening 100 says nothing
        elif move.kind is Kind.PASS:
            passes[seat] = highest + view.rules.bid_step
        elif move.card and move.to is None and seat in played:
            played[seat].append(move.card)

    def fit(hands: Hands) -> float:
        weight = 1.0
        for seat, cards in played.items():
            looks = promise([*hands[seat], *cards]) + 20 * (view.phase is Phase.AUCTION)
            if bids.get(seat):
                weight *= 0.03 + 1 / (1 + math.exp((bids[seat] - 15 - looks) / 12))
            if seat in passes:
                weight *= 0.15 + 1 / (1 + math.exp((looks - passes[seat]) / 15))
        return weight

    candidates = sample_hands(view, _CANDIDATES * count)
    # Systematic resampling, which repeats a hand only when its weight calls for that.
    reach = np.cumsum(list(map(fit, candidates)))
    return [candidates[index] for index in np.searchsorted(reach, (np.arange(count) + 0.5) * reach[-1] / count)]


def defenders(view: View) -> list[int]:
    """Clockwise from the declarer, as they are given cards."""
    return sorted(set(view.active) - {view.declarer}, key=lambda seat: (seat - view.declarer) % view.seats)
