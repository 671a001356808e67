"""From a view to positions for the solver: the hidden cards are sampled, favouring hands that fit the auction."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import solver
from appraisal import looks
from solver import Ints

from arena.sdk import Card, Kind, Move, Phase, Suit, View, sample_hands, trick_winner

Hands = Sequence[Sequence[Card]]  # by seat
NERVE = 15  # points: how far above its hand's looks a rival is expected to bid
TALON_HOPE = 20  # points: what a rival hopes of a talon that it has not yet seen
_DECK_POINTS = 120
_CANDIDATES = 3  # drawn for each sample that is kept


def card_code(card: Card) -> int:
    return card - 1


def move_code(move: Move) -> int:
    assert move.card is not None
    code = card_code(move.card)
    return code + solver.MARRY if move.kind is Kind.MARRY else code


def mask(cards: Iterable[Card]) -> int:
    return sum(1 << (card - 1) for card in cards)


def _suit_mask(suit: Suit) -> int:
    return solver.WHOLE_SUIT << (solver.SUIT_SIZE * (suit - 1))


def position(view: View, hands: Hands, to_move: int) -> Ints:
    """`to_move` is a seat. The solver's players are the active seats, numbered from 0."""
    players = len(view.active)
    player = view.active.index(to_move)
    trick = view.trick
    layout = view.sheet.layout
    tricks_in_deal = layout.hand_size if layout.discards else solver.DECK_SIZE // players
    first_lead = not trick and len(hands[to_move]) == tricks_in_deal

    row = np.zeros(solver.FIELDS, np.int64)
    row[:players] = [mask(hands[seat]) for seat in view.active]
    row[solver.PLAYER] = player
    row[solver.PLAYERS] = players
    row[solver.MUST_BEAT] = view.rules.must_beat
    row[solver.NO_MARRIAGE] = first_lead and not view.rules.first_lead_marriage
    if layout.discards:
        row[solver.ASIDE] = _points_aside(view, hands)
    if view.trump:
        row[solver.TRUMPS] = _suit_mask(view.trump)
    if trick:
        leader = player - len(trick)
        best = trick_winner(trick, view.trump)
        row[solver.ON_TABLE] = len(trick)
        row[solver.LED] = _suit_mask(trick[0].suit)
        row[solver.BEST_CARD] = card_code(trick[best])
        row[solver.BEST_PLAYER] = (leader + best) % players
        row[solver.TRICK_POINTS] = sum(card.points for card in trick)
    return row


def _points_aside(view: View, hands: Hands) -> int:
    """The cards aside are those that are neither held nor played."""
    held = sum(card.points for hand in hands for card in hand)
    played = sum(move.card.points for _, move in view.history if move.card and move.kind is not Kind.DISCARD)
    return _DECK_POINTS - held - played


def auction_evidence(view: View) -> tuple[dict[int, int], dict[int, int]]:
    """By seat, the most that it chose to bid, and the bid that it declined."""
    bid = {}
    declined = {}
    highest = 0
    for seat, move in view.history:
        if move.kind is Kind.BID:
            # The opening bid is forced, and one from the barrel nearly so. They say nothing.
            if highest and not view.sheet.is_on_barrel(seat):
                bid[seat] = move.amount
            highest = move.amount
        elif move.kind is Kind.PASS:
            declined[seat] = highest + view.rules.bid_step
    return bid, declined


class _Evidence:
    """What the other seats have bid, declined to bid, and played."""

    def __init__(self, view: View) -> None:
        self._hope = TALON_HOPE if view.phase is Phase.AUCTION else 0
        self._played: dict[int, list[Card]] = {seat: [] for seat in view.active if seat != view.seat}
        self._bid, self._declined = auction_evidence(view)
        for seat, move in view.history:
            if move.card and move.to is None and seat in self._played:
                self._played[seat].append(move.card)

    def fit(self, hands: Hands) -> float:
        """A weight, which falls if a poor hand has bid or a rich one has passed. It never falls to zero."""
        weight = 1.0
        for seat, played in self._played.items():
            points = looks(mask([*hands[seat], *played])) + self._hope
            if seat in self._bid:
                overbid = self._bid[seat] - NERVE - points
                weight *= 0.03 + 1 / (1 + math.exp(overbid / 12))
            if seat in self._declined:
                underbid = points - self._declined[seat]
                weight *= 0.15 + 1 / (1 + math.exp(underbid / 15))
        return weight


def likely_hands(view: View, count: int) -> list[Hands]:
    """Samples that agree with the view, resampled by how well the other seats' bids and passes fit them."""
    evidence = _Evidence(view)
    candidates = sample_hands(view, _CANDIDATES * count)
    # Systematic resampling, which repeats a hand only when its weight calls for that.
    running_weight = np.cumsum([evidence.fit(hands) for hands in candidates])
    even_marks = (np.arange(count) + 0.5) * running_weight[-1] / count
    return [candidates[index] for index in np.searchsorted(running_weight, even_marks)]


def defenders(view: View) -> list[int]:
    """Clockwise from the declarer, as they are given cards."""
    seats = set(view.active) - {view.declarer}
    return sorted(seats, key=lambda seat: (seat - view.declarer) % view.seats)
