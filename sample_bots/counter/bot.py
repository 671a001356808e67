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

PASS, BOMB, KEEP, REDEAL, CLAIM, AGREE, OBJECT = map(
    Move.parse, ["pass", "bomb", "keep", "redeal", "claim", "agree", "object"]
)
TALON = 25  # what the talon adds to a hand's value, on average
COURT = (Rank.QUEEN, Rank.KING)


class Counter(Bot):
    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return follow(view) if view.trick else lead(view)
        if view.phase is Phase.AUCTION:
            return view.legal[1] if view.legal[1].amount <= value(view.hand, view) + TALON else PASS
        if view.phase is Phase.EXCHANGE:
            return exchange(view)
        if view.phase is Phase.FINAL_RAISE:
            safe = value(view.hand, view) - 15
            return [view.legal[0], *(move for move in view.legal if move.amount <= safe)][-1]
        if view.phase is Phase.FOUR_NINES:
            return KEEP if view.seat == view.declarer and value(view.hand, view) >= view.contract else REDEAL
        out = [card for card in (*view.hand, *unplayed_cards(view)) if card not in view.shown]
        return AGREE if not view.trick and takes_all(view.shown, out, view.trump) else OBJECT


def value(hand: Sequence[Card], view: View) -> int:
    """The points that the hand should make as declarer: its runs from the ace down, and its marriages."""
    tricks, points, top = 0, 0, None
    for card in reversed(hand):
        if card.rank is Rank.ACE or (top and card == top - 1):
            tricks, points, top = tricks + 1, points + card.points, card
    points += tricks * (7 if len(view.active) == 3 else 3) + (5 if len(view.active) == 3 else 20)
    # A marriage needs the lead, and the second needs the lead to come back.
    for order, suit in enumerate(reversed(marriages(hand))):
        if tricks or view.rules.first_lead_marriage:
            trumps = sum(card.suit is suit for card in hand)
            points += suit.marriage // (order + 1) + 10 * (trumps - 2)
    return points


def exchange(view: View) -> Move:
    shortfall = view.contract - value(view.hand, view)
    if BOMB in view.legal and shortfall > (25 if view.bombs[view.seat] else 15):
        return BOMB
    married = marriages(view.hand)

    def loss(move: Move) -> int:
        if move.card is None:
            return 1000
        return move.card.points + 12 * (move.card.suit in married) + 40 * in_marriage(move.card, married)

    return min(view.legal, key=loss)


def in_marriage(card: Card, married: list[Suit]) -> bool:
    return card.suit in married and card.rank in COURT


def takes_all(hand: Sequence[Card], out: Sequence[Card], trump: Suit | None) -> bool:
    """Whether the seat on lead wins every trick however the cards in `out` lie."""
    return not any(beats(other, card, trump) for card in hand for other in out)


def safe(card: Card, rivals: list[tuple[Card, ...]], led: Suit, trump: Suit | None) -> bool:
    """Whether no rival is likely to beat the card: with a higher one, or by trumping a suit it has run out of."""
    for cards in rivals:
        # Cards are in order, so the last of a suit is the highest.
        best = [other for other in cards if other.suit is led] or [other for other in cards if other.suit is trump]
        if best and beats(best[-1], card, trump):
            return False
    return True


def lead(view: View) -> Move:
    possible = possible_cards(view)
    rivals = [possible[seat] for seat in view.active if seat != view.seat]
    weddings = [move for move in view.legal if move.kind is Kind.MARRY]
    married = marriages(view.hand)
    if CLAIM in view.legal and not married and len(view.hand) > 2 and takes_all(view.hand, sum(rivals, ()), view.trump):
        return CLAIM
    winners = [
        card for card in view.hand if safe(card, rivals, card.suit, view.trump) and not in_marriage(card, married)
    ]
    if winners:
        return Move.play(max(winners, key=lambda card: (card.suit is view.trump, card.points)))
    if weddings:
        return weddings[-2]  # the queen of the dearest marriage
    return Move.play(min(view.hand, key=lambda card: keeping_worth(card, married, view)))


def follow(view: View) -> Move:
    cards = [move.card for move in view.legal if move.card]
    married, head = marriages(view.hand), view.trick[trick_winner(view.trick, view.trump)]
    takers = [card for card in cards if beats(card, head, view.trump)]
    if takers and len(cards) > 1 and len(view.trick) < len(view.active) - 1:
        last = view.active[(view.active.index(view.seat) + 1) % len(view.active)]
        rivals = [possible_cards(view)[last]]
        takers = [card for card in takers if safe(card, rivals, view.trick[0].suit, view.trump)]
    return Move.play(min(takers or cards, key=lambda card: keeping_worth(card, married, view)))


def keeping_worth(card: Card, married: list[Suit], view: View) -> int:
    return card.points + 8 * (card.suit is view.trump) + 20 * in_marriage(card, married)


if __name__ == "__main__":
    run(Counter)
