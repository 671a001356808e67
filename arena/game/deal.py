"""One deal, from the auction to its scores."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache

from arena.game.bidding import bids, contracts
from arena.game.cards import NINES, SUIT_MASK, Card, Suit, cards_of, married, mask_of, selector, subsets_of
from arena.game.layout import dealt_aside
from arena.game.moves import (
    AGREE,
    AUDIENCE,
    BID,
    BOMB,
    CLAIM,
    DISCARD,
    GIVE,
    KEEP,
    KNOWN_TURNS,
    MARRY,
    OBJECT,
    OPENING_BID,
    PASS,
    PLAY,
    REDEAL,
    TURNS,
    Audience,
    Kind,
    Move,
    Turn,
)
from arena.game.outcome import DealOutcome, Ending
from arena.game.sheet import Sheet
from arena.game.tricks import BEATERS, permitted
from arena.game.view import Phase, View

# Reading a member from its enum takes 15 times as long as reading a global, and these are read for every move.
AUCTION = Phase.AUCTION
EXCHANGE = Phase.EXCHANGE
FOUR_NINES = Phase.FOUR_NINES
FINAL_RAISE = Phase.FINAL_RAISE
TRICKS = Phase.TRICKS
VOTE = Phase.VOTE
OVER = Phase.OVER
_EVERYONE = Audience.EVERYONE
_FACE_DOWN = Audience.FACE_DOWN
_SEALED = Audience.SEALED
_MARRY = Kind.MARRY
_blank = object.__new__

_plays = selector(list(PLAY.values()))  # from a mask to the moves that play its cards
_gives = [selector(list(gives.values())) for gives in GIVE]  # likewise, by receiver
_discards = selector(list(DISCARD.values()))
# The same as `_plays`, for the sets of cards of one suit. Most seats that follow have such a set to choose from.
_FEW_PLAYS = {mask: _plays(mask) for suit in Suit for mask in subsets_of(SUIT_MASK[suit])}


class IllegalMove(ValueError):
    """A move that the rules do not allow now. The message shows the position."""


class Deal:
    """A deal with every card known. Step it with `waiting`, `legal` and `apply`; `copy` branches it."""

    def __init__(self, sheet: Sheet, hands: Sequence[Sequence[Card]], talon: Sequence[Card]) -> None:
        active = sheet.active
        self.sheet = sheet
        self.rules = sheet.rules
        self._hands = [mask_of(hand) for hand in hands]
        self.dealt = tuple(map(cards_of, self._hands))
        self.talon = tuple(sorted(talon))
        # The talon that is not taken, and then the discards. They go with the last trick.
        self.aside = dealt_aside(hands, talon) if sheet.layout.discards else ()
        self._left_of = _left_neighbours(active)

        self.phase = AUCTION
        self.waiting: tuple[int, ...] = ()  # who is to move: two seats in a vote, none when over
        self._legal: tuple[Move, ...] = ()
        self.declarer = active[0]
        self.contract = OPENING_BID
        self._passed: tuple[int, ...] = ()

        self.trump: Suit | None = None
        self.trick: tuple[Card, ...] = ()
        self._head_seat = 0  # whose card heads `trick`
        self._to_beat = 0  # a mask of the cards that would take the lead from it
        self._trick_winners: tuple[int, ...] = ()
        self._marriages: tuple[Turn, ...] = ()
        self._hand_shown = False  # by a claim
        self.points = (0,) * len(hands)

        self.turns: list[Turn] = [TURNS[self.declarer][BID[OPENING_BID].number]]
        # By seat, the history as it saw it up to the last private move. The turns from `_public_from` on are public.
        self._seen: tuple[tuple[Turn, ...], ...] = ((),) * len(hands)
        self._public_from = 0
        self._sealed: tuple[Turn, ...] = ()  # votes that are not yet in `turns`

        # These are set when the deal is over.
        self.outcome: DealOutcome | None = None
        self.next_sheet: Sheet | None = None
        self.scores: tuple[int, ...] | None = None
        self._ask_bid(active[1])

    def copy(self) -> "Deal":
        twin = copy(self)
        twin._hands = self._hands.copy()
        twin.turns = self.turns.copy()
        return twin

    def hand(self, seat: int) -> tuple[Card, ...]:
        return cards_of(self._hands[seat])

    def legal(self, seat: int) -> tuple[Move, ...]:
        return self._legal if seat in self.waiting else ()

    # What a seat may know. Nothing else about a deal reaches a player.

    def view(self, seat: int, seed: int = 0) -> View:
        """All that `seat` may know."""
        phase = self.phase
        to_move = seat in self.waiting
        if phase is FOUR_NINES and not to_move:
            phase = FINAL_RAISE if self.rules.final_raise else TRICKS
        sees_talon = phase is not AUCTION and (seat == self.declarer or self.rules.show_talon)

        view = _blank(View)  # filling it in by name takes a third of the time of keyword arguments
        view.sheet = self.sheet
        view.seat = seat
        view.phase = phase
        view.declarer = self.declarer
        view.contract = self.contract
        view.trump = self.trump
        view.hand = cards_of(self._hands[seat])
        view.talon = self.talon if sees_talon else ()
        view.shown = cards_of(self._hands[self.declarer]) if self._hand_shown else ()
        view.trick = self.trick
        view.points = self.points
        view.legal = self._legal if to_move else ()
        view.history = self._seen[seat] + tuple(self.turns[self._public_from :])
        view.seed = seed
        view._rng = None
        return view

    def waiting_seen_by(self, seat: int) -> tuple[int, ...]:
        """Who is to move, as far as `seat` may know: not who has voted already, nor that another holds four nines."""
        if self.phase is VOTE:
            return self.sheet.defenders(self.declarer)
        if self.phase is FOUR_NINES and seat not in self.waiting:
            return (self.declarer,)
        return self.waiting

    def turns_so_far(self) -> list[Turn]:
        """With a vote that is still sealed, which no seat may be shown."""
        return [*self.turns, *self._sealed] if self.phase is VOTE else self.turns

    def _record_private(self, turn: Turn, audience: Audience) -> None:
        if audience is _SEALED:
            self._record_sealed(turn)
            return
        seen_by_others = (_face_down(turn.number),) if audience is _FACE_DOWN else ()
        public = tuple(self.turns[self._public_from :])
        histories = []
        for seat, seen in enumerate(self._seen):
            takes_part = seat == turn.seat or seat == turn.move.to
            histories.append(seen + public + ((turn,) if takes_part else seen_by_others))
        self._seen = tuple(histories)
        self.turns.append(turn)
        self._public_from = len(self.turns)

    def _record_sealed(self, turn: Turn) -> None:
        """Once all are in, they appear clockwise from the declarer, so that not even their order tells anything."""
        self._sealed += (turn,)
        self.waiting = tuple(seat for seat in self.waiting if seat != turn.seat)
        if not self.waiting:
            defenders = self.sheet.defenders(self.declarer)
            self.turns += sorted(self._sealed, key=lambda sealed: defenders.index(sealed.seat))

    # Making moves

    def apply(self, seat: int, move: Move) -> None:
        if seat not in self.waiting or move not in self._legal:
            raise IllegalMove(f"seat {seat} may not make the move '{move}' here:\n{self.view(seat)}")
        turn = TURNS[seat][move.number]
        audience = AUDIENCE[move.kind]
        if audience is _EVERYONE:
            self.turns.append(turn)
        else:
            self._record_private(turn, audience)

        phase = self.phase
        if phase is TRICKS:
            if move.card is None:
                self._claim()
            else:
                self._play(seat, move.card, marry=move.kind is _MARRY)
        elif phase is AUCTION:
            self._bid(seat, move)
        elif phase is VOTE:
            if not self.waiting:
                self._count_votes()
        elif phase is FINAL_RAISE:
            self.contract = move.amount
            self._ask_lead(seat)
        elif move is BOMB:
            self._end(Ending.BOMBED)
        elif move is REDEAL:
            self._end(Ending.REDEALT)
        elif move is KEEP:
            self._ask_raise()
        elif move.kind is Kind.DISCARD:
            self._discard(move)
        else:
            self._give(move)

    def _ask(self, phase: Phase, seat: int, legal: tuple[Move, ...]) -> None:
        self.phase = phase
        self.waiting = (seat,)
        self._legal = legal

    # The auction and the exchange

    def _ask_bid(self, seat: int) -> None:
        self._ask(AUCTION, seat, bids(self._hands[seat], self.contract, self.rules))

    def _bid(self, seat: int, move: Move) -> None:
        if move is PASS:
            self._passed += (seat,)
        else:
            self.declarer = seat
            self.contract = move.amount
        still_bidding = len(self._left_of) - len(self._passed)
        if still_bidding == 1:
            self._take_talon()
            return
        bidder = self._left_of[seat]
        if bidder in self._passed:
            bidder = self._left_of[bidder]
        self._ask_bid(bidder)

    def _take_talon(self) -> None:
        self._hands[self.declarer] |= mask_of(self.talon)
        if self.sheet.layout.discards:
            self._ask_discard()
        else:
            self._ask_give(to=self._left_of[self.declarer])
        if self.sheet.may_bomb(self.declarer):
            self._legal += (BOMB,)

    def _ask_discard(self) -> None:
        self._ask(EXCHANGE, self.declarer, _discards(self._hands[self.declarer]))

    def _discard(self, move: Move) -> None:
        assert move.card is not None
        self._hands[self.declarer] ^= move.card.bit
        self.aside += (move.card,)
        if self._hands[self.declarer].bit_count() > self.sheet.layout.hand_size:
            self._ask_discard()
        else:
            self._ask_four_nines()

    def _ask_give(self, to: int) -> None:
        self._ask(EXCHANGE, self.declarer, _gives[to](self._hands[self.declarer]))

    def _give(self, move: Move) -> None:
        assert move.card is not None and move.to is not None
        self._hands[self.declarer] ^= move.card.bit
        self._hands[move.to] |= move.card.bit
        following = self._left_of[move.to]
        if following == self.declarer:
            self._ask_four_nines()
        else:
            self._ask_give(to=following)

    def _ask_four_nines(self) -> None:
        if self.rules.four_nines:
            for seat, hand in enumerate(self._hands):
                if hand & NINES == NINES:
                    self._ask(FOUR_NINES, seat, (KEEP, REDEAL))
                    return
        self._ask_raise()

    def _ask_raise(self) -> None:
        if self.rules.final_raise:
            self._ask(FINAL_RAISE, self.declarer, contracts(self._hands[self.declarer], self.contract, self.rules))
        else:
            self._ask_lead(self.declarer)

    # The tricks

    def _ask_lead(self, seat: int) -> None:
        hand = self._hands[seat]
        legal = _plays(hand)
        pairs = married(hand)
        if pairs and (self._trick_winners or self.rules.first_lead_marriage):
            legal += tuple([MARRY[card] for card in cards_of(pairs)])
        self._ask_card(seat, legal)

    def _ask_follow(self, seat: int) -> None:
        must_play = self._to_beat if self.rules.must_beat else 0
        cards = permitted(self._hands[seat], SUIT_MASK[self.trick[0].suit], SUIT_MASK[self.trump], must_play)
        self._ask_card(seat, _FEW_PLAYS.get(cards) or _plays(cards))

    def _ask_card(self, seat: int, legal: tuple[Move, ...]) -> None:
        may_claim = seat == self.declarer and self.rules.claims and not self._hand_shown
        if may_claim and self._hands[seat].bit_count() > 1:
            legal += (CLAIM,)
        self.phase = TRICKS
        self.waiting = (seat,)
        self._legal = legal

    def _play(self, seat: int, card: Card, marry: bool) -> None:
        bit = card.bit
        self._hands[seat] ^= bit
        if marry:
            self.trump = card.suit
            self._marriages += (self.turns[-1],)
            self._gain(seat, card.suit.marriage)
        if not self.trick or bit & self._to_beat:
            self._head_seat = seat
            self._to_beat = BEATERS[self.trump][card]
        self.trick += (card,)
        if len(self.trick) < len(self._left_of):
            self._ask_follow(self._left_of[seat])
            return
        trick = self.trick
        self.trick = ()
        if self._hands[seat]:
            self._take(self._head_seat, trick)
            self._ask_lead(self._head_seat)
        else:
            self._take(self._head_seat, trick + self.aside)
            self._end_play(claimed=False)

    def _take(self, seat: int, cards: tuple[Card, ...]) -> None:
        points = 0
        for card in cards:
            points += card.points
        self._gain(seat, points)
        self._trick_winners += (seat,)

    def _gain(self, seat: int, gain: int) -> None:
        points = list(self.points)
        points[seat] += gain
        self.points = tuple(points)

    def _claim(self) -> None:
        self._hand_shown = True
        self.phase = VOTE
        self.waiting = self.sheet.defenders(self.declarer)
        self._legal = (AGREE, OBJECT)

    def _count_votes(self) -> None:
        if all(vote.move is AGREE for vote in self._sealed):
            still_held = cards_of(sum(self._hands))
            self._take(self.declarer, self.trick + still_held + self.aside)
            self._end_play(claimed=True)
        elif self.trick:
            self._ask_follow(self.declarer)
        else:
            self._ask_lead(self.declarer)

    # The end

    def _end_play(self, claimed: bool) -> None:
        self._end(Ending.of_contract(self.contract, self.points[self.declarer]), claimed)

    def _end(self, ending: Ending, claimed: bool = False) -> None:
        self.phase = OVER
        self.waiting = ()
        self._legal = ()
        self.outcome = DealOutcome(
            ending=ending,
            declarer=self.declarer,
            contract=self.contract,
            points=self.points,
            claimed=claimed,
            trick_winners=self._trick_winners,
            marriages=self._marriages,
            talon=self.talon,
        )
        self.next_sheet = self.sheet.after(self.outcome)
        self.scores = self.sheet.scores_up_to(self.next_sheet)


@cache
def _left_neighbours(active: tuple[int, ...]) -> dict[int, int]:
    """For each seat that holds cards, the next one clockwise."""
    return dict(zip(active, active[1:] + active[:1], strict=True))


@cache
def _face_down(turn_number: int) -> Turn:
    seat, move = KNOWN_TURNS[turn_number]
    return Turn(seat, replace(move, card=None))
