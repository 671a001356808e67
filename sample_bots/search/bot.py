"""Samples the hidden cards, solves each sample, and plays to the match score."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import auction
import numpy as np
import solver
from positions import Hands, code, likely_hands, mask, position
from solver import Ints
from worth import Floats, after_bomb, after_play, chance, worth

from arena.sdk import Bot, Card, Kind, Move, Phase, Rules, View, beats, marriages, play_match, run, unplayed_cards

PASS, BOMB, KEEP, REDEAL, CLAIM, AGREE, OBJECT = map(
    Move.parse, ["pass", "bomb", "keep", "redeal", "claim", "agree", "object"]
)
NODES_A_SAMPLE = 40_000  # a decision stops sampling once it has spent this many for each sample asked
EXACT_CARDS = 9  # larger hands, which only two seats have, are solved more coarsely
# Open cards help the defence more than the declarer: in play it takes about this much more, give or take the doubt.
EDGE, DOUBT = 8, 9
# The solver assumes that all the others play against this seat, but each scores for itself. So its verdict is
# mixed with that of playouts in which they do, which are cheap enough to run on several times the samples.
TRUST, PLAYOUTS = 0.4, 3
ANY_MOVE, TABLE = np.array([-1]), solver.new_table()


class Search(Bot):
    samples = 16

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        deciders = {
            Phase.AUCTION: self.bid,
            Phase.EXCHANGE: self.exchange,
            Phase.FOUR_NINES: self.four_nines,
            Phase.FINAL_RAISE: self.final_raise,
            Phase.TRICKS: self.play,
        }
        return deciders.get(view.phase, vote)(view)

    def worlds(self, view: View, share: float = 1) -> Iterator[Hands]:
        """Effort is counted in samples and nodes, never in time, so that a decision always comes out the same."""
        TABLE[:] = 0  # what is left there would change the count of nodes
        for hands in likely_hands(view, max(1, round(self.samples * share))):
            yield hands
            if solver.nodes(TABLE) > NODES_A_SAMPLE * self.samples:
                return

    def bid(self, view: View) -> Move:
        return auction.bid(view, self.samples)

    def exchange(self, view: View) -> Move:
        gifts = {move.card: move for move in view.legal if move.card}
        first = next(iter(gifts.values())).to
        receivers = [
            seat for seat in defenders(view, view.seat) if seat == first or BOMB in view.legal or len(view.hand) == 10
        ]
        spare = sorted(view.hand, key=lambda card: auction.usefulness(mask(view.hand), card - 1))
        plans = list(combinations(spare[:4], len(receivers)))
        limits = (view.contract - 40, view.contract + (150 if view.rules.final_raise else 25))
        amounts = np.arange(view.contract, view.contract + (150 if view.rules.final_raise else 1), 10)

        def after(hands: Hands) -> list[Hands]:
            return [given(hands, view.seat, dict(zip(receivers, plan, strict=True))) for plan in plans]

        solved = [
            [points(view, each, view.seat, view.seat, *limits) for each in after(hands)]
            for hands in self.worlds(view, 0.5)
        ]
        worlds = likely_hands(view, 2 * PLAYOUTS * self.samples)
        played = [[solver.play_out(position(view, each, view.seat), -1) for each in after(hands)] for hands in worlds]
        outcomes = TRUST / 2 * as_declarer(view, amounts, np.array(solved)[:, :, None]).mean(axis=0)
        outcomes = (
            outcomes + (1 - TRUST / 2) * played_out(view, amounts, np.array(played)[:, :, None]).mean(axis=0)
        ).max(axis=1)
        return (
            BOMB
            if BOMB in view.legal and after_bomb(view, view.seat) > outcomes.max()
            else gifts[plans[int(outcomes.argmax())][0]]
        )

    def final_raise(self, view: View) -> Move:
        taken = np.array([points(view, hands, view.seat, view.seat, view.contract, 400) for hands in self.worlds(view)])
        return view.legal[
            int(as_declarer(view, np.array([move.amount for move in view.legal]), taken[:, None]).mean(axis=0).argmax())
        ]

    def four_nines(self, view: View) -> Move:
        if view.seat == view.declarer:
            taken = [points(view, hands, view.seat, view.seat, 0, 300) for hands in self.worlds(view)]
            playing = as_declarer(view, view.contract, np.array(taken))
        else:
            playing = as_defender(view, list(self.worlds(view, 0.25)))
        return KEEP if playing.mean() > worth(view, [0] * view.seats) else REDEAL

    def play(self, view: View) -> Move:
        if CLAIM in view.legal and not view.trick and not marriages(view.hand):
            others = unplayed_cards(view)
            if not any(beats(other, card, view.trump) for other in others for card in view.hand):
                return CLAIM
        moves = [move for move in view.legal if move.card]
        if len(moves) == 1:
            return moves[0]
        codes, me, declarer = (
            np.array(list(map(code, moves))),
            view.active.index(view.seat),
            view.active.index(view.declarer),
        )
        short, doubt, grain = view.contract - view.points[view.declarer], 1 + len(view.hand) / 2, coarseness(view.hand)
        own, theirs = [], []
        for hands in self.worlds(view):
            start = position(view, hands, view.seat)
            own.append(solver.solve(start, codes, me, 0, 260, grain, TABLE))
            if me != declarer:  # the other defender is no partner: it is assumed to help only in beating the contract
                theirs.append(
                    solver.solve(start, codes, declarer, short - 1, short, 0, TABLE) if short > 0 else codes * 0
                )
        taken = view.points[view.seat] + np.array(own)
        if me == declarer:
            rest = {
                seat: view.points[seat] - (taken - taken.max()) / (len(view.active) - 1)
                for seat in defenders(view, view.seat)
            }
            outcomes = after_play(view, view.seat, view.contract, chance(taken - view.contract + doubt, doubt), rest)
        else:
            rest = {seat: view.points[seat] for seat in defenders(view, view.declarer)} | {view.seat: taken}
            outcomes = after_play(view, view.declarer, view.contract, 0.15 + 0.8 * (np.array(theirs) >= short), rest)
        starts = [position(view, hands, view.seat) for hands in likely_hands(view, PLAYOUTS * self.samples)]
        played = np.array([[solver.play_out(start, move) for move in codes] for start in starts])
        outcomes = TRUST * outcomes.mean(axis=0) + (1 - TRUST) * played_out(view, view.contract, played).mean(axis=0)
        # Between equals, marry; or else keep the better card.
        habit = [1 if move.kind is Kind.MARRY else -move.card.points / 20 for move in moves if move.card]
        return moves[int((outcomes + 1e-7 * np.array(habit)).argmax())]


def vote(view: View) -> Move:
    """The claimant's hand is shown, so every card is known: agree only if it takes every trick against any defence."""
    start = position(view, likely_hands(view, 1)[0], view.declarer)
    start[solver.BY_TRICKS], tricks = True, len(view.shown)
    return (
        AGREE
        if solver.solve(start, ANY_MOVE, view.active.index(view.declarer), tricks - 1, tricks, 0, TABLE)[0] == tricks
        else OBJECT
    )


