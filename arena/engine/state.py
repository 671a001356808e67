"""A match in the middle of a deal, as one flat record."""

import numpy as np

from arena.engine.cards import ALL_CARDS, NO_SUIT
from arena.engine.compiling import Record, inner
from arena.engine.luck import some_cards
from arena.game.moves import MAX_SEATS, OPENING_BID
from arena.game.rules import SWITCHES, Rules
from arena.game.sheet import Sheet
from arena.game.view import Phase

# Those that the engine plays by. Another is refused if it is on, so a new rule need not be added here.
KNOWN_SWITCHES = (
    *("target", "bid_step", "high_bid_needs_marriage", "show_talon", "bombs", "four_nines", "final_raise"),
    *("first_lead_marriage", "must_beat", "claims", "round_to", "declarer_wins_first", "deal_limit"),
    *("marriages_cap_bids", "two_talons", "lock", "sitter_ace", "barrel", "bolts", "rospisat", "reset_555"),
)
_LAYOUT = ("seats", "players", "hand_size", "talon_size", "discards")
_NUMBERS = (
    *("deal", "dealer", "is_over"),  # of the match
    *("phase", "mover", "declarer", "contract", "ending"),
    *("talon", "aside", "discarded"),  # cards; `aside` is the talon that is not taken
    "passed",  # a mask of seats
    "exchanged",  # how many cards the declarer has parted with
    "raised_to",  # by the final raise, if that went above the bid
    *("trump", "led", "head", "head_seat"),  # a suit, two cards and a seat
    "table",  # the cards of the trick
    "declared",  # the kings and queens of the marriages so far
    "have_tricks",  # a mask of seats
    *("is_shown", "voters", "is_objected"),  # after a claim; `voters` are the seats that have yet to vote
)
_BY_SEAT = (
    *("totals", "bombs_used", "bolts_held", "tries"),  # the sheet
    *("hands", "played", "gifts"),  # cards
    "lacks",  # the cards that play has shown it not to hold
    *("highest_bid", "points", "scores"),
)
STATE = np.dtype(
    [(name, np.int64) for name in (*KNOWN_SWITCHES, *_LAYOUT, *_NUMBERS)]
    + [(name, np.int64, (MAX_SEATS,)) for name in _BY_SEAT]
)

AUCTION = int(Phase.AUCTION)
EXCHANGE = int(Phase.EXCHANGE)
FOUR_NINES = int(Phase.FOUR_NINES)
FINAL_RAISE = int(Phase.FINAL_RAISE)
TRICKS = int(Phase.TRICKS)
VOTE = int(Phase.VOTE)
OVER = int(Phase.OVER)
PLAYED_OUT, BOMBED, REDEALT = range(3)  # a deal's `ending`


def check_known(rules: Rules) -> None:
    if unknown := [name for name in SWITCHES if name not in KNOWN_SWITCHES and getattr(rules, name)]:
        raise ValueError(f"the compiled engine does not know the switch {', '.join(unknown)}; `Deal` does")


def states_on(sheet: Sheet, count: int = 1) -> Record:
    """An array of them, in which the cards are still to be dealt."""
    check_known(sheet.rules)
    switches = [getattr(sheet.rules, name) for name in KNOWN_SWITCHES]
    states = np.zeros(1, STATE)
    numbers = [*switches, *sheet.layout, sheet.deal, sheet.dealer]
    states.view(np.int64)[: len(numbers)] = numbers
    for name, by_seat in zip(_BY_SEAT, zip(*sheet.seats, strict=True), strict=False):
        states[name][0, : len(by_seat)] = by_seat
    return states.repeat(count) if count > 1 else states


@inner
def is_active(state: Record, seat: int) -> bool:
    return bool(state.seats == state.players or seat != state.dealer)


@inner
def left_of(state: Record, seat: int) -> int:
    """The next seat that holds cards."""
    left = seat + 1 if seat + 1 < state.seats else 0
    if not is_active(state, left):
        left = left + 1 if left + 1 < state.seats else 0
    return left


@inner
def is_locked(state: Record, seat: int) -> bool:
    return bool(0 < state.lock <= state.totals[seat] < state.target)


@inner
def is_on_barrel(state: Record, seat: int) -> bool:
    return bool(0 < state.barrel == state.totals[seat] < state.target)


@inner
def begin_deal(state: Record) -> None:
    """With the cards that are in `hands` and `talon`."""
    state.aside = ALL_CARDS & ~state.talon
    for seat in range(MAX_SEATS):
        state.aside &= ~state.hands[seat]
        state.played[seat] = state.gifts[seat] = state.lacks[seat] = 0
        state.highest_bid[seat] = state.points[seat] = 0
    state.discarded = state.passed = state.exchanged = state.raised_to = 0
    state.table = state.declared = state.have_tricks = state.is_shown = state.voters = state.is_objected = 0
    state.trump = NO_SUIT
    state.phase = AUCTION
    state.declarer = left_of(state, state.dealer)
    state.contract = state.highest_bid[state.declarer] = OPENING_BID
    state.mover = left_of(state, state.declarer)


@inner
def shuffle_and_deal(state: Record, luck: Record) -> None:
    deck = ALL_CARDS
    for seat in range(state.seats):
        state.hands[seat] = some_cards(luck, deck, state.hand_size) if is_active(state, seat) else 0
        deck &= ~state.hands[seat]
    state.talon = some_cards(luck, deck, state.talon_size)
    begin_deal(state)


@inner
def next_deal(state: Record, luck: Record) -> None:
    """After a deal is over. If the match is over too, another begins."""
    if state.is_over:
        state.is_over = state.dealer = 0
        state.deal = 1
        for seat in range(MAX_SEATS):
            state.totals[seat] = state.bombs_used[seat] = state.bolts_held[seat] = state.tries[seat] = 0
    else:
        state.deal += 1
        if state.ending != REDEALT:
            state.dealer = (state.dealer + 1) % state.seats
    shuffle_and_deal(state, luck)
