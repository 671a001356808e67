"""One deal, from the auction to its scores."""

from collections.abc import Sequence
from copy import copy

from arena.game.cards import DECK, NINES, Card, Suit, cards_of, married, mask_of, selector
from arena.game.moves import (
    AGREE,
    BID,
    BOMB,
    CLAIM,
    CONTRACT,
    GIVE,
    GIVE_UNSEEN,
    HIGHEST_BID,
    KEEP,
    MARRY,
    OBJECT,
    OPENING_BID,
    PASS,
    PLAY,
    REDEAL,
    TURNS,
    Kind,
    Move,
    Turn,
)
from arena.game.sheet import Sheet
from arena.game.tricks import BEATERS, permitted
from arena.game.view import Phase, View

HIGHEST_WITHOUT_MARRIAGE = 120
# Reading a member from its enum is slow, and these are read for every move.
_, AUCTION, EXCHANGE, FOUR_NINES, FINAL_RAISE, TRICKS, VOTE, OVER = Phase
_MARRY = Kind.MARRY
_plays = selector(list(PLAY.values()))
_BIDS, _CONTRACTS = tuple(BID.values()), tuple(CONTRACT.values())


class IllegalMove(ValueError):
    """A move that the rules do not allow now. The message shows the position."""


class Deal:
    """A deal with every card known. Step it with `waiting`, `legal` and `apply`; `copy` branches it."""

    def __init__(self, sheet: Sheet, hands: Sequence[Sequence[Card]], talon: Sequence[Card]) -> None:
        self.sheet, self.rules = sheet, sheet.rules
        self._hands = [mask_of(hand) for hand in hands]
        self.dealt = tuple(map(cards_of, self._hands))
        self.talon = tuple(sorted(talon))
        self.phase = AUCTION
        self.declarer, self.contract = sheet.active[0], OPENING_BID
        self.trump: Suit | None = None
        self.trick: tuple[Card, ...] = ()
        self.points = (0,) * len(hands)
        self.scores: tuple[int, ...] | None = None  # set when the deal is over
        self.turns: list[Turn] = [TURNS[self.declarer][BID[OPENING_BID]]]
        self.waiting: tuple[int, ...] = ()  # who is to move: two seats in a vote, none when over
        self._legal: tuple[Move, ...] = ()
        self._passed: tuple[int, ...] = ()
        # By seat, the history as it saw it up to the last private move. All that follows is public.
        self._seen: tuple[tuple[Turn, ...], ...] = ((),) * len(hands)
        self._public_from = 0
        self._votes: tuple[Turn, ...] = ()  # held back until all are in
        self._claimed = False
        self._may_marry = self.rules.first_lead_marriage
        self._head, self._head_seat = DECK[0], 0  # the card that heads `trick`, and whose it is
        active = sheet.active
        self._after = dict(zip(active, active[1:] + active[:1], strict=True))  # the next active seat clockwise
        self._ask_bid(active[1])

    def copy(self) -> "Deal":
        twin = copy(self)
        twin._hands, twin.turns = self._hands.copy(), self.turns.copy()
        return twin

    def hand(self, seat: int) -> tuple[Card, ...]:
        return cards_of(self._hands[seat])

    def legal(self, seat: int) -> tuple[Move, ...]:
        return self._legal if seat in self.waiting else ()

    def view(self, seat: int, seed: int = 0) -> View:
        """All that `seat` may know. Nothing else about a deal reaches a player."""
        phase, declarer, to_move = self.phase, self.declarer, seat in self.waiting
        if phase is FOUR_NINES and not to_move:
            phase = FINAL_RAISE if self.rules.final_raise else TRICKS
        sees_talon = phase is not AUCTION and (seat == declarer or self.rules.show_talon)
        return View(
            self.sheet,
            seat,
            phase,
            declarer,
            self.contract,
            self.trump,
            cards_of(self._hands[seat]),
            self.talon if sees_talon else (),
            cards_of(self._hands[declarer]) if self._claimed else (),
            self.trick,
            self.points,
            self._legal if to_move else (),
            self._seen[seat] + tuple(self.turns[self._public_from :]),
            seed,
        )

    def apply(self, seat: int, move: Move) -> None:
        if seat not in self.waiting or move not in self._legal:
            raise IllegalMove(f"seat {seat} may not make the move '{move}' here:\n{self.view(seat)}")
        phase = self.phase
        if phase is VOTE:
            self._vote(seat, move)
            return
        self.turns.append(TURNS[seat][move])
        if phase is TRICKS:
            if move.card is None:
                self._claim()
            else:
                self._play(seat, move.card, move.kind is _MARRY)
        elif phase is AUCTION:
            self._bid(seat, move)
        elif move is BOMB:
            self._end(self.sheet.bomb_scores(seat))
        elif move is REDEAL:
            self._end((0,) * len(self.points))
        elif phase is FINAL_RAISE:
            self.contract = move.amount
            self._ask_lead(seat)
        else:
            self._keep_private(seat, move)
            if move is KEEP:
                self._ask_raise()
            else:
                self._give(move)

    def _keep_private(self, mover: int, move: Move) -> None:
        """Others see that a card was given, but not which; of a keep they see nothing."""
        *public, turn = self.turns[self._public_from :]
        rumour = () if move.to is None else (TURNS[mover][GIVE_UNSEEN[move.to]],)
        self._seen = tuple(
            [
                (*seen, *public, *((turn,) if seat in (mover, move.to) else rumour))
                for seat, seen in enumerate(self._seen)
            ]
        )
        self._public_from = len(self.turns)

    def _ask(self, phase: Phase, seat: int, legal: tuple[Move, ...]) -> None:
        self.phase, self.waiting, self._legal = phase, (seat,), legal

    def _raises(self, moves: tuple[Move, ...], seat: int) -> tuple[Move, ...]:
        """Of `moves`, which run from 100 in fives, those above the contract that the seat may name."""
        capped = self.rules.high_bid_needs_marriage and not married(self._hands[seat])
        top, stride = HIGHEST_WITHOUT_MARRIAGE if capped else HIGHEST_BID, self.rules.bid_step // 5
        return moves[(self.contract - OPENING_BID) // 5 + stride : (top - OPENING_BID) // 5 + 1 : stride]

    def _ask_bid(self, seat: int) -> None:
        self._ask(AUCTION, seat, (PASS, *self._raises(_BIDS, seat)))

    def _bid(self, seat: int, move: Move) -> None:
        if move is PASS:
            self._passed += (seat,)
        else:
            self.declarer, self.contract = seat, move.amount
        after = self._after
        if len(self._passed) < len(after) - 1:
            self._ask_bid(after[after[seat]] if after[seat] in self._passed else after[seat])
        else:
            self._hands[self.declarer] |= mask_of(self.talon)
            self._ask_give(after[self.declarer], (BOMB,) if self.rules.bombs else ())

    def _ask_give(self, to: int, others: tuple[Move, ...] = ()) -> None:
        self._ask(EXCHANGE, self.declarer, (*map(GIVE[to].__getitem__, self.hand(self.declarer)), *others))

    def _give(self, move: Move) -> None:
        assert move.card is not None and move.to is not None
        self._hands[self.declarer] ^= move.card.bit
        self._hands[move.to] |= move.card.bit
        if (following := self._after[move.to]) != self.declarer:
            self._ask_give(following)
        elif self.rules.four_nines and (seats := [s for s, hand in enumerate(self._hands) if hand & NINES == NINES]):
            self._ask(FOUR_NINES, seats[0], (KEEP, REDEAL))
        else:
            self._ask_raise()

    def _ask_raise(self) -> None:
        if self.rules.final_raise:
            self._ask(FINAL_RAISE, self.declarer, (CONTRACT[self.contract], *self._raises(_CONTRACTS, self.declarer)))
        else:
            self._ask_lead(self.declarer)

    def _ask_lead(self, seat: int) -> None:
        hand = self._hands[seat]
        legal = _plays(hand)
        if self._may_marry and (pairs := married(hand)):
            legal += tuple(map(MARRY.__getitem__, cards_of(pairs)))
        self._ask_card(seat, legal)

    def _ask_follow(self, seat: int) -> None:
        cards = permitted(self._hands[seat], self.trick[0], self._head, self.trump, self.rules.must_beat)
        self._ask_card(seat, _plays(cards))

    def _ask_card(self, seat: int, legal: tuple[Move, ...]) -> None:
        if seat == self.declarer and self.rules.claims and not self._claimed and self._hands[seat].bit_count() > 1:
            legal += (CLAIM,)
        self.phase, self.waiting, self._legal = TRICKS, (seat,), legal

    def _play(self, seat: int, card: Card, marry: bool) -> None:
        self._hands[seat] ^= card.bit
        if marry:
            self.trump = card.suit
            self._gain(seat, card.suit.marriage)
        if not self.trick or card.bit & BEATERS[self.trump][self._head]:
            self._head, self._head_seat = card, seat
        self.trick = trick = (*self.trick, card)
        after = self._after
        if len(trick) < len(after):
            self._ask_follow(after[seat])
            return
        taken = 0
        for won in trick:
            taken += won.points
        self._gain(self._head_seat, taken)
        self.trick, self._may_marry = (), True
        if self._hands[seat]:
            self._ask_lead(self._head_seat)
        else:
            self._end(self.sheet.played_scores(self.declarer, self.contract, self.points))

    def _gain(self, seat: int, gain: int) -> None:
        points = list(self.points)
        points[seat] += gain
        self.points = tuple(points)

    def _claim(self) -> None:
        self._claimed = True
        self.phase, self.waiting, self._legal = VOTE, self.sheet.defenders(self.declarer), (AGREE, OBJECT)

    def _vote(self, seat: int, move: Move) -> None:
        self._votes += (TURNS[seat][move],)
        self.waiting = tuple(voter for voter in self.waiting if voter != seat)
        if self.waiting:
            return
        defenders = self.sheet.defenders(self.declarer)
        self.turns += sorted(self._votes, key=lambda vote: defenders.index(vote.seat))
        if all(vote.move is AGREE for vote in self._votes):
            rest = self.trick + cards_of(sum(self._hands))
            self._gain(self.declarer, sum(card.points for card in rest))
            self._end(self.sheet.played_scores(self.declarer, self.contract, self.points))
        elif self.trick:
            self._ask_follow(self.declarer)
        else:
            self._ask_lead(self.declarer)

    def _end(self, scores: tuple[int, ...]) -> None:
        self.phase, self.waiting, self._legal, self.scores = OVER, (), (), scores