def coarseness(hand: Sequence[Card]) -> int:
    return 12 if len(hand) > EXACT_CARDS else 3 if len(hand) > 6 else 0


def points(view: View, hands: Hands, declarer: int, seat: int, least: int, most: int) -> int:
    """What `seat` takes in the whole deal, to within a few points."""
    start, grain = position(view, hands, declarer), coarseness(hands[seat]) + 4
    return (
        int(solver.solve(start, ANY_MOVE, view.active.index(seat), max(least, 0), most, grain, TABLE)[0]) + grain // 3
    )


def as_declarer(view: View, contract: Any, taken: Ints) -> Floats:
    rest = np.clip(150 - 0.6 * taken, 15, 130) / (len(view.active) - 1)  # about what each defender is left
    made = chance(taken + EDGE - contract, DOUBT)
    return after_play(view, view.seat, contract, made, dict.fromkeys(defenders(view, view.seat), rest))


def played_out(view: View, contract: Any, points: Ints) -> Floats:
    """`points` ends in an axis of players, and holds what each takes from now on."""
    taken = {seat: view.points[seat] + points[..., player] for player, seat in enumerate(view.active)}
    doubt = 0.5 + len(view.hand) / 2
    return after_play(view, view.declarer, contract, chance(taken[view.declarer] - contract + 0.5, doubt), taken)


def as_defender(view: View, worlds: list[Hands]) -> Floats:
    """Against the seat that now holds the contract."""
    declarer, contract = view.declarer, view.contract
    own = np.array([points(view, hands, declarer, view.seat, 0, 220) for hands in worlds]) + 2 * EDGE
    theirs = np.array([points(view, hands, declarer, declarer, contract - 30, contract + 20) for hands in worlds])
    rest = dict.fromkeys(defenders(view, declarer), 35) | {view.seat: own}
    return after_play(view, declarer, contract, chance(theirs + EDGE - contract, DOUBT), rest)


def defenders(view: View, declarer: int) -> list[int]:
    """Clockwise from the declarer, as they are given cards."""
    return sorted(set(view.active) - {declarer}, key=lambda seat: (seat - declarer) % view.seats)


def given(hands: Hands, declarer: int, gifts: dict[int, Card]) -> Hands:
    after = [[*hand, gifts[seat]] if seat in gifts else list(hand) for seat, hand in enumerate(hands)]
    after[declarer] = [card for card in hands[declarer] if card not in gifts.values()]
    return after


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument(
        "--samples", type=int, default=Search.samples, help="deals solved for a card; time grows in step"
    )
    wanted, Search.samples = max(1, flags.parse_args().samples), 1
    play_match([Search] * 3, Rules.of(deal_limit=1, bombs=False))  # so that numba compiles now, not during a move
    Search.samples = wanted
    run(Search)
