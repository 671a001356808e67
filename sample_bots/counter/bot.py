"""Counts cards and voids, values its hand, and bombs and claims only when it is sound."""

from collections.abc import Sequence

from arena.sdk import (
    Bot,
    Card,
    Kind,
    Move,
    Phase,
    Rank,
    Suit,
    View,
    beats,
    marriages,
    possible_cards,
    run,
    trick_winner,
    unplayed_cards,
)

PASS = Move.parse("pass")
BOMB = Move.parse("bomb")
KEEP = Move.parse("keep")
REDEAL = Move.parse("redeal")
CLAIM = Move.parse("claim")
AGREE = Move.parse("agree")
OBJECT = Move.parse("object")
ACE = Rank.ACE  # in a loop, a global is much quicker to read than an enum's member
MARRY = Kind.MARRY
KING_AND_QUEEN = (Rank.KING, Rank.QUEEN)

# All in points.
TALON = 25  # what the talon adds to a hand's value, on average
RAISE_MARGIN = 15  # kept in hand at the final raise
FREE_BOMB_SHORTFALL = 15  # it bombs a contract that is further out of reach than this
PAID_BOMB_SHORTFALL = 25
EXTRA_TRUMP = 10  # for each card beside a marriage
# By the number of players: what the others add to a trick, and what a hand picks up by luck.
ADDED_TO_TRICK = {2: 3, 3: 7}
LUCK = {2: 20, 3: 5}

Highest = dict[Suit | None, Card]  # of each suit, the highest card that a rival may hold


class Counter(Bot):
    skip_forced_moves = True

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return follow(view) if view.trick else lead(view)
        if view.phase is Phase.AUCTION:
            return bid(view)
        if view.phase is Phase.EXCHANGE:
            return exchange(view)
        if view.phase is Phase.FINAL_RAISE:
            return final_raise(view)
        if view.phase is Phase.FOUR_NINES:
            return four_nines(view)
        return vote(view)


def hand_value(view: View) -> int:
    """The points that the hand should make as declarer: its runs from the ace down, and its marriages."""
    winners: list[Card] = []
    for card in reversed(view.hand):  # each suit from its highest card
        continues_run = winners and card == winners[-1] - 1
        if card.rank is ACE or continues_run:
            winners.append(card)
    players = len(view.active)
    points = LUCK[players]
    for card in winners:
        points += card.points + ADDED_TO_TRICK[players]

    # A marriage needs the lead, and the second needs the lead to come back.
    if winners or view.rules.first_lead_marriage:
        for order, suit in enumerate(reversed(marriages(view.hand)), start=1):
            extra_trumps = [card.suit for card in view.hand].count(suit) - 2
            points += suit.marriage // order + EXTRA_TRUMP * extra_trumps
    return points


def bid(view: View) -> Move:
    lowest_bid = view.legal[1]
    return lowest_bid if lowest_bid.amount <= hand_value(view) + TALON else PASS


def exchange(view: View) -> Move:
    shortfall = view.contract - hand_value(view)
    bearable = PAID_BOMB_SHORTFALL if view.bombs[view.seat] else FREE_BOMB_SHORTFALL
    if BOMB in view.legal and shortfall > bearable:
        return BOMB
    married = marriages(view.hand)

    def loss(card: Card) -> int:
        points = card.points
        if card.suit in married:  # a future trump
            points += 12
        if in_marriage(card, married):
            points += 40
        return points

    gifts = {move.card: move for move in view.legal if move.card}
    return gifts[min(gifts, key=loss)]


def final_raise(view: View) -> Move:
    limit = hand_value(view) - RAISE_MARGIN
    within_reach = [move for move in view.legal if move.amount <= limit]
    return within_reach[-1] if within_reach else view.legal[0]


def four_nines(view: View) -> Move:
    if view.seat == view.declarer and hand_value(view) >= view.contract:
        return KEEP
    return REDEAL


def vote(view: View) -> Move:
    defenders_cards = [card for card in (*view.hand, *unplayed_cards(view)) if card not in view.shown]
    if not view.trick and takes_all(view.shown, defenders_cards, view.trump):
        return AGREE
    return OBJECT


def lead(view: View) -> Move:
    possible = possible_cards(view)
    rivals = [highest_by_suit(possible[seat]) for seat in view.active if seat != view.seat]
    married = marriages(view.hand)
    if CLAIM in view.legal and not married and len(view.hand) > 2:
        rivals_cards = [card for highest in rivals for card in highest.values()]
        if takes_all(view.hand, rivals_cards, view.trump):
            return CLAIM

    free_cards = [card for card in view.hand if not in_marriage(card, married)] if married else view.hand
    winners = [card for card in free_cards if is_safe(card, rivals, card.suit, view.trump)]
    if winners:
        trumps = [card for card in winners if card.suit is view.trump]
        return Move.play(max(trumps or winners, key=lambda card: card.points))
    declarations = [move for move in view.legal if move.kind is MARRY]
    if declarations:
        return declarations[-2]  # the queen of the dearest marriage
    return play_cheapest(view.hand, view)


def follow(view: View) -> Move:
    cards = [move.card for move in view.legal if move.card]
    winning_card = view.trick[trick_winner(view.trick, view.trump)]
    winners = [card for card in cards if beats(card, winning_card, view.trump)]
    players = len(view.active)
    plays_last = len(view.trick) == players - 1
    if winners and len(cards) > 1 and not plays_last:
        next_seat = view.active[(view.active.index(view.seat) + 1) % players]
        rivals = [highest_by_suit(possible_cards(view)[next_seat])]
        winners = [card for card in winners if is_safe(card, rivals, view.trick[0].suit, view.trump)]
    return play_cheapest(winners or cards, view)


def play_cheapest(cards: Sequence[Card], view: View) -> Move:
    if len(cards) == 1:
        return Move.play(cards[0])
    married = marriages(view.hand)

    def loss(card: Card) -> int:
        points = card.points
        if card.suit is view.trump:
            points += 8
        if in_marriage(card, married):
            points += 20
        return points

    return Move.play(min(cards, key=loss))


def in_marriage(card: Card, married: list[Suit]) -> bool:
    return card.suit in married and card.rank in KING_AND_QUEEN


def takes_all(hand: Sequence[Card], others: Sequence[Card], trump: Suit | None) -> bool:
    """Whether the seat on lead wins every trick, however the other cards lie."""
    return not any(beats(other, card, trump) for card in hand for other in others)


def highest_by_suit(cards: Sequence[Card]) -> Highest:
    return {card.suit: card for card in cards}  # cards are in order, so the last of a suit is the highest


def is_safe(card: Card, rivals: list[Highest], led: Suit, trump: Suit | None) -> bool:
    """Whether no rival is likely to beat the card: with a higher one, or by trumping a suit it has run out of."""
    for highest in rivals:
        answer = highest.get(led) or highest.get(trump)
        if answer and beats(answer, card, trump):
            return False
    return True


if __name__ == "__main__":
    run(Counter)
